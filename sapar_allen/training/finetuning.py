"""Continue training an archive on another treebank, with new labels, tags and n-grams.

Until it is finished, the run has a folder `start/`: the unpacked archive, and a copy of the trees.
"""

import json
import logging
import shutil
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from allennlp.commands.train import train_model
from allennlp.common import Params
from allennlp.common.checks import ConfigurationError
from allennlp.common.params import parse_overrides, remove_keys_from_params, with_overrides
from allennlp.data import DatasetReader, Vocabulary
from allennlp.data.data_loaders import SimpleDataLoader
from allennlp.models import Model
from allennlp.models.archival import archive_model
from allennlp.nn.util import read_state_dict
from allennlp.training.util import evaluate

from sapar_allen.archive.configs import options_of, read_config, write_config
from sapar_allen.archive.format import kept_temperature
from sapar_allen.archive.run_files import FOLDER, START, WEIGHTS
from sapar_allen.corpora.tagfile import GOLD
from sapar_allen.errors import ArchiveError, InputError
from sapar_allen.exporting.packing import unpack_for_training
from sapar_allen.exporting.rewriting import write_archive
from sapar_allen.files.outputs import guarded_output
from sapar_allen.predictors.archives import open_archive, training_device
from sapar_allen.training.config_checks import prepare_config
from sapar_allen.training.examples import Examples, add_long_trees
from sapar_allen.training.growing import check_shapes
from sapar_allen.training.runs import clear, cleared_on_early_failure, refuse_anothers_folder
from sapar_allen.training.traces import add_trace_model

logger = logging.getLogger(__name__)

Config = dict[str, Any]

_COMMAND = f"{START}/command.txt"
_PLAN = f"{START}/plan.json"  # the finished archive's config, and the dev F1 to beat
_SCALE = f"{FOLDER}/rate_scale.json"  # by which a fine-tuned archive's rates are scaled already
_OF_THE_OLD_DATA = ("test_data_path", "datasets_for_vocab_creation", "validation_dataset_reader")


@dataclass(frozen=True)
class FineTuning:
    """What `sapar finetune` was asked for.

    Attributes:
        model: The name or path of the model to start from.
        train: The trees to learn, which can be partial.
        dev: The trees to choose the epoch by.
        epochs: How many passes to make over `train`.
        rate_scale: Multiplies the rates with which the model was first trained. The default is 0.5,
            or 0.1 with partial trees.
        overrides: JSON that changes the config, as for `allennlp train`.
        long_trees: Whether to add long trees, grown from the phrases of the others.
    """

    model: str
    train: Examples
    dev: Examples | None = None
    epochs: int = 8
    rate_scale: float | None = None
    overrides: str = ""
    long_trees: bool = field(default=True, repr=False)  # a run that has begun has its data


def finetune(job: FineTuning, run: Path) -> None:
    """Fine-tune a model, and write the result to `model.tar.gz` in `run`.

    `run` is a new or empty folder, or one in which the same job was cut short.
    """
    run = run.resolve()  # or `new/..` would pass for a folder that does not exist
    was_there = run.exists()
    refuse_anothers_folder(run, run / _COMMAND, repr(job))
    run.mkdir(parents=True, exist_ok=True)
    with guarded_output(run / "model.tar.gz", []):
        try:
            with cleared_on_early_failure(run):
                if not (run / _PLAN).exists():
                    clear(run)
                    _lay_out(job, run)
                train_model(Params.from_file(run / "config.json"), run, recover=True)
        except BaseException:
            if not was_there and not any(run.iterdir()):  # nothing to continue, so leave nothing
                run.rmdir()
            raise
        _finish(run)


def _lay_out(job: FineTuning, run: Path) -> None:
    """Make `run` a run that has taken no step, which AllenNLP can then recover."""
    start = run / START
    start.mkdir()
    (run / _COMMAND).write_text(repr(job), "utf-8")
    unpack_for_training(job.model, start)
    if any(start.rglob("*.onnx")):
        raise ArchiveError(
            "an exported model cannot be trained. Give the one that it was made from"
        )
    shutil.copytree(start / FOLDER, run / FOLDER)
    has_partial = any(job.train.copy_to(start / "train"))
    add_trace_model(run, job.train.treebank, [job.train.path])
    if job.long_trees and job.train.tags in (None, GOLD):  # a grown tree would have no line of tags
        add_long_trees(start / "train")
    if has_partial and kept_temperature(str(run)) is None:
        raise ArchiveError(
            "partial trees would ruin a model that is not calibrated. Run `sapar calibrate` first"
        )
    if job.dev and all(job.dev.copy_to(start / "dev")):
        raise InputError(
            f"{job.dev.path} has partial trees only, which give no F1. Leave --dev out"
        )

    # Nothing holds what partial trees leave open, and at a high rate it drifts.
    default_scale = 0.1 if has_partial else 0.5
    config = _recipe(job, run, job.rate_scale or default_scale)
    config = _overridden(config, job.overrides, start)
    reader = DatasetReader.from_params(
        Params(config["dataset_reader"]).duplicate(), serialization_dir=str(run)
    )
    before = _f1(start, reader, config) if job.dev else None
    if before is not None:
        logger.info("Before fine-tuning, dev F1 is %.2f", before)

    # What the finished archive will say of itself: the lexicon's settings, and the user's paths.
    final = config | {"train_data_path": job.train.data_path(job.train.path)}
    final["validation_data_path"] = job.dev and job.dev.data_path(job.dev.path)
    plan = json.dumps({"config": final, "f1": before})
    config["vocabulary"] = _grown_vocabulary(config, reader, start)
    grown = {"type": "grown", "weights_file_path": str(start / WEIGHTS)}
    config["model"]["initializer"] = {"regexes": [[".*", grown]]}
    write_config(config, run)
    (run / _PLAN).write_text(plan, encoding="utf-8")


