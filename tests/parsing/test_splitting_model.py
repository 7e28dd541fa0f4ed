"""A tiny model that splits Chinese words itself, through every door."""

import json

import pytest

from sapar_allen import Parser, read_trees
from sapar_allen.cli.main import main
from sapar_allen.errors import InputError, ParseError
from sapar_allen.runtime.encoder import Encoder
from tests.support import FIXTURES, load_predictor

WORDS = [list(tree.words) for tree in read_trees(str(FIXTURES / "ctb"), reader="ctb")]
WORDS = [words for words in WORDS if words[-1] == "。"][:4]
TEXTS = list(map("".join, WORDS))


@pytest.fixture(scope="module")
def exported(chinese_model, tmp_path_factory):
    pytest.importorskip("onnxruntime")
    from sapar_allen.exporting.export import export

    export(str(chinese_model), path := tmp_path_factory.mktemp("zh") / "model.tar.gz", "fp32")
    return str(path)


@pytest.fixture(scope="module")
def parser(exported):
    return Parser.load(exported)


def test_it_learns_the_words_and_both_back_ends_agree(parser, chinese_model):
    raw, given = list(parser.parse_many(TEXTS)), parser.parse_many(WORDS)
    assert [result.tokens for result in raw] == WORDS
    assert [result.record for result in raw] == [result.record for result in given]
    on_torch = load_predictor(chinese_model).predict_batch_json([{"sentence": x} for x in TEXTS])
    assert on_torch == [result.record for result in raw]


def test_the_encoder_runs_once_and_given_words_stay(parser, monkeypatch):
    calls, encode = [], Encoder.__call__
    monkeypatch.setattr(Encoder, "__call__", lambda *given: calls.append(1) or encode(*given))
    raw, given = parser.parse_many([TEXTS[0], list(TEXTS[0])])
    assert (raw.tokens, given.tokens, calls) == (WORDS[0], list(TEXTS[0]), [1])


def test_spaces_and_line_ends_change_nothing_but_offsets(parser):
    text = " ".join(TEXTS[0]) + "\r\n\r\n" + TEXTS[1][:-2] + "\n" + TEXTS[1][-2:]
    results = parser.parse_text(text)
    assert [x.brackets for x in results] == [x.brackets for x in parser.parse_many(TEXTS[:2])]
    assert all([text[a:b] for a, b in x.offsets] == x.tokens for x in results)


def test_what_counts_words_counts_the_models(parser):
    wanted = {"text": "".join(WORDS[0][1:3]), "label": "NP"}
    result = parser.parse(TEXTS[0], require=[wanted], confidence=True, k_best=2, heads=True)
    assert ("NP", 1, 3) in [phrase[:3] for phrase in result.constituents]
    with pytest.raises(ParseError, match=f"1 `pos_tags` for {len(WORDS[0])} words"):
        parser.parse(TEXTS[0], pos_tags=["NN"])


@pytest.mark.parametrize("name", ["out.jsonl", "out.trees"])
def test_a_document_is_parsed_and_can_be_resumed(exported, tmp_path, name):
    (tmp_path / "in").write_text("".join(TEXTS), "utf-8")
    command = ["parse", exported, str(tmp_path / "in"), "--input-format", "text"]
    main([*command, "-o", str(output := tmp_path / name)])
    lines = output.read_text("utf-8").splitlines(keepends=True)
    assert len(lines) == 4 and (name != "out.jsonl" or json.loads(lines[1])["tokens"] == WORDS[1])
    output.write_text("".join(lines[:2]), "utf-8")
    main([*command, "-o", str(output), "--resume"])
    assert output.read_text("utf-8") == "".join(lines)


def test_another_language_is_refused_unless_asked_for(parser, exported):
    with pytest.raises(ParseError, match="this is English, and the model is for Chinese"):
        parser.parse(english := "We went home very late.")
    assert Parser.load(exported, any_language=True).parse(english).tokens[0] == "We"


def test_spacys_characters_become_words_and_another_pipeline_is_refused(exported, tmp_path):
    spacy = pytest.importorskip("spacy")
    nlp = spacy.blank("zh")
    nlp.add_pipe("sapar", config={"model": exported})
    sentences = list(nlp("".join(TEXTS)).sents)
    assert [[token.text for token in sentence] for sentence in sentences] == WORDS
    assert f"(TOP {sentences[1]._.parse_string})" == Parser.load(exported).parse(TEXTS[1]).brackets
    with pytest.raises(InputError, match="pipeline is for German"):
        spacy.blank("de").add_pipe("sapar", config={"model": exported})
    spacy.blank("de").add_pipe("sapar", config={"model": exported, "any_language": True})
