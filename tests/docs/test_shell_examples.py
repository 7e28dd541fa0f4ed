"""A page's shell examples are run as they are written, in order, in one folder.

A path wins over a model's name, so tiny models in that folder stand in for the named ones.
"""

import os
import re
import shlex
import shutil
import sys

import pytest

from sapar_allen import read_trees
from sapar_allen.cli.main import _chosen_command
from tests.docs.pages import PAGES
from tests.support import FIXTURES, PTB, run, train

BLOCK = re.compile(r"(<!-- not run: [^\n]+ -->\n)?```sh\n(.*?)```", re.S)
SAVED = re.compile(r"[Ss]ave it as `(\w+\.py)`\.\n\n```python\n(.*?)```", re.S)
TREES = "".join(f"{tree}\n" for tree in list(read_trees(f"{PTB}#dev", reader="ptb"))[:8])
TEXT = "The old ferry left at dawn. Birds sang on the roof.\n"
FILES = {
    "sentences.txt": "The ferry left at dawn.\nBirds sang.\n",
    "input.jsonl": '{"sentence": "Birds sang."}\n',
    "reviews.csv": f"stars,review\n5,{TEXT}",
    "complexity.txt": "clauses S\n",
    **dict.fromkeys(("book.txt", "notes.txt", "essays/one.txt", "reports/one.txt"), TEXT),
    **dict.fromkeys(("gold.txt", "predicted.txt", "theirs.txt", "trees.txt"), TREES),
    **dict.fromkeys(("none-1.txt", "none-2.txt", "catsa-1.txt", "catsa-2.txt"), TREES),
    **dict.fromkeys(("chart.txt", "sequence.txt", "corpus/one.mrg"), TREES),
    **dict.fromkeys(("my_trees.txt", "my_trees.mrg", "my_dev.txt"), TREES),
    **dict.fromkeys(("my_corpus/train.txt", "my_corpus/dev.txt"), TREES),
    "corpora/LDC99T42/wsj_2300.mrg": TREES,
}


def blocks(page, *, are_run):
    found = BLOCK.findall(page.read_text("utf-8"))
    return [code for reason, code in found if bool(reason) != are_run]


def pages(*, are_run):
    return [pytest.param(page, id=page.name) for page in PAGES if blocks(page, are_run=are_run)]


@pytest.fixture(scope="module")
def encoder(tiny_bert, tmp_path_factory):
    """Packing needs the files that current transformers writes."""
    import transformers

    folder = tmp_path_factory.mktemp("encoder")
    transformers.AutoTokenizer.from_pretrained(tiny_bert).save_pretrained(folder)
    transformers.AutoModel.from_pretrained(tiny_bert).save_pretrained(folder)
    return folder


@pytest.fixture(scope="module")
def archive(encoder, tmp_path_factory):
    return train(tmp_path_factory.mktemp("run"), str(encoder))


@pytest.mark.parametrize("page", pages(are_run=True))
def test_the_examples_succeed(page, tmp_path, quick_model, archive, encoder, request):
    pytest.importorskip("peft")
    script = "".join(blocks(page, are_run=True))
    shutil.copy(quick_model, tmp_path / "en_fast")
    if "parse zh" in script:
        shutil.copy(request.getfixturevalue("chinese_model"), tmp_path / "zh")
    shutil.copy(archive if "sapar finetune" in script else quick_model, tmp_path / "en")
    shutil.copytree(encoder, tmp_path / "sentence-transformers/all-MiniLM-L6-v2")
    saved = dict(SAVED.findall(page.read_text("utf-8")))
    # A page that starts from an empty folder gets no other file.
    is_empty = "empty folder" in page.read_text("utf-8")
    for name, text in (saved if is_empty else FILES | saved).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
    if not is_empty:
        (tmp_path / "fixtures").symlink_to(FIXTURES)
        shutil.copy(archive, tmp_path / "model.tar.gz")
        for name in ("first", "second"):
            shutil.copytree(archive.parent, tmp_path / "runs" / name)
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    variables = {"PATH": path, "SAPAR_CACHE": str(tmp_path / "cache")}
    run("bash", "-euxo", "pipefail", "-c", script, cwd=tmp_path, env=variables)


@pytest.mark.parametrize("page", pages(are_run=False))
def test_the_others_are_valid_shell_and_have_flags_that_exist(page, monkeypatch):
    monkeypatch.setattr("sapar_allen.cli.options.model.checked_model_name", str)
    script = "".join(blocks(page, are_run=False))
    run("bash", "-n", "-c", script)
    for arguments in re.findall(r"(?:^|\| ) *sapar ([^|>\n]+)", script.replace("\\\n", ""), re.M):
        _chosen_command(shlex.split(arguments.partition(" #")[0]))