def _recipe(job: FineTuning, run: Path, scale: float) -> Config:
    """Return the config for fine-tuning, which is made from the archive's own.

    It keeps the model, the optimizer and the batches. The rates are scaled, and decay to 0.
    """
    start = run / START
    params = Params(read_config(start))
    remove_keys_from_params(params, ["pretrained_file", "initializer"])
    config = params.as_dict(quiet=True)
    for key in (*_OF_THE_OLD_DATA, "distributed"):
        config.pop(key, None)
    # Not `language`: the new trees may be in another.
    kept = ("token_indexers", "max_words", "function_tags", "spelling", "needs_tokens")
    reader = {key: value for key, value in config["dataset_reader"].items() if key in kept}
    config["dataset_reader"] = {"type": "treebank", **reader}
    config["dataset_reader"]["skip_bad_trees"] = job.train.treebank.skip_bad_trees
    config["train_data_path"] = job.train.data_path(start / "train")
    config["validation_data_path"] = job.dev and job.dev.data_path(start / "dev")
    if (config.get("vocabulary") or {}).get("type") == "from_files":  # as release 0.1.0 left it
        config["vocabulary"] = {"type": "ngram_lexicon", "min_pair_count": 2}

    earlier = json.loads((run / _SCALE).read_bytes()) if (run / _SCALE).exists() else 1.0
    (run / _SCALE).write_text(json.dumps(scale))
    optimizer = config["trainer"]["optimizer"]
    groups = [optimizer, *(options for _, options in optimizer.get("parameter_groups") or [])]
    for group in groups:
        if "lr" in group:
            group["lr"] *= scale / earlier
    logger.info("The rates are %g times those with which the model was first trained", scale)
    # Without `in_parts`, a model whose batches are not sorted by length has no bound on its memory.
    callbacks = config["trainer"].get("callbacks") or []
    in_parts = [
        callback for callback in callbacks if options_of(callback).get("type") == "in_parts"
    ]
    config["trainer"] |= {
        "num_epochs": job.epochs,
        "learning_rate_scheduler": {"type": "linear_with_warmup", "warmup_steps": 10},
        "callbacks": ["calibrate", "keep_freed_memory", *in_parts],
        "checkpointer": {"type": "atomic", "keep_most_recent_by_count": 1},
        "cuda_device": None,
        "patience": None,
        "use_amp": False,
    }
    return config


def _overridden(config: Config, overrides: str, start: Path) -> Config:
    """Return the config with the user's overrides, which may not change the model's parts."""
    try:
        changes = parse_overrides(overrides)
        changed = with_overrides(config, changes)
    except (RuntimeError, ValueError) as error:
        raise ConfigurationError(f"the overrides do not fit: {error}") from None
    if "model_name" in json.dumps(changes):
        raise ConfigurationError("model_name: fine-tuning keeps the model's encoder")
    prepare_config(changed)
    if changed["model"] != config["model"]:
        vocab = Vocabulary.from_files(start / "vocabulary")
        params = Params(changed["model"]).duplicate()
        model = Model.from_params(params, vocab=vocab, serialization_dir=str(start))
        check_shapes(read_state_dict(start / WEIGHTS), model)
    return changed


def _f1(start: Path, reader: DatasetReader, config: Config) -> float:
    """Return the dev F1 of the model in `start`, in percent.

    It is scored as training's own validation does, which is without a grammar.
    """
    device = training_device(config["trainer"].get("cuda_device"))
    model = open_archive(start, device).model
    model.grammar = None
    dev = reader.read(config["validation_data_path"])
    instances = sorted(dev, key=lambda instance: len(instance["tokens"]))
    batches = SimpleDataLoader(instances, batch_size=16, vocab=model.vocab)
    return 100 * evaluate(model, batches, device)["evalb_f1_measure"]


def _grown_vocabulary(config: Config, reader: DatasetReader, start: Path) -> dict[str, str]:
    """Save the old vocabulary with the new data's entries, and return a config that reads it.

    The new entries come last, so that the old ones keep their rows.
    """
    vocab = Vocabulary.from_files(start / "vocabulary")
    recipe = Params(config.get("vocabulary") or {}).duplicate()
    new = Vocabulary.from_params(recipe, instances=reader.read(config["train_data_path"]))
    for namespace in vocab.get_namespaces() & new.get_namespaces():
        vocab.add_tokens_to_namespace(list(new.get_token_to_index_vocabulary(namespace)), namespace)
    folder = str(start / "grown_vocabulary")
    vocab.save_to_files(folder)
    return {"type": "from_files", "directory": folder}


def _finish(run: Path) -> None:
    """Write the run's archive, and remove `start/`.

    A model that is worse on dev than the one that it started from is never passed off. It becomes
    `worse.tar.gz`, and the archive is the old model.
    """
    plan = json.loads((run / _PLAN).read_bytes())
    archive = run / "model.tar.gz"
    write_config(plan["config"], run)
    archive_model(run, include_in_archive=[FOLDER])
    if plan["f1"] is None:
        logger.warning("With no --dev, nothing has checked that the model is better than before")
    else:
        metrics = json.loads((run / "metrics.json").read_bytes())
        after = 100 * metrics["best_validation_evalb_f1_measure"]
        logger.info("Dev F1 was %.2f before fine-tuning, and is %.2f after", plan["f1"], after)
        if after < plan["f1"] - 1e-6:
            worse = archive.replace(run / "worse.tar.gz")
            write_archive(run / START, archive)
            logger.warning("So %s is the model as it was. The fine-tuned one is %s", archive, worse)
    shutil.rmtree(run / START)
