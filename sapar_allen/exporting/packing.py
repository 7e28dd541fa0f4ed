"""Write a packed archive, which `store/packed.py` reads, and open one to train it further."""

import json
import logging
import shutil
import tempfile
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy
from numpy import ndarray

from sapar_allen.archive.benepar import is_benepar
from sapar_allen.archive.configs import encoder_prefix, read_config, word_encoders, write_config
from sapar_allen.archive.format import mark_current_version
from sapar_allen.archive.manifest import MANIFEST
from sapar_allen.archive.run_files import ARRAYS, PACKED, WEIGHTS, encoder_file
from sapar_allen.archive.runtime import PLAN
from sapar_allen.archive.tensors import read_tensors, save_arrays, write_tensors
from sapar_allen.archive.unpacking import unpack
from sapar_allen.archive.writing import write_members
from sapar_allen.errors import ArchiveError
from sapar_allen.exporting.planning import Planner
from sapar_allen.exporting.rewriting import check_has_encoder, unpacked_for
from sapar_allen.modules.words.adapters import ADAPTER_GAIN
from sapar_allen.patterns import lazy_re
from sapar_allen.predictors.archives import load_member
from sapar_allen.predictors.backend import Member
from sapar_allen.store.finding import is_packed, stored_path
from sapar_allen.store.hub import encoder_part
from sapar_allen.store.packed import (
    HUB_TOKENIZER,
    HUB_WEIGHTS,
    TRAINED,
    checksum,
    piece_tables,
    whole_weights,
)

logger = logging.getLogger(__name__)

_ADAPTER = lazy_re(r"(.*)\.lora_([AB])\.default\.weight")
_MOST_STEPS = 63  # in a change to the encoder. Its error is then far below that of int8 parsing


def pack(model: str, output: Path) -> None:
    """Write a small copy of a model, for sharing.

    Of the pretrained encoder it keeps only the changes. The other tensors are in half precision.
    """
    with unpacked_for(model, output, unpacker=unpack_for_training) as folder:
        check_has_encoder(folder, model)
        member = load_member(folder, -1)
        state = member.model.state_dict().items()
        weights = dict(_plain(name, tensor.numpy().copy()) for name, tensor in state)
        _add_graphs(folder, member)
        config = read_config(folder)
        encoders = []
        for key, options in word_encoders(config).items():
            options.pop("adapter_rank", None)  # they will be merged
            prefix = f"{encoder_prefix(key)}."
            encoders.append(_lend(folder, options["model_name"], prefix, weights))
        _drop_training_paths(config)
        write_tensors(
            {name: _half(name, tensor) for name, tensor in weights.items()}, folder / TRAINED
        )
        for name in (WEIGHTS, ARRAYS):
            (folder / name).unlink(missing_ok=True)
        write_config(config, folder)
        mark_current_version(folder)
        (folder / PACKED).write_text(json.dumps({"encoders": encoders}), encoding="utf-8")
        _write(folder, output)


def unpack_for_training(model: str, folder: Path) -> None:
    """Unpack any archive. A packed one gets its adapters back, so that it can be packed again."""
    path = stored_path(model)
    if is_benepar(path):
        raise ArchiveError(f"{model} is benepar's, so it can be exported but not trained or packed")
    unpack(path, folder)
    if not is_packed(path):
        return
    weights = whole_weights(folder, merge_adapters=False)
    shutil.rmtree((folder / PLAN).parent, ignore_errors=True)
    config = read_config(folder)
    for key, options in word_encoders(config).items():
        adapted = [
            name
            for name in weights
            if name.startswith(encoder_prefix(key)) and name.endswith(".weight.up")
        ]
        for layer in (name.removesuffix(".weight.up") for name in adapted):
            options["adapter_rank"] = len(weights[f"{layer}.weight.down"])
            _restore_adapter(layer, weights)
    save_arrays(weights, folder)
    write_config(config, folder)


def _restore_adapter(layer: str, weights: dict[str, ndarray]) -> None:
    """Undo `_plain` for one linear layer."""
    weights[f"{layer}.lora_A.default.weight"] = weights.pop(f"{layer}.weight.down")
    weights[f"{layer}.lora_B.default.weight"] = weights.pop(f"{layer}.weight.up") / ADAPTER_GAIN
    for part in ("weight", "bias"):
        if f"{layer}.{part}" in weights:
            weights[f"{layer}.base_layer.{part}"] = weights.pop(f"{layer}.{part}")


def _add_graphs(folder: Path, member: Member) -> None:
    """Write a model's plan and outlines into its folder, so that its first use needs no torch.

    They are tried on a copy. If they cannot be made or fail, they are left out, with a warning.
    """
    if find_spec("onnxruntime") is None:  # as in a classic environment
        return
    try:
        planner = Planner(folder, member)
        if planner.obstacle:
            raise ArchiveError(f"{planner.obstacle} has no ONNX graph")
        planner.write_plan()
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as trial:
            left_out = shutil.ignore_patterns(WEIGHTS, ARRAYS)
            shutil.copytree(folder, trial, ignore=left_out, dirs_exist_ok=True)
            planner.build_and_check(Path(trial), "fp32")
    except ArchiveError as error:
        shutil.rmtree((folder / PLAN).parent, ignore_errors=True)
        logger.warning(
            "%s. The packed model will need torch, which the extra `train` has, "
            "and --include-package for any class of your own",
            error,
        )


