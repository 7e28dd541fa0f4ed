"""A trained model's weights under a larger vocabulary, such that it parses as it did."""

from collections.abc import Mapping
from typing import Any

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.nn import Initializer, util
from torch import Tensor

from sapar_allen.patterns import lazy_re

# A new label starts just below the commonest one. So it never wins, yet it knows a phrase from
# a mere span, and learns much sooner than it would from zeros.
_LABELS = lazy_re(r"span_scorer\.output\.(weight|bias)")
# Just below the threshold of 0.
_FUNCTIONS = lazy_re(r"function_tagger\.output\.(weight|bias)")
# Against each other. The mean of the old scores, less a margin, is never the highest.
_RIVALS = lazy_re(r"(tagger\.3|.*projection_layer.*)\.(weight|bias)")
_SILENT = lazy_re(r".*\.(ngram_embeddings\.weight|log_delta)")
_WAS_UNKNOWN = lazy_re(r".*token_embedder_\w+(\._embedding\._module)?\.weight")
_MARGIN = 0.1  # a wider one would take longer to unlearn
_UNKNOWN_ROW = 1


@Initializer.register("grown")
class GrownInitializer(Initializer):
    """Like `pretrained`, but a parameter may have gained rows for new labels, tags and n-grams."""

    def __init__(self, weights_file_path: str) -> None:
        self._weights = util.read_state_dict(weights_file_path)

    def __call__(self, tensor: Tensor, parameter_name: str, **_: Any) -> None:
        """Copy a parameter's trained values, and fill new rows so that no parse changes."""
        name, old = parameter_name, self._weights[parameter_name]
        tensor.data[tuple(map(slice, old.shape))] = old
        if tensor.shape[:1] == old.shape[:1]:
            return
        new = tensor.data[len(old) :]
        margin = _MARGIN if name.endswith("bias") else 0.0
        if _LABELS.fullmatch(name):
            new[:] = old[0] - margin
        elif _FUNCTIONS.fullmatch(name) or _SILENT.fullmatch(name):
            new[:] = -margin
        elif _RIVALS.fullmatch(name):
            new[:] = old.mean(0) - margin
        elif _WAS_UNKNOWN.fullmatch(name):
            new[:] = old[_UNKNOWN_ROW]


def check_shapes(trained: Mapping[str, Tensor], changed: torch.nn.Module) -> None:
    """Raise an error unless a model has the very weights, by name and shape, that were trained.

    `changed` has the user's overrides, and the trained model's own vocabulary.
    """
    shapes = {name: tuple(tensor.shape) for name, tensor in changed.state_dict().items()}
    before = {name: tuple(tensor.shape) for name, tensor in trained.items()}
    for name in sorted(shapes.keys() | before.keys()):
        if shapes.get(name) != before.get(name):
            raise ConfigurationError(
                f"the overrides change the shape of {name} from {before.get(name, 'nothing')} to "
                f"{shapes.get(name, 'nothing')}. Fine-tuning keeps the model's parts and sizes"
            )
