"""Files as people save them give the right records, in every command that reads text."""

import csv
import io
import json
from pathlib import Path

import pytest

from tests.support import sapar

WRAPPED = "The old dog ate the bread that the cook had\nleft in the garden. We won.\n"
TREE = "(TOP (S (NP (PRP We)) (VP (VBD won))))\n"


@pytest.fixture
def rows(command):
    def rows(name, content, *arguments):
        _, output = command("parse", "MODEL", name, *arguments, files={name: content})
        return [json.loads(line) for line in output.splitlines()]

    return rows


def counts(command, *arguments, files):
    status, output = command("search", "ROOT", *arguments, "--count", files=files)
    rows = csv.DictReader(io.StringIO(output))
    return bool(status), {row["file"] + row.get("row", ""): row["count"] for row in rows}


def test_a_count_is_of_a_whole_file_or_is_empty(command):
    files = {
        "a.txt": b"We won. Caf\xe9 one. Go.",
        "b.docx": b"PK\x03\x04 We won.",
        "c.csv": "id,text\n1,We won. Go.\n2,It rained.\n",
        "d.txt": "We won. Go.".encode("utf-16"),
        "e.txt": "We won.",
    }
    expected = {"a.txt": "", "b.docx": "", "c.csv1": "2", "c.csv2": "1"}
    expected |= {"d.txt": "2", "e.txt": "1", "f.txt": ""}
    assert counts(command, *files, "f.txt", "--model", "MODEL", files=files) == (True, expected)


def test_a_word_file_in_a_folder_is_not_passed_over(command):
    files = {"essays/a.txt": "We won.", "essays/b.docx": b"PK"}
    found = counts(command, "essays", "--model", "MODEL", files=files)
    assert found == (True, {"essays/a.txt": "1", "essays/b.docx": ""})


def test_a_treebank_with_a_bad_tree_has_no_count_and_costs_no_other(command):
    files = {"a.mrg": f"{TREE}(S (NN a b))\n", "b.mrg": "Only prose.\n", "c.mrg": TREE}
    expected = {"a.mrg": "", "b.mrg": "", "absent": "", "c.mrg": "1"}
    assert counts(command, *expected, files=files) == (True, expected)


def test_draw_reads_a_table_as_parse_does(command):
    status, output = command(
        "draw", "a.csv", "--model", "MODEL", files={"a.csv": "id,text\n7,Go\n"}
    )
    assert status == 0 and "Go" in output and "7" not in output and "text" not in output


@pytest.mark.parametrize(
    "name, content", [("a.jsonl", '{"tokens": ["We", "won"]}\n'), ("a.MRG", TREE)]
)
def test_a_suffix_chooses_the_input_format(command, name, content):
    status, output = command("parse", "MODEL", name, files={name: content})
    assert status == 0 and output.count("(TOP") == 1 and " won)" in output


@pytest.mark.parametrize("name, start", [("x.jsonl", '{"'), ("x.conllu", "# "), ("x.txt", "(T")])
def test_a_suffix_chooses_the_output_format(command, name, start):
    assert command("parse", "MODEL", "a", "-o", name, files={"a": "We won.\n"})[0] == 0
    assert Path(name).read_text().startswith(start)


def test_an_output_is_not_named_for_a_format_that_it_lacks(command):
    status, _ = command("parse", "MODEL", "a", "-o", "x.xlsx", files={"a": "We won.\n"})
    assert "no such output format" in status and not Path("x.xlsx").exists()


@pytest.mark.parametrize("text", [WRAPPED, "The dog ate the bread. We won the game.\n" * 3])
def test_running_text_stops_the_run_before_any_output(command, quick_model, text):
    files = {"a.txt": "We won.\n" * 600, "b.txt": text}
    status, output = command("parse", "MODEL", *files, files=files)
    assert "--input-format text" in status and "--input-format lines" in status and not output
    piped = sapar("parse", quick_model, input=text, check=False)
    assert (piped.returncode, piped.stdout) == (1, "")
    assert command("parse", "MODEL", "b.txt", "--input-format", "lines")[0] == 0