def _plain(name: str, tensor: ndarray) -> tuple[str, ndarray]:
    """Return a weight under the name that a packed archive has for it, in the place of peft's.

    An adapter's two matrices become NAME.down and NAME.up, and the second takes in the gain.
    """
    adapter = _ADAPTER.fullmatch(name)
    if not adapter:
        return name.replace(".base_layer.", "."), tensor
    layer, matrix = adapter.groups()
    if matrix == "A":
        return f"{layer}.weight.down", tensor
    return f"{layer}.weight.up", ADAPTER_GAIN * tensor


def _lend(folder: Path, name: str, prefix: str, weights: dict[str, ndarray]) -> dict[str, Any]:
    """Take out of `weights` and of the tokenizer what the hub has, and return its description.

    Args:
        name: The pretrained encoder, as a folder or on the hub.
        prefix: What the names of its weights begin with in the model.
    """
    weights_file = encoder_part(name, HUB_WEIGHTS)
    tokenizer_file = encoder_part(name, HUB_TOKENIZER)
    if not (weights_file.is_file() and tokenizer_file.is_file()):
        raise ArchiveError(f"packing needs the {HUB_WEIGHTS} and {HUB_TOKENIZER} of {name}")
    theirs = read_tensors(weights_file)
    tables = piece_tables(tokenizer_file)
    names = {}
    for their_name, tensor in theirs.items():
        modern = their_name.replace(".gamma", ".weight").replace(".beta", ".bias")
        # A checkpoint with a head of its own has a prefix, such as `roberta.`, before each name.
        for ours in (prefix + modern, prefix + modern.partition(".")[2]):
            if ours not in weights or weights[ours].shape != tensor.shape:
                continue
            change = weights[ours] - tensor
            if change.any() and change.ndim != 2:  # a vector is small enough to keep whole
                continue
            if change.any():
                weights |= _as_change(ours, weights[ours], change)
            del weights[ours]
            names[ours] = their_name
    borrowed = {ours: theirs[their_name] for ours, their_name in names.items()}

    file = encoder_file(str(folder), name, "pieces.json")
    pieces = json.loads(file.read_bytes())
    for key, table in tables.items():
        own_table = pieces["tokenizer"]["model"].pop(key, None)
        if own_table != table:
            raise ArchiveError(f"the model's word pieces are not those in {tokenizer_file}")
    file.write_text(json.dumps(pieces), encoding="utf-8")
    # The hub's library keeps a file in a folder that is named for its revision.
    revision = None if Path(name).is_dir() else weights_file.parent.name
    return {
        "name": name,
        "revision": revision,
        "sha256": checksum(borrowed, tables),
        "tensors": names,
    }


def _as_change(name: str, matrix: ndarray, change: ndarray) -> dict[str, ndarray]:
    """Return the tensors that stand for a trained matrix: its rounded change, and any zeros."""
    is_zero = matrix == 0
    change = numpy.where(is_zero, 0, change)
    step = abs(change).max(axis=1, keepdims=True) / _MOST_STEPS
    step = step.clip(min=numpy.finfo(numpy.float16).tiny).astype(numpy.float16)
    tensors = {f"{name}.change": numpy.rint(change / step).astype(numpy.int8), f"{name}.step": step}
    return tensors | ({f"{name}.is_zero": is_zero} if is_zero.any() else {})


def _half(name: str, tensor: ndarray) -> ndarray:
    """Return a tensor of single precision in half precision, and any other as it is."""
    if tensor.dtype != numpy.float32:
        return tensor
    if abs(tensor).max(initial=0) > numpy.finfo(numpy.float16).max:
        raise ArchiveError(f"{name} is too large for half precision")
    return numpy.ascontiguousarray(tensor, numpy.float16)


def _drop_training_paths(config: dict[str, Any]) -> None:
    """Take the paths of its maker's files out of a config, since the archive is for sharing."""
    config |= {key: None for key in config if key.endswith("_data_path")}
    config["model"].pop("initializer", None)
    if "directory" in (config.get("vocabulary") or {}):
        config["vocabulary"]["directory"] = "vocabulary"


def _write(folder: Path, output: Path) -> None:
    """Write the packed archive. Its description comes first, so that it is known at once."""
    files = {
        file.relative_to(folder).as_posix(): file
        for file in sorted(folder.rglob("*"))
        if file.is_file() and not file.name.startswith(".") and file != folder / MANIFEST
    }
    write_members({PACKED: files[PACKED], **files}, output, for_sharing=True)
