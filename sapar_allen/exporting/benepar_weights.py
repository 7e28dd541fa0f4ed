"""benepar's tensors, under our names and in our layout."""

from typing import Any

import torch
from torch import Tensor

from sapar_allen.archive.configs import encoder_prefix

Weights = dict[str, Tensor]

_UNUSED = ("pooler.", "position_ids", "token_type_ids")
_HALVES = {"c": "content", "p": "position"}
_NAMES = {
    "pretrained_model": encoder_prefix("words"),
    "project_pretrained": "encoder.content",
    "add_timing.timing_table": "encoder.positions.weight",
    "add_timing.norm": "encoder.norm",
    "f_label.0": "span_scorer.hidden",
    "f_label.1": "span_scorer.norm",
    "f_label.3": "span_scorer.output",
    "f_tag": "tagger",
}
_IN_A_LAYER = {
    "norm_attn": "attention_norm",
    "norm_ff": "feedforward_norm",
    **{f"linear1.linear_{half}": f"feedforward.0.{name}" for half, name in _HALVES.items()},
    **{f"linear2.linear_{half}": f"feedforward.3.{name}" for half, name in _HALVES.items()},
}


def our_weights(theirs: Weights, sizes: dict[str, Any]) -> Weights:
    """Return benepar's weights under our names, with their features in our order.

    A fencepost takes two halves of the states there, and the even and odd features here.

    Args:
        sizes: benepar's `hparams`.
    """
    weights = {}
    for name, tensor in theirs.items():
        if any(part in name for part in _UNUSED):
            continue
        if name.startswith("encoder."):
            our_name, our_tensor = _in_a_layer(name, tensor)
            weights[our_name] = our_tensor
        else:
            weights[_renamed(name)] = tensor
    # Our feature k is their feature interleaved[k].
    interleaved = torch.arange(sizes["d_model"]).view(2, -1).T.flatten()
    if not sizes["use_encoder"]:  # after factored layers, they have the same even and odd ones
        weights["encoder.content.weight"] = weights["encoder.content.weight"][interleaved]
    if "tagger.0.weight" in weights:
        weights["tagger.0.weight"] = weights["tagger.0.weight"][:, interleaved]
    return weights


def _renamed(name: str, names: dict[str, str] = _NAMES) -> str:
    """Return a weight's name with our beginning for benepar's. An unknown one is a `KeyError`."""
    for theirs, ours in names.items():
        if name.startswith(theirs):
            return ours + name.removeprefix(theirs)
    raise KeyError(name)


def _in_a_layer(name: str, tensor: Tensor) -> tuple[str, Tensor]:
    """Return our name and layout for a weight of one of benepar's self-attention layers."""
    _, _, depth, part = name.split(".", 3)
    layer = f"encoder.layers.{depth}"
    if part.startswith("self_attn.w_qkv_"):
        # From (heads, inputs, 3, head / 2) to (3 * heads * head / 2, inputs)
        matrix = tensor.permute(2, 0, 3, 1).flatten(0, 2)
        return f"{layer}.attention.query_key_value.{_HALVES[part[-1]]}.weight", matrix
    if part.startswith("self_attn.w_o_"):
        # From (heads, head / 2, outputs) to (outputs, heads * head / 2)
        return f"{layer}.attention.output.{_HALVES[part[-1]]}.weight", tensor.flatten(0, 1).T
    return f"{layer}.{_renamed(part, _IN_A_LAYER)}", tensor
