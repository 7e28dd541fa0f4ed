"""The driver that builds the ready models, on tiny corpora and over a tiny encoder."""

import json
import lzma
import shutil
import tarfile
from dataclasses import replace

import en_data
import made
import pytest
import student_data
from build import main
from ready_models import RECIPES
from recipe import Inputs, Stage
from xx_data import UniversalTrees

from sapar_allen import Parser, read_trees
from sapar_allen.archive.run_files import ARRAYS
from sapar_allen.store import packed
from sapar_allen.store.finding import model_config, path_for_torch
from tests.shrinking import shrinking_overrides
from tests.support import FIXTURES, PTB, save_tiny_bert

pytest.importorskip("peft")
pytest.importorskip("onnxruntime")
safetensors = pytest.importorskip("safetensors.numpy")

TREES = {
    tree.words: tree
    for tree in read_trees(f"{PTB}#train", reader="ptb", function_tags=True)
    if 4 < len(tree.words) < 12
}
TEXT = [("PD", "The dog ate the bread."), ("CC-BY-SA", "We must not learn this."), ("CC0", "Who?")]


def save_corpora(folder):
    """Lay out every corpus that a build needs, each with trees of its own."""
    trees = iter(TREES.values())
    sizes = {"masc/story.mrg": 20, "masc/seedbombing.mrg": 5, "masc/ch5.mrg": 3}
    sizes |= {"craft/train/1.tree": 4, "craft/dev/2.tree": 2, "genia/test.trees": 2}
    sizes |= {f"mctb_en/{domain}.txt": 4 for domain in en_data.MCTB_DOMAINS}
    sizes |= {"mctb_zh/train.txt": 3, "mctb_zh/dev.txt": 2, "written/posts.trees": 3}
    for name, size in sizes.items():
        en_data.write_trees(folder / name, [next(trees) for _ in range(size)])
    (folder / "text").mkdir()
    rows = "".join(f"somewhere\t{licence}\t{sentence}\n" for licence, sentence in TEXT)
    (folder / "text/sentences.tsv.xz").write_bytes(lzma.compress(rows.encode()))


@pytest.fixture(scope="module")
def corpora(tmp_path_factory):
    """Tiny corpora. Meanwhile `en` has stages of one pass, over a tiny encoder."""
    import transformers

    folder = tmp_path_factory.mktemp("corpora")
    save_corpora(folder)
    encoder = save_tiny_bert(folder / "bert")
    transformers.AutoTokenizer.from_pretrained(encoder).save_pretrained(encoder)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SAPAR_CACHE", str(folder / "cache"))
        patch.setenv("EN_DIR", "")
        patch.setattr(en_data, "CRAFT_TRAIN", "1")
        patch.setattr(en_data, "CRAFT_DEV", "2")
        patch.setattr(en_data, "WRITTEN", folder / "written")
        lines = {"train": slice(0, 2), "dev": slice(2, 3), "test": slice(3, 4)}
        patch.setattr(en_data, "MCTB_LINES", lines)
        patch.setattr(made, "_TRIES", 1)
        patch.setattr(student_data, "_MADE_ROUNDS", 0)  # the rules need a teacher that can parse
        first, *_, last = RECIPES["en"].stages
        tiny = shrinking_overrides("en.jsonnet", 16, encoder)
        stages = [replace(first, epochs=1, overrides=tiny), last]
        patch.setitem(RECIPES, "en", replace(RECIPES["en"], stages=stages))
        yield folder


def build(model, corpora, runs, *options):
    main([model, "--corpora", str(corpora), "--runs", str(runs), *map(str, options)])


@pytest.fixture(scope="module")
def begun(corpora, tmp_path_factory):
    """The folder of an `en` that has had its first stage."""
    runs = tmp_path_factory.mktemp("begun")
    build("en", corpora, runs, "--stop-after", 1)
    return runs / "en"


@pytest.fixture(scope="module")
def built(corpora, begun, tmp_path_factory):
    """The folder of an `en` that was finished elsewhere, from the first stage's archive alone."""
    runs = tmp_path_factory.mktemp("built")
    (runs / "en").mkdir()
    shutil.copy(begun / "stage-1.tar.gz", runs / "en")
    build("en", corpora, runs)
    return runs / "en"


def member(archive, name):
    with tarfile.open(archive) as files:
        return files.extractfile(name).read()


def sentences(folder):
    return {tree.words for tree in read_trees(folder)}


def test_a_stage_leaves_only_its_archive_and_its_metrics(begun):
    assert {file.name for file in begun.iterdir()} == {"stage-1.tar.gz", "stage-1.metrics.json"}
    assert Parser.load(begun / "stage-1.tar.gz").parse("The dog ate.").brackets.startswith("(TOP")


def test_the_last_stage_goes_on_from_the_first_and_keeps_its_settings(begun, built):
    start, model = begun / "stage-1.tar.gz", built / "en.tar.gz"
    before, after = (safetensors.load(member(file, packed.TRAINED)) for file in (start, model))
    assert before.keys() == after.keys()
    for name in (name for name in before if name.endswith(".down")):
        assert 0 < abs(after[name] - before[name]).mean() < abs(before[name]).mean() / 2
    first, last = model_config(str(start)), model_config(str(model))
    assert last["dataset_reader"]["language"] == "en"
    assert last["trainer"]["callbacks"] == first["trainer"]["callbacks"]
    batches = (config["data_loader"]["batch_sampler"]["max_pieces"] for config in (first, last))
    assert list(batches) == [2200, 440]  # users fine-tune on few trees
    assert json.loads(member(model, "sapar/rate_scale.json")) == RECIPES["en"].stages[1].rate_scale
    assert json.loads(member(model, "sapar/temperature.json")) > 0


