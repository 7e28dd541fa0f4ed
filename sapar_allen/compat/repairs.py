"""Which of AllenNLP's modules get which repair, and the loader that applies them."""

import builtins
import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any

from sapar_allen.compat import (
    annotations,
    archives,
    commands,
    distributed,
    imports,
    predict,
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


def _repair_train(module: Any) -> None:
    distributed.test_on_every_worker(module)
    training.check_and_narrate(module)
    training.shorten_mistakes(module)


def _repair_predict(module: Any) -> None:
    predict.read_any_line(module)
    commands.guard_predict(module)


def _repair_archival(module: Any) -> None:
    archives.check_before_unpacking(module)
    archives.write_whole(module)


def _repair_util(module: Any) -> None:
    archives.load_tensors_only(module)
    training.know_bfloat16(module)


# Modules that load, and what to change in them once they have.
PATCHES: dict[str, Callable[[Any], None]] = {
    "allennlp.commands.evaluate": commands.repair_evaluate,
    "allennlp.commands.predict": _repair_predict,
    "allennlp.common.logging": training.keep_the_console_short,
    "allennlp.commands.train": _repair_train,
    "allennlp.common.cached_transformers": tokenizers.restore_old_interface,
    "allennlp.common.from_params": annotations.read_unions,
    "allennlp.common.registrable": registry.offer_our_names,
    "allennlp.models.archival": _repair_archival,
    "allennlp.nn.util": _repair_util,
    "allennlp.training.gradient_descent_trainer": distributed.keep_workers_in_step,
    "allennlp.training.learning_rate_schedulers.pytorch_lr_schedulers": training.drop_verbose,
}


class _RepairingLoader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        if self.name in STAND_INS:
            importer = imports.importer(STAND_INS[self.name])
            vars(module)["__builtins__"] = {**vars(builtins), "__import__": importer}
        super().exec_module(module)
        if self.name in PATCHES:
            PATCHES[self.name](module)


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
    for name, patch in PATCHES.items():
        if name in sys.modules:
            patch(sys.modules[name])
