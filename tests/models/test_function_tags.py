import json

import pytest
import spacy

from sapar_allen import ParseError, Parser, read_trees
from sapar_allen.cli.main import main
from sapar_allen.data.readers import TreebankReader
from tests.support import train

RAW = """
( (S (NP-SBJ-1 (PRP We)) (VP (VBD left) (NP (-NONE- *-1)) (NP-TMP=2 (NN today))) (. .)))
( (S (NP-SBJ (PRP It)) (VP (VBZ is) (PP-LOC-PRD (IN at) (NP (NN home)))) (. .)))
( (NP (DT The) (NN end)))
"""
TAGGED = "(TOP (S (NP-SBJ (PRP It)) (VP (VBZ is) (PP-LOC-PRD (IN at) (NP (NN home)))) (. .)))"
PLAIN = "(TOP (S (NP (PRP It)) (VP (VBZ is) (PP (IN at) (NP (NN home)))) (. .)))"


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """The second file has no function tags, and outnumbers the first."""
    folder = tmp_path_factory.mktemp("functions")
    (folder / "a.mrg").write_text(RAW)
    (folder / "b.mrg").write_text(f"{PLAIN}\n" * 5)
    return folder


@pytest.fixture(scope="module")
def model(corpus, tmp_path_factory, tiny_bert):
    changes = {f"{key}_data_path": str(corpus) for key in ("train", "validation", "test")}
    changes |= {"dataset_reader.function_tags": True, "data_loader.batches_per_epoch": 90}
    changes |= {
        "trainer.optimizer": {"type": "adam", "lr": 0.02},
        "dataset_reader.type": "treebank",
    }
    return str(train(tmp_path_factory.mktemp("run"), tiny_bert, **changes))


def test_trees_keep_their_function_tags_on_request_and_never_their_indices(corpus, capsys):
    first = next(read_trees(corpus, function_tags=True))
    assert [x.label for x in first.brackets] == ["TOP", "S", "NP-SBJ", "VP", "NP-TMP"]
    main(["trees", str(corpus / "a.mrg"), "--function-tags"])
    assert capsys.readouterr().out.splitlines()[1] == TAGGED


def test_only_a_file_with_function_tags_teaches_them(corpus):
    sentences = [x["sentences"].metadata for x in TreebankReader(function_tags=True).read(corpus)]
    assert [x.with_functions is not None for x in sentences] == [True] * 3 + [False] * 5
    assert str(sentences[1].gold) == PLAIN


def test_they_are_learned_and_shown_only_on_request(model):
    parser = Parser.load(model)
    plain = parser.parse("It is at home.")
    assert plain.brackets == PLAIN and "functions" not in plain.record["constituents"][0]
    result = parser.parse("It is at home.", function_tags=True, k_best=3)
    assert result.brackets == result.k_best[0]["tree"] == TAGGED
    assert result.tree[0][0].label() == "NP-SBJ"
    assert [(x.label, x.functions) for x in result.constituents] == [
        *(("S", []), ("NP", ["SBJ"]), ("VP", []), ("PP", ["LOC", "PRD"]), ("NP", []))
    ]
    assert parser.parse("It is at home.", require=result.constituents).brackets == PLAIN


def test_the_command_and_spacy_give_them(model, tmp_path, capsys):
    (tmp_path / "in").write_text("It is at home.\n")
    main(["parse", model, str(tmp_path / "in"), "--function-tags"])
    assert capsys.readouterr().out == TAGGED + "\n"
    main(["parse", model, str(tmp_path / "in"), "--function-tags", "--output-format", "jsonl"])
    assert json.loads(capsys.readouterr().out)["constituents"][1]["functions"] == ["SBJ"]
    nlp = spacy.blank("en")
    nlp.add_pipe("sapar", config={"model": model, "function_tags": True})
    assert f"(TOP {next(nlp('It is at home.').sents)._.parse_string})" == TAGGED


def test_a_model_without_the_head_says_so(archive):
    with pytest.raises(ParseError, match="trained on them"):
        Parser.load(archive).parse("Go", function_tags=True)
