"""A packed archive holds only what was trained. The rest of its encoder comes from the hub.

`sapar/packed.json` lists each encoder: its name, a checksum of what is taken from it, and which of
its tensors have which of the model's names. `sapar/trained.safetensors` has all the other weights,
in half precision. There, an adapter on the encoder's matrix NAME is the pair NAME.up and NAME.down.
A matrix that was trained itself is the hub's plus NAME.change, in whole multiples of NAME.step.
If there is a mask NAME.is_zero, as in a thinned encoder, those of its entries are exactly zero.
"""

import hashlib
import json
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy
from numpy import ndarray

from sapar_allen.archive.run_files import FOLDER, PACKED, encoder_file
from sapar_allen.archive.runtime import PLAN
from sapar_allen.archive.tensors import read_tensors, save_arrays
from sapar_allen.errors import ArchiveError
from sapar_allen.store.hub import encoder_part

TRAINED = f"{FOLDER}/trained.safetensors"
HUB_WEIGHTS, HUB_TOKENIZER = "model.safetensors", "tokenizer.json"
PIECE_TABLES = ("vocab", "merges")  # the bulk of a tokenizer


def checksum(tensors: Mapping[str, ndarray], tables: Mapping[str, Any]) -> str:
    """Return the SHA-256 of what a model takes from an encoder: tensors and piece tables."""
    digest = hashlib.sha256(json.dumps(tables, sort_keys=True).encode())
    for name in sorted(tensors):
        digest.update(numpy.ascontiguousarray(tensors[name], "<f4").data)
    return digest.hexdigest()


def piece_tables(tokenizer_file: Path) -> dict[str, Any]:
    """Return the vocabulary and any merges of a `tokenizer.json`, which packing leaves out."""
    try:
        model = json.loads(tokenizer_file.read_bytes())["model"]
    except (ValueError, KeyError) as error:
        raise ArchiveError(f"{tokenizer_file} is damaged: {error!r}") from None
    tables = {key: model[key] for key in PIECE_TABLES if key in model}
    if "merges" in tables:  # in the older spelling, which all versions of tokenizers read
        tables["merges"] = [
            merge if isinstance(merge, str) else " ".join(merge) for merge in tables["merges"]
        ]
    return tables


def complete(folder: Path) -> None:
    """Turn a packed archive's folder into an ordinary archive's."""
    save_arrays(whole_weights(folder), folder)
    shutil.rmtree((folder / PLAN).parent, ignore_errors=True)


def whole_weights(folder: Path, *, merge_adapters: bool = True) -> dict[str, ndarray]:
    """Return all of a packed model's weights, by name, and fetch its encoder if need be.

    The folder's packed files are used up.

    Args:
        merge_adapters: Whether to add each adapter to its matrix. Otherwise NAME.up and NAME.down
            stay.
    """
    try:
        weights = {name: _full(tensor) for name, tensor in read_tensors(folder / TRAINED).items()}
        for encoder in json.loads((folder / PACKED).read_bytes())["encoders"]:
            weights |= _borrowed(folder, encoder)
        for name in list(weights):
            if f"{name}.change" in weights:
                change = weights.pop(f"{name}.change") * weights.pop(f"{name}.step")
                weights[name] = weights[name] + change
            if f"{name}.is_zero" in weights:
                weights[name] = numpy.where(weights.pop(f"{name}.is_zero"), 0, weights[name])
            if merge_adapters and f"{name}.up" in weights:
                # In fp32 the last bit would vary with the threads, and int8 parsing magnifies that.
                change = weights.pop(f"{name}.up").astype(float) @ weights.pop(f"{name}.down")
                weights[name] = weights[name] + change.astype(numpy.float32)
    except (KeyError, TypeError, json.JSONDecodeError, FileNotFoundError) as error:
        raise ArchiveError(f"the packed model, or its encoder, is damaged: {error!r}") from None
    (folder / "vocabulary/.lock").touch()  # without it, AllenNLP cannot read a read-only cache
    (folder / TRAINED).unlink()
    (folder / PACKED).unlink()
    return weights


def _borrowed(folder: Path, encoder: Mapping[str, Any]) -> dict[str, ndarray]:
    """Return the encoder's own tensors under the model's names, and fill in its tokenizer."""
    try:
        tensors, tables = _checked_parts(encoder, afresh=False)
    except ArchiveError:
        if Path(encoder["name"]).is_dir():
            raise
        tensors, tables = _checked_parts(encoder, afresh=True)  # the hub's copy may be damaged
    file = encoder_file(str(folder), encoder["name"], "pieces.json")
    pieces = json.loads(file.read_bytes())
    pieces["tokenizer"]["model"] |= tables
    file.write_text(json.dumps(pieces), encoding="utf-8")
    return tensors


def _checked_parts(
    encoder: Mapping[str, Any], *, afresh: bool
) -> tuple[dict[str, ndarray], dict[str, Any]]:
    """Return the encoder's tensors and its tokenizer's tables, if they match their checksum."""
    name, revision = encoder["name"], encoder["revision"]
    tables = piece_tables(encoder_part(name, HUB_TOKENIZER, revision, afresh=afresh))
    theirs = read_tensors(encoder_part(name, HUB_WEIGHTS, revision, afresh=afresh))
    tensors = {
        ours: _full(theirs[their_name])
        for ours, their_name in encoder["tensors"].items()
        if their_name in theirs
    }
    if checksum(tensors, tables) != encoder["sha256"]:
        raise ArchiveError(f"{name} is not the encoder that this model was trained on")
    return tensors, tables


def _full(tensor: ndarray) -> ndarray:
    """Return a tensor of half precision in single precision, and any other as it is."""
    return tensor.astype(numpy.float32) if tensor.dtype == numpy.float16 else tensor
