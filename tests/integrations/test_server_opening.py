"""What the server reads for the page: files and pasted text."""

import gzip
import json

import pytest

from sapar_allen import Parser
from sapar_allen.inputs.options import OPTIONS
from tests.integrations.test_server import serving

TREE = "( (S (NP-SBJ-1 (PRP We)) (VP (VBD won) (NP (-NONE- *-1)) (-LRB- -LRB-))))"


@pytest.fixture(scope="module")
def parser(fixed_model):
    return Parser.load(fixed_model, max_words=20)


@pytest.fixture(scope="module")
def client(parser):
    with serving(parser, max_bytes=1000, max_file_bytes=2000, max_sentences=5) as client:
        yield client


def read(client, content, name=""):
    return client.post("/page/read", params={"name": name}, content=content)


@pytest.mark.parametrize(
    "name, content",
    [
        ("", TREE),
        ("a.mrg", "\ufeff" + TREE.replace(" (VP", "\r\n    (VP") + "\r\n"),
        ("../b#dev.txt", TREE.encode("utf-16")),
        ("c.trees.gz", gzip.compress(TREE.encode())),
    ],
    ids=["pasted", "wrapped", "UTF-16", "gzip"],
)
def test_a_tree_reads_the_same_however_it_was_saved(client, name, content):
    (sentence,) = read(client, content, name).json()["sentences"]
    words, phrases = sentence["tree"]["words"], sentence["tree"]["phrases"]
    assert [word["text"] for word in words] == ["We", "won", "*-1", "("]
    assert words[3] == {"leaf": "-LRB-", "text": "(", "tag": "-LRB-"}
    assert [phrase["label"] for phrase in phrases] == ["S", "NP-SBJ-1", "VP", "NP"]


def test_a_bad_tree_is_named_by_file_and_line_and_costs_no_other(client):
    long = f"(S {'(NN a) ' * 21})"
    lines = [b"(TOP (S (NN caf\xe9)))", b"(TOP (S (NN a)", b"(TOP (CODE <b>))", long.encode()]
    found = read(client, b"\n".join([*lines, TREE.encode()]), "my.trees").json()["sentences"]
    places = [sentence.get("error", "").partition(":")[0] for sentence in found]
    assert places == ["my.trees, line 1", "my.trees, line 2", "", "my.trees, line 4", ""]


def test_saved_records_keep_their_words_and_confidence(client, parser):
    record = parser.parse(["học sinh", "("], confidence=True).record
    (sentence,) = read(client, json.dumps(record), "out.jsonl").json()["sentences"]
    assert sentence["is_parsed"] and sentence["tree"]["phrases"][0]["probability"] == 1
    assert sentence["tree"]["words"][0] == {"leaf": "học_sinh", "text": "học sinh", "tag": "NN"}


@pytest.mark.parametrize(
    "name, content, text",
    [
        ("", "(He won (twice) in May.)", "(He won (twice) in May.)"),
        ("", "We know that 2 * 3 < a_b * 4.", "We know that 2 * 3 < a_b * 4."),
        ("", "We <i>won</i> &amp; left.", "We won & left."),
        ("", "# We _won_", "We won"),
        ("a.csv", "id,text\n1,We won.\n2,\n", "We won."),
        ("a.jsonl", '{"tokens": ["We", "won"]}', "We won"),
    ],
)
def test_prose_is_read_as_prose(client, name, content, text):
    assert [one["text"] for one in read(client, content, name).json()["sentences"]] == [text]


@pytest.mark.parametrize(
    "name, content, status, problem",
    [
        ("old.doc", "x", 400, "old.doc has a format that is not read"),
        ("a.docx", "x", 400, "a.docx"),
        ("a.txt", "Go. " * 6, 400, "a.txt has over 5 sentences"),
        ("a.txt", " " * 2001, 413, "2,000 bytes"),
        ("", " " * 1001, 413, "1,000 bytes"),
    ],
    ids=["format", "damaged", "sentences", "file's size", "text's size"],
)
def test_what_cannot_be_opened_is_told_why(client, name, content, status, problem):
    answer = read(client, content, name)
    assert answer.status_code == status and problem in answer.text and "opened" not in answer.text


def test_health_lists_the_tags_and_the_options_that_the_model_has(client, monkeypatch):
    health = client.get("/health").json()
    assert health["tags"]["NN"] == "noun"
    assert health["extras"] == ["confidence", "readings", "traces"]
    monkeypatch.delitem(OPTIONS, "readings")
    assert client.get("/health").json()["extras"] == ["confidence", "traces"]
