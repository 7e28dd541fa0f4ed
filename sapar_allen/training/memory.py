"""Spare CPU training the page faults of taking its memory from the system at every step."""

from typing import Any

from allennlp.training import GradientDescentTrainer, TrainerCallback

from sapar_allen.process import tune_for_training


@TrainerCallback.register("keep_freed_memory")
class KeepFreedMemory(TrainerCallback):
    """Has a run on a CPU keep the memory that it frees, for its next step.

    The settings last as long as the process, so only `allennlp` and `sapar` get them.
    """

    def on_start(
        self, trainer: GradientDescentTrainer, is_primary: bool = True, **kwargs: Any
    ) -> None:
        """Tune the allocator, if training is on a CPU."""
        if trainer.cuda_device.type == "cpu":
            tune_for_training()
