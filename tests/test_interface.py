"""The names at the top of the package, and our manners in other people's programs."""

import json
import logging

import nltk
import pytest
import transformers
from allennlp.data import Vocabulary
from allennlp.models import BasicClassifier, load_archive
from allennlp.models.archival import archive_model
from allennlp.modules import Embedding
from allennlp.modules.seq2vec_encoders import BagOfEmbeddingsEncoder
from allennlp.modules.text_field_embedders import BasicTextFieldEmbedder

import sapar_allen
from sapar_allen import Parser, SaparError, errors, process, read_trees, score
from sapar_allen.cli.main import main
from sapar_allen.compat import launcher
from sapar_allen.extras import require
from tests.support import PTB, python


def test_the_public_names_and_the_scorer_load_no_heavy_library():
    code = """
import sys
from sapar_allen import *
trees = list(read_trees(sys.argv[1]))
print(score(trees, trees).f1, Parser.__name__, *sys.modules)
"""
    f1, name, *modules = python(code, f"{PTB}/wsj/22").stdout.split()
    assert (f1, name) == ("100.0", "Parser")
    assert not {"torch", "allennlp", "transformers", "spacy"} & set(modules)
    assert sorted(sapar_allen.__all__) == sorted(sapar_allen._HOMES)


def test_every_error_has_one_base_and_the_standard_one_that_it_had():
    kinds = [x for x in vars(errors).values() if isinstance(x, type) and x is not SaparError]
    assert kinds and all(issubclass(kind, SaparError) for kind in kinds)
    assert issubclass(errors.ParseError, ValueError) and issubclass(errors.InputError, ValueError)
    assert issubclass(errors.ModelNotFoundError, FileNotFoundError)


def test_score_takes_paths_trees_strings_and_results_alike(archive, tmp_path, capsys):
    gold = list(read_trees(f"{PTB}#dev", reader="ptb"))
    records = [{"tokens": tree.words, "pos_tags": tree.tags} for tree in gold]
    results = list(Parser.load(archive).parse_many([*records[:-1], ""]))
    lines = ["" if result.error else result.brackets for result in results]
    (tmp_path / "out").write_text("\n".join(lines) + "\n")
    main(["score", f"{PTB}#dev", str(tmp_path / "out"), "--reader", "ptb", "--json"])
    expected = json.loads(capsys.readouterr().out)
    assert 0 < expected["f1"] < 100 and expected["skipped_sentences"] == 1
    as_nltk = [nltk.Tree.fromstring(line) if line else None for line in lines]
    for predicted in (results, lines, as_nltk, tmp_path / "out"):
        report = score(gold, predicted)
        assert (report.f1, report.recall) == (expected["f1"], expected["recall"])


def test_another_persons_archive_loads_as_it_would_without_us(tmp_path):
    import torch

    vocab = Vocabulary(tokens_to_add={"tokens": ["a"], "token.labels": ["yes", "no"]})
    embedder = BasicTextFieldEmbedder({"tokens": Embedding(2, vocab=vocab)})
    model = BasicClassifier(
        vocab, embedder, BagOfEmbeddingsEncoder(2), label_namespace="token.labels"
    )
    config = {
        "dataset_reader": {
            "type": "allennlp.data.dataset_readers.TextClassificationJsonReader",
            "tokenizer": "whitespace",
        },
        "model": {
            "type": "basic_classifier",
            "text_field_embedder": {"token_embedders": {"tokens": {"embedding_dim": 2}}},
            "seq2vec_encoder": {"type": "boe", "embedding_dim": 2},
            "label_namespace": "token.labels",
        },
    }
    (tmp_path / "config.json").write_text(json.dumps(config))
    vocab.save_to_files(tmp_path / "vocabulary")
    torch.save(model.state_dict(), tmp_path / "best.th")
    (tmp_path / "notes").symlink_to("config.json")
    archive_model(tmp_path, include_in_archive=["notes"])
    assert load_archive(tmp_path / "model.tar.gz").model._num_labels == 2
    with pytest.raises(errors.ArchiveError, match="refused"):  # our own doors trust no archive
        Parser.load(tmp_path)


def test_loading_without_allennlp_raises_an_ordinary_error_and_only_for_a_real_archive(
    archive, monkeypatch, tmp_path
):
    monkeypatch.setattr(launcher, "find_spec", lambda x: None if x == "allennlp" else object())
    monkeypatch.setenv(launcher.OPT_OUT, "1")
    with pytest.raises(errors.MissingLibraryError, match="pip install"):
        Parser.load(archive)
    with pytest.raises(errors.ModelNotFoundError):
        Parser.load(tmp_path / "absent")


@pytest.mark.parametrize("chosen, expected", [(None, "1"), ("0", "0")])
def test_onnx_runtimes_telemetry_is_off_unless_the_user_has_chosen(monkeypatch, chosen, expected):
    import os

    monkeypatch.setattr(os, "environ", {"ORT_DISABLE_TELEMETRY": chosen} if chosen else {})
    monkeypatch.setattr("sapar_allen.extras.import_module", lambda _: dict(os.environ))
    assert require("onnxruntime") == {"ORT_DISABLE_TELEMETRY": expected}


def test_transformers_own_classes_are_left_alone():
    added = vars(transformers.PreTrainedTokenizerBase).get("encode_plus")
    assert added is not transformers.PreTrainedTokenizerBase.__call__


@pytest.mark.parametrize(
    "program, is_ours",
    [("app.py", False), ("bin/dask", False), ("bin/sapar", True), ("allennlp/__main__.py", True)],
)
def test_only_our_own_commands_change_the_process(archive, monkeypatch, program, is_ours):
    made = []
    process.claim_process(program)
    monkeypatch.setattr(process, "keep_freed_memory", lambda: made.append("malloc"))
    monkeypatch.setattr(process, "_set_allocator", lambda *_: made.append("one heap"))
    monkeypatch.setattr(process, "keep_few_kernels", lambda _: None)
    monkeypatch.setattr(process.gc, "freeze", lambda: None)
    levels = [logging.getLogger(name).level for name in ("", "allennlp")]
    if not is_ours:
        Parser.load(archive).parse("Go")
    process.tune_for_parsing()
    process.tune_for_training()
    assert made == ["malloc", "one heap", "malloc"] * is_ours
    assert levels == [logging.getLogger(name).level for name in ("", "allennlp")]
