"""Continue training an archive on another treebank, with new labels, tags and n-grams."""

import json
import shutil
from pathlib import Path
from typing import Any

import torch
from allennlp.commands.train import train_model
from allennlp.common import Params
from allennlp.common.checks import ConfigurationError
from allennlp.common.params import parse_overrides, remove_keys_from_params, with_overrides
from allennlp.data import DatasetReader, Vocabulary
from allennlp.nn import Initializer, util

from sapar_allen.archive.finding import ready_model
from sapar_allen.archive.format import kept_temperature
from sapar_allen.archive.run_files import FOLDER, START
from sapar_allen.archive.unpacking import unpack
from sapar_allen.errors import ArchiveError, InputError


@Initializer.register("grown")
class GrownInitializer(Initializer):
    """Like `pretrained`, but a parameter may have gained rows or columns, which stay random."""

    def __init__(self, weights_file_path: str) -> None:
        self._weights = util.read_state_dict(weights_file_path)

    def __call__(self, tensor: torch.Tensor, parameter_name: str, **_: Any) -> None:
        old = self._weights[parameter_name]
        tensor.data[tuple(map(slice, old.shape))] = old


def finetune(model: str, run: Path, changes: dict[str, Any], rate: float, overrides: str) -> None:
    """Lay out `run`, a new or empty folder, as a run that has taken no step, and recover it."""
    run = run.resolve()  # or `new/..` would pass for a folder that does not exist
    was_there = run.exists()
    if was_there and any(run.iterdir()):
        raise InputError(f"{run} is not empty. Name a new folder")
    source, start = ready_model(model), run / START
    start.mkdir(parents=True)
    try:
        unpack(source, start)
        shutil.copytree(start / FOLDER, run / FOLDER)
        config = _overridden(_recipe(start, changes, rate), overrides)
        config["vocabulary"] = _grown_vocabulary(config, run)
        (run / "config.json").write_text(json.dumps(config, indent=4), encoding="utf-8")
        train_model(Params(config), run, recover=True)
    except BaseException:
        if not any(run.glob("*.th")):  # nothing to recover, so let the command be run again
            for made in run.iterdir() if was_there else [run]:
                (shutil.rmtree if made.is_dir() else Path.unlink)(made)
        raise
    shutil.rmtree(start)


def _overridden(config: dict[str, Any], overrides: str) -> dict[str, Any]:
    try:
        return with_overrides(config, parse_overrides(overrides))
    except (RuntimeError, ValueError) as error:
        raise ConfigurationError(f"the overrides do not fit: {error}") from None


def _recipe(start: Path, changes: dict[str, Any], rate: float) -> dict[str, Any]:
    """Keep the model, the optimizer and the batches. Scale the rates, and let them decay to 0."""
    params = Params(json.loads((start / "config.json").read_bytes()))
    if any(start.rglob("*.onnx")):
        raise ArchiveError("an int8 model cannot be trained. Give the one that it was made from")
    remove_keys_from_params(params, ["pretrained_file", "initializer"])
    config = params.as_dict(quiet=True)
    for key in (
        "test_data_path",
        "datasets_for_vocab_creation",
        "validation_dataset_reader",
        "distributed",
    ):
        config.pop(key, None)
    kept = ("token_indexers", "max_words", "function_tags")
    config["dataset_reader"] = {k: x for k, x in config["dataset_reader"].items() if k in kept}
    grown = {"type": "grown", "weights_file_path": str(start.absolute() / "weights.th")}
    config["model"]["initializer"] = {"regexes": [[".*", grown]]}
    optimizer = config["trainer"]["optimizer"]
    for group in (optimizer, *(options for _, options in optimizer.get("parameter_groups", []))):
        if "lr" in group:
            group["lr"] *= rate
    config["trainer"] |= {
        "learning_rate_scheduler": {"type": "linear_with_warmup", "warmup_steps": 10},
        "callbacks": ["calibrate", "keep_freed_memory"],
        "patience": None,
        "use_amp": False,
    }
    return with_overrides(config, changes)


def _grown_vocabulary(config: dict[str, Any], run: Path) -> dict[str, str]:
    """The new entries come last, so that the old ones keep their rows."""
    reader = DatasetReader.from_params(
        Params(config["dataset_reader"]).duplicate(), serialization_dir=str(run)
    )
    instances = list(reader.read(config["train_data_path"]))
    is_partial = any(instance["sentences"].metadata.partial for instance in instances)
    if is_partial and kept_temperature(str(run)) is None:
        raise ArchiveError(
            "partial trees would ruin a model that is not calibrated. Run `sapar calibrate` first"
        )
    recipe = dict(config.get("vocabulary") or {})
    if recipe.get("type") == "from_files":  # a fine-tuned model's own
        recipe = {"type": "ngram_lexicon", "min_pair_count": 2}
    folder = str(run.absolute() / START / "vocabulary")
    vocab = Vocabulary.from_files(folder)
    new = Vocabulary.from_params(Params(recipe), instances=instances)
    for namespace in vocab.get_namespaces() & new.get_namespaces():
        vocab.add_tokens_to_namespace(list(new.get_token_to_index_vocabulary(namespace)), namespace)
    vocab.save_to_files(folder)
    return {"type": "from_files", "directory": folder}
