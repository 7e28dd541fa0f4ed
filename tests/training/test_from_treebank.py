"""`sapar train` makes a parser from trees alone."""

import json
import shlex

import pytest
from allennlp.common import Params

from sapar_allen import Parser, read_trees
from sapar_allen.cli.main import main
from sapar_allen.corpora.choosing import reader_by_file_names, treebank_for
from sapar_allen.corpora.splitting import find_splits
from sapar_allen.errors import InputError
from sapar_allen.training.recipe import config_for
from tests.support import FIXTURES, PTB, RESAVED

TREES = list(read_trees(f"{PTB}#train", reader="ptb", function_tags=True))[:60]
TEXT = "".join(f"{tree}\n" for tree in TREES)


@pytest.fixture
def train(tmp_path, tiny_bert):
    def train(treebank, *flags):
        flags = ("-s", tmp_path / "my run", "--encoder", tiny_bert, "--epochs", 1, *flags)
        main(["train", *map(str, (treebank, *flags))])
        return tmp_path / "my run"

    return train


def sentences(folder):
    return [tree.words for tree in read_trees(folder)]


def test_one_file_of_trees_leads_to_a_parse(train, tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.mrg").write_text(RESAVED["bom"](RESAVED["crlf"](TEXT * 2)), "utf-8")
    run = train("mine.mrg")
    *_, scores, _, command = capsys.readouterr().out.splitlines()
    metrics = json.loads((run / "metrics.json").read_text())
    assert scores.startswith(f"On dev: F1 {100 * metrics['best_validation_evalb_f1_measure']:.2f}")

    learned, held = sentences(run / "data/train"), sentences(run / "data/dev")
    assert sorted(learned + held) == sorted(tree.words for tree in TREES * 2)
    assert held and not set(held) & set(learned)
    written = Params.from_file(run / "config.jsonnet").params
    assert written["trainer"] == json.loads((run / "config.json").read_text())["trainer"]

    (tmp_path / "sentences.txt").write_text("We won.\n")
    main(shlex.split(command)[1:])
    assert capsys.readouterr().out.splitlines()[-1] == Parser.load(run).parse("We won.").brackets
    assert Parser.load(run).parse("We won.", function_tags=True).tokens == ["We", "won", "."]

    (run / "metrics.json").unlink()  # as after an interruption
    first_epoch = (run / "metrics_epoch_0.json").read_text()
    train("mine.mrg")
    assert (run / "metrics.json").exists()
    assert (run / "metrics_epoch_0.json").read_text() == first_epoch
    with pytest.raises(SystemExit, match="is not this command's"):
        train("mine.mrg", "--epochs", 2)
    (tmp_path / "mine.mrg").write_text(TEXT)
    with pytest.raises(SystemExit, match="the trees have changed"):
        train("mine.mrg")


def test_a_known_corpus_keeps_its_standard_split(train, capsys):
    run = train(PTB)
    for split in ("train", "dev", "test"):
        standard = read_trees(f"{PTB}#{split}", reader="ptb")
        assert sentences(run / "data" / split) == [tree.words for tree in standard]
    assert "On test: F1" in capsys.readouterr().out


@pytest.mark.parametrize(
    "text, flags, message",
    [
        (TEXT + "(S (NN open)\n", (), "trees.txt, line 61"),
        (f"{TREES[0]}\n" * 50, (), "only 1 different sentences"),
        (TEXT, ("--dev", "trees.txt"), "both the training and the dev trees"),
        (TEXT, ("-o", '{"trainer.num_epoch": 2}'), "Did you mean `num_epochs`"),
    ],
    ids=["bad tree", "too few", "dev is train", "bad key"],
)
def test_a_false_start_is_explained_and_leaves_nothing(
    train, tmp_path, monkeypatch, text, flags, message
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "trees.txt").write_text(text)
    with pytest.raises(SystemExit, match=message):
        train("trees.txt", *flags)
    assert not list((tmp_path / "my run").iterdir())


def test_a_file_with_all_the_trees_is_not_learned_beside_its_splits(train, tmp_path):
    (tmp_path / "corpus").mkdir()
    (tmp_path / "corpus/all.mrg").write_text(TEXT)
    (tmp_path / "corpus/test.mrg").write_text(f"{TREES[0]}\n")
    with pytest.raises(SystemExit, match="both the training and the test trees"):
        train(tmp_path / "corpus")


@pytest.mark.parametrize(
    "names, expected",
    [
        ("a.txt b.txt", [[""], [], []]),
        ("train.txt Valid.txt test.txt", [["#train"], ["/Valid.txt"], ["#test"]]),
        ("is-train.txt is-dev.txt x.txt", [["/is-train.txt"], ["/is-dev.txt"], []]),
        ("protest.txt news_TEST.txt", [["/protest.txt"], [], ["/news_TEST.txt"]]),
        ("train/test_tubes.txt train5k/a.txt", [["#train"], [], []]),
    ],
)
def test_files_that_are_named_for_dev_or_test_are_never_learned(tmp_path, names, expected):
    for name in names.split():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(TEXT)
    found = find_splits(treebank_for(str(tmp_path)), str(tmp_path)).values()
    assert [[path.removeprefix(str(tmp_path)) for path in own] for own in found] == expected


def test_a_file_that_is_named_for_two_splits_is_refused(tmp_path):
    (tmp_path / "dev+test.txt").write_text(TEXT)
    with pytest.raises(InputError, match="both dev and test"):
        find_splits(treebank_for(str(tmp_path)), str(tmp_path))


def test_the_reader_is_chosen_by_the_files_names(tmp_path):
    for corpus in ("ptb", "ctb", "atb"):
        assert reader_by_file_names(str(FIXTURES / corpus)) == corpus
    assert reader_by_file_names(str(FIXTURES / "genia")) == "treebank"
    for name in ("wsj_0001.mrg", "mine.mrg", "yours.mrg"):
        (tmp_path / name).touch()
    assert reader_by_file_names(str(tmp_path)) == "treebank"
    (tmp_path / "saga.PSD").touch()
    assert reader_by_file_names(str(tmp_path / "saga.PSD")) == "psd"


def test_the_recipe_follows_the_datas_size_and_script(tmp_path, monkeypatch):
    monkeypatch.setattr("sapar_allen.training.recipe._encoder_rate", lambda *_: 1e-4)

    def config(trees):
        (tmp_path / "config.jsonnet").write_text(config_for(trees, tmp_path, None, None))
        return Params.from_file(tmp_path / "config.jsonnet").as_flat_dict()

    small, large = config(TREES), config(TREES * 2000)
    assert small["trainer.num_epochs"] > large["trainer.num_epochs"]
    chinese = config(list(read_trees(FIXTURES / "ctb", reader="ctb")))
    words = "model.text_field_embedder.token_embedders.words"
    assert "xlm-roberta" in small[f"{words}.model_name"] and f"{words}.splits_words" not in small
    assert "chinese" in chinese[f"{words}.model_name"] and chinese[f"{words}.splits_words"]
