"""Spare CPU training the page faults of taking its memory from the system at every step."""

from typing import Any

from allennlp.training import TrainerCallback

from sapar_allen.compat.memory import keep_few_kernels, keep_freed_memory


@TrainerCallback.register("keep_freed_memory")
class KeepFreedMemory(TrainerCallback):
    """The settings last for the rest of the process."""

    def on_start(self, trainer: Any, is_primary: bool = True, **kwargs: Any) -> None:
        if trainer.cuda_device.type == "cpu":
            keep_few_kernels(64)  # enough for one step. More would only fragment the heap
            keep_freed_memory()
