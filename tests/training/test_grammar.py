"""A grammar is counted in training, and goes wherever its model goes."""

import json
import shutil

import pytest
from allennlp.models import load_archive
from transformers import AutoTokenizer

from sapar_allen import Parser, read_trees
from sapar_allen.archive.manifest import MANIFEST
from sapar_allen.cli.main import main
from sapar_allen.decoding.counts import Counts
from sapar_allen.decoding.grammar import Grammar
from sapar_allen.decoding.stored_grammar import (
    GRAMMAR,
    borrowed_grammar,
    kept_grammar,
    save_grammar,
)
from sapar_allen.errors import ArchiveError
from sapar_allen.trees.syntax import parse_trees
from tests.conftest import calibrated_parser
from tests.support import FIXTURES, PTB, save_tiny_bert

COUNTS = Counts.of(read_trees(f"{PTB}#train", reader="ptb"))
SENTENCES = [tree.words for tree in read_trees(f"{PTB}#dev", reader="ptb")]


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    encoder = save_tiny_bert(tmp_path_factory.mktemp("encoder"))
    AutoTokenizer.from_pretrained(encoder).save_pretrained(encoder)  # as packing needs
    return calibrated_parser(tmp_path_factory.mktemp("run"), encoder, epochs=4, rate=0.01)


@pytest.fixture
def folder(trained, tmp_path):
    shutil.unpack_archive(trained, tmp_path / "model")
    (tmp_path / "model" / MANIFEST).unlink()
    return tmp_path / "model"


def test_it_is_counted_once_from_the_training_trees_alone(trained):
    assert load_archive(trained).model.grammar.counts == COUNTS


def test_a_model_that_does_not_ask_for_one_has_none(archive):
    assert load_archive(archive).model.grammar is None


def test_fine_tuning_adds_the_new_trees(trained, tmp_path):
    (tmp_path / "trees").write_text(new := "(TOP (S (NML (GENE zinc)) (VP (VBZ binds))))")
    run = tmp_path / "run"
    main(["finetune", str(trained), str(tmp_path / "trees"), "-s", str(run), "--epochs", "1"])
    expected = COUNTS.adapted_to(Counts.of(parse_trees(new)))
    assert load_archive(run / "model.tar.gz").model.grammar.counts == expected != COUNTS


@pytest.mark.parametrize("asks", [False, True])
def test_an_older_model_gets_one_in_fine_tuning_only_if_asked(asks, tmp_path):
    overrides = json.dumps({"model.grammar": True} if asks else {})
    options = ["-s", str(tmp_path), "--epochs", "1", "--reader", "ptb", "-o", overrides]
    main(["finetune", str(FIXTURES / "archives/v3.tar.gz"), f"{PTB}#dev", *options])
    assert (load_archive(tmp_path / "model.tar.gz").model.grammar is not None) == asks
    assert json.loads((tmp_path / "sapar/format.json").read_text())["version"] == 3 + asks


def test_both_back_ends_and_an_ensemble_obey_it(folder, tmp_path, monkeypatch):
    pytest.importorskip("onnxruntime")
    monkeypatch.setenv("SAPAR_CACHE", str(tmp_path / "cache"))
    # Where a search runs out of steps, the last bit of a score can decide what it has seen by then.
    monkeypatch.setattr("sapar_allen.decoding.well_formed._MENDING_STEPS_A_WORD", 1000)

    def parses(*models):
        return [result.brackets for result in Parser.load(*models).parse_many(SENTENCES)]

    before = parses(folder)
    # No model can be right under this one, in which a determiner never begins a noun phrase.
    pairs = {pair: 10**9 * count for pair, count in COUNTS.pairs.items()}
    contrary = Counts(chains=COUNTS.chains)
    for (phrase, neighbour, child), count in pairs.items():
        contrary.pairs["VP" if child == "DT" else phrase, neighbour, child] += count
    save_grammar(folder, Grammar(contrary))
    after = parses(folder)
    assert "".join(after).count("(NP (DT") < "".join(before).count("(NP (DT")
    main(["export", str(folder), str(tmp_path / "exported.tar.gz"), "--precision", "fp32"])
    assert parses(tmp_path / "exported.tar.gz") == after == parses(folder, folder)
    main(["pack", str(folder), str(tmp_path / "packed.tar.gz")])
    shutil.unpack_archive(tmp_path / "packed.tar.gz", tmp_path / "packed")
    assert kept_grammar(tmp_path / "packed").counts == contrary


@pytest.mark.parametrize(
    "content",
    ["{", "[]", {"pairs": {"NP DT": 1}, "chains": {}}, {"pairs": {"A B C": -1}, "chains": {}}],
)
def test_a_damaged_grammar_is_named(folder, content):
    (folder / GRAMMAR).write_text(content if isinstance(content, str) else json.dumps(content))
    with pytest.raises(ArchiveError, match="grammar.json is damaged"):
        Parser.load(folder)


def test_the_ready_models_lend_theirs_by_their_tags():
    assert borrowed_grammar(("NN", "VBZ")).faults["S", "NP", "VBD"] > 0
    assert borrowed_grammar(("NN", "DEG")).faults["IP", "NP", "VV"] > 0
    assert borrowed_grammar(("NOUN", "VERB")) is None