@pytest.mark.parametrize(
    "text",
    [
        "where can i buy cheap train tickets\nhow do i get to the harbor from here\n",
        "A heading that is rather long and has no stop\nThe dog ate the bread.\n",
        "The dog ate the bread. We won the game.\n" + "We won.\n" * 9,
    ],
)
def test_a_list_of_sentences_is_not_taken_for_running_text(command, text):
    status, output = command("parse", "MODEL", "a.txt", files={"a.txt": text})
    assert status == 0 and output.count("(TOP") == text.count("\n")


def test_a_quote_in_a_tsv_cell_swallows_no_row(rows):
    found = rows("a.tsv", 'id\ttext\n1\t"We won\n2\tIt rained\n3\tGo now"\n4\t"Go\nnow"\n')
    assert [(x["id"], len(x["tokens"])) for x in found] == [("1", 3), ("2", 2), ("3", 3), ("4", 2)]


def test_a_tsv_quote_with_two_readings_is_an_error_that_costs_no_later_row(rows):
    found = rows("a.tsv", 'text\n"We won, she said\nGo, now"\n')
    assert "one cell or several" in found[0]["error"] and found[1]["tokens"][:2] == ["Go", ","]


@pytest.mark.parametrize("above", ["", "Survey of 2026\n", ",,\n", "Survey,,\n\n,,\n"])
@pytest.mark.parametrize("delimiter", ",;\t")
def test_a_header_is_found_below_a_title_and_can_hold_a_line_break(rows, above, delimiter):
    table = f'{above}id,"How was\nit?",stars\n1,We won.,5\n'.replace(",", delimiter)
    (found,) = rows("a.csv", table, "--text-column", "how was it?")
    assert (found["id"], found["stars"], found["tokens"]) == ("1", "5", ["We", "won", "."])


def test_a_row_of_data_is_not_taken_for_the_header(command):
    files = {"a.csv": "kind,review\nvideo,Fine\ntext,Poor\nvideo,Good\n"}
    assert "one of: kind, review" in command("parse", "MODEL", "a.csv", files=files)[0]


def test_no_column_is_lost_to_anothers_name(rows):
    (found,) = rows("a.csv", "text,text,a,a,a_4\nGo,v,w,x,y\n")
    assert {"v", "w", "x", "y"} <= {x for x in found.values() if isinstance(x, str)}
    assert found["a_4"] == "y"


@pytest.mark.parametrize("name, text", [("a.txt", "Café one.\n"), ("a.csv", "text\nCafé one.\n")])
def test_utf8_is_not_garbled_under_another_encoding(command, quick_model, name, text):
    status, output = command("parse", "MODEL", name, "--encoding", "cp1252", files={name: text})
    assert "is UTF-8" in status and not output
    piped = sapar("parse", quick_model, "--encoding", "cp1252", input="Café one.\n", check=False)
    assert "Set --encoding to utf-8" in piped.stderr and not piped.stdout
    saved = {name: text.encode("cp1252")}
    assert "Caf" in command("parse", "MODEL", name, "--encoding", "cp1252", files=saved)[1]


def test_predictions_can_be_utf16(command):
    files = {"gold": TREE, "ours": TREE.encode("utf-16")}
    assert json.loads(command("score", "gold", "ours", "--json", files=files)[1])["f1"] == 100


@pytest.mark.parametrize("own", ["1.0", "1", "null"])
def test_a_records_own_confidence_does_not_cancel_the_flag(rows, own):
    line = f'{{"sentence": "We won.", "confidence": {own}}}\n'
    flags = ("--input-format", "jsonl", "--output-format", "jsonl", "--confidence")
    assert "probability" in rows("a", line, *flags)[0]["constituents"][0]


def test_a_short_chinese_sentence_is_not_taken_for_a_word(rows):
    assert (
        "split into words" in rows("a", "我们赢了比赛。\n", "--output-format", "jsonl")[0]["error"]
    )
