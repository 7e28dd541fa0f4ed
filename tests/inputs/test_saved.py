"""Parse once, and ask many times."""

import csv
import json

import pytest

from sapar_allen import Parser, draw, measure, search
from sapar_allen.cli.main import main
from sapar_allen.errors import InputError
from tests.support import RESAVED, losing

TEXT = "We didn't go.  The old\ndog ate (all) the bread."


@pytest.fixture
def saved(quick_model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with open("t.csv", "w", newline="") as file:
        csv.writer(file).writerows([["id", "text"], ["a", ""], ["b", TEXT]])
    main(["parse", str(quick_model), "t.csv", "--function-tags", "--confidence", "-o", "t.jsonl"])
    return tmp_path / "t.jsonl"


def places(matches):
    return [(match.brackets, match.text, match.start_char, match.end_char) for match in matches]


@pytest.mark.parametrize("way", RESAVED)
def test_saved_records_give_the_matches_of_the_results(saved, quick_model, way):
    saved.write_bytes(RESAVED[way](saved.read_text()).encode())
    expected = places(search("NP", Parser.load(quick_model).parse_text(TEXT, function_tags=True)))
    found = list(search("NP", saved))
    assert places(found) == expected and expected
    assert {(match.file, match.row, match.id) for match in found} == {("t.csv", 2, "b")}
    assert all(TEXT[match.start_char : match.end_char] == match.text for match in found)


def test_records_with_no_sentence_text_still_have_their_offsets(saved):
    records = [json.loads(line) for line in saved.read_text().splitlines()[1:]]
    expected = [match.text.replace("\n", " ") for match in search("NP|VP", records)]
    for record in records:
        del record["sentence_text"]
    assert [match.text for match in search("NP|VP", records)] == expected


@pytest.mark.parametrize(
    "damage", [{"trees": "(TOP"}, {"tokens": ["a"]}, {"offsets": [[0, 1]]}, {"trees": 3}]
)
def test_a_damaged_record_is_named_and_costs_no_other(saved, damage, capsys, caplog):
    _, first, second = saved.read_text().splitlines()
    saved.write_text(f"{json.dumps(json.loads(first) | damage)}\n{second}\n")
    with losing(1):
        main(["search", "bread", "t.jsonl"])
    assert capsys.readouterr().out == "t.csv, row 2\t2\tbread\n"
    assert "t.jsonl, line 1: this is not a record" in caplog.text


def test_search_writes_lines_counts_and_a_table(saved, quick_model, tmp_path):
    main(["search", "__ < bread=word", "t.jsonl", "-o", "found.csv"])
    (row,) = csv.DictReader(open("found.csv", encoding="utf-8-sig"))  # noqa: SIM115
    assert TEXT[int(row["start_char"]) : int(row["end_char"])] == row["named_word"] == "bread"
    assert (row["file"], row["row"], row["id"], row["sentence_number"]) == ("t.csv", "2", "b", "2")
    main(["search", "bread", "t.jsonl", "-o", "found.txt"])
    assert (tmp_path / "found.txt").read_text() == "t.csv, row 2\t2\tbread\n"
    for source in (["t.jsonl"], ["t.csv", "--model", str(quick_model)]):
        main(["search", "the|The", *source, "--count", "-o", "counts.tsv"])
        rows = [line.split("\t") for line in (tmp_path / "counts.tsv").read_text().splitlines()]
        assert rows == [["file", "id", "row", "count"], ["t.csv", *"a10"], ["t.csv", *"b22"]]
    with pytest.raises(SystemExit, match="overwritten"):
        main(["search", "bread", "counts.tsv", "-o", "counts.tsv"])


def test_draw_reads_saved_records_with_their_confidence(saved, capsys):
    main(["draw", "t.jsonl", "--only", "3"])
    drawn = capsys.readouterr().out
    assert "bread" in drawn and "%" in drawn and "go" not in drawn


def test_spacys_sentences_are_searched_measured_and_drawn(quick_model):
    spacy = pytest.importorskip("spacy")
    nlp = spacy.blank("en")
    nlp.add_pipe("sapar", config={"model": str(quick_model)})
    doc, results = nlp(TEXT), Parser.load(quick_model).parse_text(TEXT)
    for given in (doc, doc.sents, [doc]):
        assert places(search("NP", given)) == places(search("NP", results))
    assert measure(doc[-3:-2])["W"] == 1 and not list(nlp(" ").noun_chunks)
    assert measure(doc) == measure(results) and draw(doc) == draw(results)


BARE = "(S (NP the dog) (VP barks (ADVP loudly)))"


def test_bare_words_are_searched_and_drawn(tmp_path, capsys):
    assert [match.brackets for match in search("NP < dog", [BARE])] == ["(NP the dog)"]
    assert [match.label for match in search("__ . dog", [BARE])] == ["the"]
    assert len(list(search("__", [BARE]))) == 9
    (tmp_path / "bare.txt").write_text(BARE)
    main(["draw", str(tmp_path / "bare.txt")])
    assert capsys.readouterr().out.split()[-4:] == ["the", "dog", "barks", "loudly"]
    assert "[{NP} [{the}]" in draw([BARE], "latex") and ">barks<" in draw([BARE])


def test_sapar_trees_keeps_a_records_text_as_it_was_typed(saved, capsys):
    saved.write_text(saved.read_text().replace('{"trees"', '{ "trees"'))
    main(["trees", str(saved), "--output-format", "conllu"])
    assert "# text = We didn't go.\n" in capsys.readouterr().out


@pytest.mark.parametrize("use", [draw, measure, lambda trees: list(search("NP", trees))])
def test_a_damaged_record_in_memory_is_never_dropped(use, tmp_path):
    good = {"trees": "(TOP (S (NP (PRP We)) (VP (VBD won))))"}
    with pytest.raises(InputError, match="not a record as"):
        use([good, {"trees": "(TOP (S (NP (NN a)"}])
    with pytest.raises(InputError, match="a path cannot stand in a list"):
        use([good, tmp_path])
