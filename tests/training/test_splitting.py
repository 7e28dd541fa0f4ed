"""A parser that `sapar train` makes from CoNLL-U finds that treebank's words itself."""

import pytest

from sapar_allen import Parser
from sapar_allen.cli.main import main
from sapar_allen.exporting.export import export
from tests.corpora.dependencies import toy_treebank
from tests.support import load_predictor

WORDS = ["Pali", "vesi", "ka", "u", "pali", "."]
TEXT = "Pali vesika u pali."


@pytest.fixture(scope="module")
def model(tmp_path_factory, tiny_bert):
    folder = tmp_path_factory.mktemp("toy")
    (folder / "toy.conllu").write_text(toy_treebank(72))
    arguments = ["train", folder / "toy.conllu", "-s", folder / "run", "--encoder", tiny_bert]
    main([*map(str, arguments), "--epochs", "1"])
    return folder / "run/model.tar.gz"


def test_each_door_splits_as_the_treebank_does(model, tmp_path):
    export(str(model), exported := tmp_path / "exported.tar.gz")
    assert Parser.load(model).parse(TEXT).tokens == WORDS
    assert Parser.load(exported).parse(TEXT).tokens == WORDS
    assert load_predictor(model).predict(TEXT)["tokens"] == WORDS


def test_it_finds_sentences_and_their_offsets(model):
    text = f"\u200e{TEXT}\u200b  Mira\r\ngedoka u tolo.\n"
    results = Parser.load(model).parse_text(text)
    assert [result.tokens for result in results] == [
        WORDS,
        ["Mira", "gedo", "ka", "u", "tolo", "."],
    ]
    assert all([text[a:b] for a, b in one.offsets] == one.tokens for one in results)


def test_no_text_is_lost_or_changed(model):
    parser = Parser.load(model)
    for text in [
        "a",
        "é\u0301 👩‍👩‍👧 x",
        "مُعَلِّمٌ ـ ب",
        "日本\n語 ไทย",
        "see www.example.org/a-b, ok",
        "\u064e a",
    ]:
        assert "".join("".join(parser.parse(text).tokens).split()) == "".join(text.split())


def test_spacys_tokens_become_the_models_words(model):
    spacy = pytest.importorskip("spacy")
    nlp = spacy.blank("xx")
    nlp.add_pipe("sapar", config={"model": str(model)})
    doc = nlp(f"{TEXT} {TEXT}")
    assert [[token.text for token in sentence] for sentence in doc.sents] == [WORDS, WORDS]
    assert all(token.pos_ == token.tag_ != "" for token in doc)
