"""Train a small student on text that a teacher has parsed, and on any gold trees.

The stages are the files and folders of the run. Each appears once it is finished, or continues
where it was cut short: `model-labelled.trees`, then `data/`, then `student/` and `model.tar.gz`.
"""

import logging
import random
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from allennlp.commands.train import train_model
from allennlp.common import Params
from allennlp.common.checks import ConfigurationError
from allennlp.common.params import parse_overrides, with_overrides

from sapar_allen.corpora.treebank import Treebank
from sapar_allen.failures import Failures
from sapar_allen.files.outputs import guarded_output, written_whole
from sapar_allen.inputs.sources import Sources
from sapar_allen.jobs.job import Job, engine_of
from sapar_allen.jobs.output import is_complete
from sapar_allen.jobs.run import parse_files
from sapar_allen.parsing.loading import EngineOptions
from sapar_allen.training.config_checks import prepare_config
from sapar_allen.training.examples import Examples, add_long_trees
from sapar_allen.training.lengthening import worth_learning
from sapar_allen.training.runs import has_checkpoint, is_trained, refuse_anothers_folder

logger = logging.getLogger(__name__)

_DEV_TREES, _DEV_SHARE = 500, 0.1  # held out, at most, if no gold trees are given for dev


@dataclass(frozen=True)
class Distillation:
    """What `sapar distill` was asked for.

    Attributes:
        teacher: The model that parses the text.
        text: The sentences for it to parse.
        config: The student's.
        gold: Treebanks that the student learns too.
        dev: The trees to choose the epoch by. Without them, some of the teacher's are held out.
        overrides: JSON that changes the config, as for `allennlp train`.
        long_trees: Whether to add long trees, grown from the phrases of the others.
    """

    teacher: EngineOptions
    text: Sources
    config: Path
    gold: Sequence[Examples] = ()
    dev: Examples | None = None
    overrides: str = ""
    long_trees: bool = field(default=True, repr=False)  # a run that has begun has its data


def distill(job: Distillation, run: Path) -> None:
    """Train the student into `run`: a new or empty folder, or one where this job was begun."""
    run = run.resolve()
    # The student's config and overrides may change from one attempt to the next.
    description = repr(replace(job, config=Path(), overrides=""))
    command = run / "command.txt"
    refuse_anothers_folder(run, command, description)
    labelled = run / "model-labelled.trees"
    data = run / "data"
    student = run / "student"
    params = _student_config(job, data)
    for examples in filter(None, [*job.gold, job.dev]):  # meet bad paths before hours of parsing
        examples.treebank.sources(examples.path, labelled)
    job.text.check_apart(labelled)
    logger.info("Reading text from %d files", len(job.text.files))
    run.mkdir(parents=True, exist_ok=True)
    command.write_text(description, "utf-8")

    failures = Failures()
    with guarded_output(run / "model.tar.gz", []):
        if not is_complete(labelled):
            failures = _label(job, labelled)
        if not data.exists():
            with written_whole(data) as unfinished:
                _gather(job, labelled, unfinished)
        if not is_trained(student):
            recover = has_checkpoint(student)
            train_model(params, student, recover=recover, force=not recover)
        with written_whole(run / "model.tar.gz") as archive:
            shutil.copy(student / "model.tar.gz", archive)
    logger.info("The student is %s", run / "model.tar.gz")
    failures.raise_if_any()


def _student_config(job: Distillation, data: Path) -> Params:
    """Return the student's config, checked, with its data in `data` and the job's overrides."""
    try:
        config = Params.from_file(job.config).params
        config["dataset_reader"]["type"] = "treebank"
        config |= {
            "train_data_path": str(data / "train"),
            "validation_data_path": str(data / "dev"),
        }
        config |= {"test_data_path": None, "evaluate_on_test": False}
        config = with_overrides(config, parse_overrides(job.overrides))
    except (RuntimeError, ValueError, KeyError) as error:
        raise ConfigurationError(f"{job.config}: {error}") from None
    prepare_config(config)
    return Params(config)


def _label(job: Distillation, labelled: Path) -> Failures:
    """Write the teacher's trees to `labelled`, and return the sentences that failed.

    The student learns function tags too, if the teacher has them.
    """
    parsing = Job.of(job.teacher, "trees", {})
    if engine_of(parsing).backend.abilities.gives_functions:
        parsing = replace(parsing, defaults=(("function_tags", True),))
    return parse_files(parsing, job.text, labelled)


def _gather(job: Distillation, labelled: Path, data: Path) -> None:
    """Fill the folders `train` and `dev` of `data`, from the gold trees and the teacher's."""
    for number, examples in enumerate(job.gold, start=1):
        examples.copy_to(data / "train" / f"gold-{number}")
    trees = worth_learning(Treebank(function_tags=True).read(labelled))
    random.Random(1).shuffle(trees)
    if job.dev:
        held = 0
        job.dev.copy_to(data / "dev")
    else:
        held = max(1, min(_DEV_TREES, int(_DEV_SHARE * len(trees))))
        logger.warning("With no --dev, the dev scores measure agreement with the teacher")
    for part, chosen in (("dev", trees[:held]), ("train", trees[held:])):
        if chosen:
            (data / part).mkdir(parents=True, exist_ok=True)
            lines = "".join(f"{tree}\n" for tree in chosen)
            (data / part / "model-labelled.trees").write_text(lines, encoding="utf-8")
    if job.long_trees:
        add_long_trees(data / "train")
