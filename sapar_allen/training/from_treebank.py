"""Train a parser from a treebank alone, with a split and a config that are chosen for it.

The run's folder is an ordinary run of AllenNLP's. It also has the clean trees in `data/`, and the
config in its readable form, `config.jsonnet`.
"""

import hashlib
import logging
import random
from dataclasses import dataclass, replace
from pathlib import Path

from allennlp.commands.train import train_model
from allennlp.common import Params
from allennlp.common.checks import ConfigurationError

from sapar_allen.archive.configs import read_config, reader_of, write_config
from sapar_allen.corpora.splitting import find_splits
from sapar_allen.corpora.treebank import Treebank
from sapar_allen.errors import InputError
from sapar_allen.files.outputs import guarded_output
from sapar_allen.training.config_checks import prepare_config
from sapar_allen.training.examples import Examples
from sapar_allen.training.recipe import config_for
from sapar_allen.training.runs import (
    CHECKSUM,
    clear,
    cleared_on_early_failure,
    has_checkpoint,
    has_scores_to_keep,
    refuse_anothers_folder,
)
from sapar_allen.training.splitting import add_splitter
from sapar_allen.training.traces import add_trace_model
from sapar_allen.trees.constraints import is_partial
from sapar_allen.trees.syntax import Typed
from sapar_allen.trees.tree import Tree

logger = logging.getLogger(__name__)

_DEV_SHARE, _MOST_DEV_SENTENCES = 0.1, 1000  # held out, where there is no dev split
_MOST_SEEN = 0.25  # of a split's sentences may be in train too, since real corpora have repeats
_COMMAND = "command.txt"


@dataclass(frozen=True)
class Training:
    """What `sapar train` was asked for."""

    treebank: Examples
    dev: Examples | None = None  # in the place of the treebank's own dev split
    encoder: str | None = None
    epochs: int | None = None
    overrides: str = ""


def train_from_treebank(job: Training, run: Path) -> None:
    """Train into `run`: a new or empty folder, or one in which the same job was begun."""
    run = run.resolve()
    refuse_anothers_folder(run, run / _COMMAND, repr(job))
    job.treebank.treebank.sources(job.treebank.path, run / "data" / "train.trees")
    checksum = _checksum(job)
    if (run / CHECKSUM).exists() and (run / CHECKSUM).read_text("utf-8") != checksum:
        raise InputError(f"the trees have changed since {run} was trained. Name a new folder")
    if has_scores_to_keep(run):
        logger.info("%s is trained already", run)
        return
    run.mkdir(parents=True, exist_ok=True)
    with guarded_output(run / "model.tar.gz", []), cleared_on_early_failure(run):
        if not has_checkpoint(run):
            clear(run)
            (run / _COMMAND).write_text(repr(job), "utf-8")
            (run / CHECKSUM).write_text(checksum, "utf-8")
            typed = _write_data(job, run / "data")
            _write_configs(job, run, is_typed=bool(typed))
            if typed and reader_of(read_config(run)).get("needs_tokens"):
                add_splitter(run, [typed])
        # AllenNLP starts only in an empty folder, but can recover a run that has taken no step.
        train_model(Params.from_file(run / "config.json"), run, recover=True)


def _checksum(job: Training) -> str:
    """Return a checksum of the files that hold the job's trees."""
    digest = hashlib.sha256()
    for source in filter(None, (job.treebank, job.dev)):
        for file in filter(Path.is_file, source.files()):
            digest.update(file.read_bytes())
    return digest.hexdigest()


def _write_data(job: Training, data: Path) -> list[Typed]:
    """Write the clean trees to the folders `train` and `dev`, and to `test` if there are any.

    Any traces are learned now, since clean trees have none. Return the training sentences as
    they were typed, if the treebank has their text.
    """
    splits = {
        split: [replace(job.treebank, path=path) for path in paths]
        for split, paths in find_splits(job.treebank.treebank, job.treebank.path).items()
    }
    if job.dev:
        splits["dev"] = [job.dev]
    for split, sources in splits.items():
        for number, source in enumerate(sources, start=1):
            source.copy_to(data / split / f"{number:05}")
    _refuse_overlap(data)
    if not splits["dev"]:
        _hold_out_dev(data)
    add_trace_model(data.parent, job.treebank.treebank, [source.path for source in splits["train"]])
    return [typed for source in splits["train"] for typed in source.typed_sentences()]


def _refuse_overlap(data: Path) -> None:
    """Raise an error if many sentences of dev or test would be learned, which voids their score."""
    learned = {tree.words for tree in _trees_in(data / "train")}
    for split in filter(Path.exists, (data / "dev", data / "test")):
        scored = {tree.words for tree in _trees_in(split)}
        if len(scored & learned) > _MOST_SEEN * len(scored):
            raise InputError(
                f"{len(scored & learned)} of the {len(scored)} {split.name} sentences are among "
                f"both the training and the {split.name} trees. Name training trees without them"
            )


def _hold_out_dev(data: Path) -> None:
    """Move a random part of the training trees to dev. A sentence's repeats go with it."""
    by_file = {file: _trees_in(file) for file in sorted((data / "train").rglob("*.trees"))}
    whole = [tree for trees in by_file.values() for tree in trees if not is_partial(tree)]
    sentences = list(dict.fromkeys(tree.words for tree in whole))
    count = min(_MOST_DEV_SENTENCES, int(_DEV_SHARE * len(sentences)))
    if not count:
        raise InputError(
            f"there are only {len(sentences)} different sentences with whole trees, and training "
            f"needs {round(1 / _DEV_SHARE)} or more. A few hundred give a parser of some use"
        )
    held = set(random.Random(1).sample(sentences, count))
    for file, trees in by_file.items():
        _write_trees([tree for tree in trees if tree.words not in held], file)
    _write_trees([tree for tree in whole if tree.words in held], data / "dev" / "held-out.trees")
    logger.info("There is no dev split, so %d sentences are held out to choose the epoch", count)


def _write_configs(job: Training, run: Path, *, is_typed: bool) -> None:
    """Write `config.jsonnet`, and `config.json`, which is that with the job's overrides."""
    trees = _trees_in(run / "data" / "train")
    source = config_for(trees, run / "data", job.encoder, job.epochs, is_typed=is_typed)
    (run / "config.jsonnet").write_text(source, encoding="utf-8")
    try:
        config = Params.from_file(run / "config.jsonnet", job.overrides).params
    except (RuntimeError, ValueError) as error:
        raise ConfigurationError(f"the overrides do not fit: {error}") from None
    if config.get("distributed"):
        raise ConfigurationError("distributed: several workers need a config and `allennlp train`")
    prepare_config(config)
    write_config(config, run)
    logger.info("The config is %s", run / "config.jsonnet")


def _trees_in(path: Path) -> list[Tree]:
    """Return the trees that were copied there, without logging their count once more."""
    return [entry.tree for entry in Treebank(function_tags=True).entries(path) if entry.tree]


def _write_trees(trees: list[Tree], file: Path) -> None:
    file.parent.mkdir(exist_ok=True)
    file.write_text("".join(f"{tree}\n" for tree in trees), encoding="utf-8")
