"""Traces, lemmas and named constructions, through each door, with the real `en_fast`."""

import csv
import io
import json

import pytest

from sapar_allen import InputError, Parser, draw, frequencies, score, search
from sapar_allen.cli.main import main
from sapar_allen.searching.constructions import constructions
from tests.archive.test_en import downloaded

QUESTION = "What did you say that John read?"
EXAMPLES = {
    "passive": "The ferry was sold.",
    "passive-with-agent": "The ferry was sold by the city.",
    "reduced-passive": "The ferry sold by the city sank.",
    "relative": "We met the man who left.",
    "subject-relative": "We met the man who left.",
    "object-relative": "We liked the film that she made.",
    "zero-relative": "We liked the film she made.",
    "adverb-relative": "We saw the town where she lives.",
    "nonrestrictive": "We met Ann, who had left.",
    "infinitive-relative": "We need a book to read.",
    "free-relative": "I ate what she cooked.",
    "wh-question": QUESTION,
    "yes-no-question": "Did the ferry leave?",
    "whether-clause": "I asked whether it had left.",
    "cleft": "It was Ann who left.",
    "pseudo-cleft": "What I want is tea.",
    "extraposition": "It is clear that we won.",
    "existential": "There is no milk.",
    "double-object": "We gave Ann a book.",
    "to-dative": "We gave a book to Ann.",
    "particle": "We gave up.",
    "split-particle": "We gave it up.",
    "stranding": "What are you afraid of?",
    "pied-piping": "This is the house in which we live.",
    "omitted-that": "I think he left.",
    "that-clause": "I think that he left.",
    "comparative": "It is bigger than a house.",
    "control": "We want to go.",
    "imperative": "Sit down.",
}


@pytest.fixture(scope="module")
def model():
    return downloaded("en_fast")


@pytest.fixture(scope="module")
def parser(model):
    return Parser.load(model)


def test_traces_leave_tokens_offsets_and_constituents_as_they_are(parser):
    plain, traced = parser.parse(QUESTION, function_tags=True), parser.parse(QUESTION, traces=True)
    assert "(NP (-NONE- *T*-1))" in traced.brackets and "-NONE-" not in plain.brackets
    assert (traced.tokens, traced.offsets) == (plain.tokens, plain.offsets)
    assert traced.constituents == plain.constituents
    ((kind, label, position, antecedent),) = traced.traces
    assert (kind, label, position, antecedent.text) == ("*T*", "NP", 7, "What")
    assert traced.clauses[1].object.text == "What"
    assert 'class="arrow"' in draw(traced) == draw(plain, traces=True)
    assert score([traced.brackets], [traced], traces=True).traces["all"] == (1, 1, 100, 100)


@pytest.mark.parametrize("name", ["a.trees", "a.jsonl"])
@pytest.mark.parametrize("flags", [[], ["--traces"]])
def test_a_search_finds_the_traces_of_a_saved_parse(model, tmp_path, capsys, name, flags):
    (tmp_path / "a.txt").write_text(QUESTION)
    main(["parse", model, str(tmp_path / "a.txt"), "-o", str(tmp_path / name), *flags])
    main(["search", r"/^\*T\*/", str(tmp_path / name), "--traces", "--count"])
    main(["search", "@VP < {lemma:read} || VBD < {lemma:read}", str(tmp_path / name), "--words"])
    _, count, match = capsys.readouterr().out.splitlines()
    assert count.endswith(",1") and match.endswith("\tread")


def test_a_match_in_a_traced_parse_has_the_typed_text(parser):
    with pytest.raises(InputError, match="constructions need function tags"):
        list(search("zero-relative", parser.parse("We liked the film."), construction=True))
    result = parser.parse("We liked  the film she made.", traces=True)
    (match,) = search("zero-relative", result, construction=True)
    assert (match.left, match.text, match.right) == ("We liked  the film", "she made", ".")
    assert result.without(match) == "We liked  the film."
    assert match.lemmas == ["she", "make"]


@pytest.mark.parametrize("name", constructions())
def test_each_construction_is_found_in_its_example_and_not_in_a_plain_sentence(parser, name):
    results = list(parser.parse_many([EXAMPLES[name], "The dog ate the bread."], traces=True))
    assert [match.sentence for match in search(name, results, construction=True)] == [1]


def test_the_command_refuses_a_construction_in_a_parse_with_no_function_tags(model, tmp_path):
    (tmp_path / "a.txt").write_text("It was sold by the city.")
    main(["parse", model, str(tmp_path / "a.txt"), "-o", str(tmp_path / "a.jsonl")])
    with pytest.raises(SystemExit, match="constructions need function tags"):
        main(["search", "--construction", "passive-with-agent", str(tmp_path / "a.jsonl")])


def test_a_short_has_makes_no_passive(parser):
    active, passive = parser.parse_many(["He's just found it.", "It's sold here."])
    assert (active.lemmas[1], active.clauses[0].is_passive) == ("have", False)
    assert (passive.lemmas[1], passive.clauses[0].is_passive) == ("be", True)


def test_an_unknown_construction_is_refused_with_the_list():
    with pytest.raises(InputError, match="There are passive, "):
        search("pasive", [], construction=True)


def test_a_concordance_lines_its_matches_up(model, tmp_path, capsys):
    (file := tmp_path / "a.txt").write_text(
        "It was sold. After the long war, the hall was rebuilt."
    )
    main(["search", "--construction", "passive", str(file), "--model", model, "--context"])
    first, second = capsys.readouterr().out.splitlines()
    assert first.index("[sold]") == second.index("[rebuilt]") == 42


def test_lemmas_are_in_tables_conllu_frequencies_and_spacy(parser, model, tmp_path, capsys):
    text = "She gave them mice. We give nothing."
    assert [row["verb_lemma"] for row in parser.table([text], "clauses")] == ["give", "give"]
    verbs = frequencies("/^VB/", parser.parse_text(text), of="lemmas")
    assert verbs == [{"value": "give", "count": 2, "per_million": 2e6 / 7}]
    assert "\tmice\tmouse\tNOUN\tNNS\tNumber=Plur\t" in parser.parse_text(text)[0].written_as(
        "conllu"
    )
    (file := tmp_path / "a.jsonl").write_text(json.dumps({"sentence": "She gave them mice."}))
    main(["parse", model, str(file), "--output-format", "words"])
    rows = csv.DictReader(io.StringIO(capsys.readouterr().out))
    assert [row["lemma"] for row in rows] == ["she", "give", "they", "mouse", "."]
    nlp = pytest.importorskip("spacy").blank("en")
    nlp.add_pipe("sapar", config={"model": model})
    doc = nlp("She gave them well-known mice.")
    assert [token.lemma_ for token in doc] == [
        "she",
        "give",
        "they",
        "well",
        "-",
        "known",
        "mouse",
        ".",
    ]
    assert doc[1].morph.get("Tense") == ["Past"]