def test_the_model_is_scored_on_the_test_sets_that_are_there(built):
    lines = (built / "scores.txt").read_text().splitlines()
    scored = [line.rpartition("/")[2] for line in lines if line.startswith("trees")]
    names = ["masc", "craft", *en_data.MCTB_DOMAINS, "genia"]
    assert scored == [f"{name}.trees" for name in names]
    assert sum(line.startswith("f1") for line in lines) == len(names)


def test_a_finished_build_does_nothing_again(corpora, built, capsys):
    times = {file: file.stat().st_mtime_ns for file in built.rglob("*")}
    build("en", corpora, built.parent)
    assert times == {file: file.stat().st_mtime_ns for file in built.rglob("*")}
    assert (built / "scores.txt").read_text() in capsys.readouterr().out


@pytest.mark.parametrize("stage", [1, 2])
def test_no_stage_learns_what_checks_or_scores_it(corpora, built, tmp_path, stage):
    (tmp_path / "en").mkdir()
    (tmp_path / f"en/stage-{stage - 1}.tar.gz").touch()
    build("en", corpora, tmp_path, "--data-only")
    data = tmp_path / f"en/stage-{stage}/data"
    train, dev = sentences(data / "train"), sentences(data / "dev")
    assert dev and train.isdisjoint(dev | sentences(built / "scoring"))
    assert sentences(corpora / "written") <= train


def test_a_student_learns_the_built_teachers_trees_for_the_text_that_it_may_use(corpora, built):
    runs = built.parent
    (runs / "en_fast").mkdir()
    (runs / "en_fast/stage-1.tar.gz").touch()
    build("en_fast", corpora, runs, "--data-only")
    learned = read_trees(runs / "en_fast/stage-2/data/train/model-labelled.trees")
    teacher = Parser.load(built / "en.tar.gz", any_language=True)
    allowed = [sentence for licence, sentence in TEXT if licence != "CC-BY-SA"]
    assert [list(tree.tags) for tree in learned] == [teacher.parse(x).pos_tags for x in allowed]


def test_what_a_stage_thins_stays_off_through_training_and_packing(corpora, tmp_path, monkeypatch):
    tiny = shrinking_overrides("en_fast.jsonnet", 16, str(corpora / "bert"))
    thinned = next(stage for stage in RECIPES["en_fast"].stages if stage.thinning)
    stages = [
        Stage(en_data.GoldTrees(), overrides=tiny),
        replace(thinned, data=en_data.GoldTrees(), epochs=1),
    ]
    monkeypatch.setitem(RECIPES, "en_fast", replace(RECIPES["en_fast"], stages=stages))
    build("en_fast", corpora, tmp_path)

    def unread_inputs(archive):
        weights = safetensors.load_file(
            path_for_torch(str(tmp_path / "en_fast" / archive)) / ARRAYS
        )
        readers = (weights[name] for name in weights if name.endswith("output.dense.weight"))
        return sum((~matrix.any(axis=0)).sum() for matrix in readers)

    assert unread_inputs("stage-1.tar.gz") == 0 < unread_inputs("en_fast.tar.gz")


def test_the_chinese_model_learns_its_training_split(corpora, tmp_path):
    build("zh", corpora, tmp_path, "--data-only")
    for split in ("train", "dev"):
        written = sentences(tmp_path / "zh/stage-1/data" / split)
        assert written == sentences(corpora / f"mctb_zh/{split}.txt")


def test_each_language_gets_its_share_and_keeps_its_last_sentences_for_dev(tmp_path):
    (treebanks := tmp_path / "ud/train").mkdir(parents=True)
    for name, count in {"ar_small": 4, "de_large": 200}.items():
        rows = (f"1\tw{number}\t_\tNOUN\t_\t_\t0\troot\t_\t_\n\n" for number in range(count))
        (treebanks / f"{name}.conllu").write_text("".join(rows))
    UniversalTrees(words=50).write(tmp_path, Inputs(tmp_path, None, tmp_path), stage=1)
    arabic, german = (list(read_trees(file)) for file in sorted(tmp_path.glob("train/*")))
    assert (len(arabic), len(set(arabic)), len(german), len(set(german))) == (150, 2, 50, 50)
    assert not set(german) & set(read_trees(tmp_path / "dev/de_large.trees"))


@pytest.mark.parametrize(
    "model, options, message",
    [
        ("en_fast", [], "there is no teacher .*en.tar.gz. Build it first"),
        ("en", ["--teacher", "en"], "learns from no teacher"),
        ("en", ["--stop-after", 3], "has the stages 1 to 2"),
        ("en", ["--corpora", "absent"], "absent: no such folder"),
        ("en", ["--corpora", FIXTURES], "masc: no such file or folder"),
    ],
)
def test_a_mistake_is_named_before_any_training(corpora, tmp_path, model, options, message):
    with pytest.raises(SystemExit, match=message):
        build(model, corpora, tmp_path, *options)
