"""Which of AllenNLP's modules get which repair, and the loader that applies them."""

import builtins
import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any

from sapar_allen.compat import (
    annotations,
    distributed,
    extension_points,
    imports,
    registry,
    tokenizers,
    training,
)

# Modules whose own `import` statements fail or reach the network, and what stands in for the
# library. Only that module sees the stand-in, so no other code can mistake it for the real thing.
STAND_INS: dict[str, dict[str, imports.StandIn]] = {
    "allennlp.common.push_to_hf": {"huggingface_hub": imports.hub_with_removed_names},
    "allennlp.data.image_loader": {"torchvision": imports.optional},
    "allennlp.modules.vision.grid_embedder": {"torchvision": imports.optional},
    "allennlp.modules.vision.region_detector": {"torchvision": imports.optional},
    "allennlp.nn.checkpoint.fairscale_checkpoint_wrapper": {"fairscale": imports.optional},
    "allennlp.nn.parallel.fairscale_fsdp_accelerator": {"fairscale": imports.optional},
    "allennlp.training.optimizers": {"transformers": imports.transformers_with_adamw},
    "allennlp_models.rc.tools.narrativeqa": {
        "nltk": imports.nltk_without_download,
        "rouge": imports.optional_rouge,
    },
}


# Modules that load, and what to change in them once they have.
PATCHES: dict[str, list[Callable[[Any], None]]] = {
    "allennlp.commands.train": [distributed.test_on_every_worker],
    "allennlp.common.cached_transformers": [tokenizers.restore_old_interface],
    "allennlp.common.from_params": [annotations.read_unions, annotations.say_where_errors_arise],
    "allennlp.common.plugins": [registry.offer_our_training],
    "allennlp.common.registrable": [registry.offer_our_names],
    "allennlp.nn.util": [training.know_bfloat16],
    "allennlp.training.gradient_descent_trainer": [distributed.keep_workers_in_step],
    "allennlp.training.learning_rate_schedulers.pytorch_lr_schedulers": [training.drop_verbose],
}
for _name in extension_points.WRAPPERS:
    PATCHES.setdefault(_name, []).append(extension_points.open_up)


class _RepairingLoader(SourceFileLoader):
    """Loads one of AllenNLP's modules with its stand-ins, and then applies its patches."""

    def exec_module(self, module: ModuleType) -> None:
        """Run the module's code, with its repairs."""
        if self.name in STAND_INS:
            importer = imports.importer(STAND_INS[self.name])
            vars(module)["__builtins__"] = {**vars(builtins), "__import__": importer}
        super().exec_module(module)
        for patch in PATCHES.get(self.name, ()):
            patch(module)


def repaired_spec(name: str, path: Sequence[str] | None) -> ModuleSpec | None:
    """Return a spec that repairs the module, or None if it needs no repair."""
    if name not in STAND_INS and name not in PATCHES:
        return None
    spec = PathFinder.find_spec(name, path)
    if spec is not None and spec.origin is not None:
        spec.loader = _RepairingLoader(name, spec.origin)
    return spec


def repair_loaded_modules() -> None:
    """Patch what was imported before the hook, as when the package runs without being installed."""
    for name in PATCHES.keys() & sys.modules.keys():
        for patch in PATCHES[name]:
            patch(sys.modules[name])
