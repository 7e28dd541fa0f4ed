"""Training in bfloat16. AllenNLP's `use_amp` gives float16, and is for GPUs alone."""

import logging
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import torch
from allennlp.training import GradientDescentTrainer, TrainerCallback

logger = logging.getLogger(__name__)


def multiplies_bfloat16() -> bool:
    """Say if the CPU multiplies faster in bfloat16 than in fp32."""
    known: dict[str, Any] = getattr(torch.cpu, "get_capabilities", dict)()
    # Intel's AVX-512 BF16 is slower than its fp32. Virtual machines often offer it and hide AMX.
    needed = "amx_bf16" if "Intel" in known.get("cpu_name", "") else "avx512_bf16"
    return known.get(needed, False)


@contextmanager
def in_bfloat16(device: str, *, enabled: bool = True) -> Iterator[None]:
    """Run the code within under autocast to bfloat16, on `cpu` or `cuda`.

    Autocast would give an LSTM to oneDNN even on a CPU where that has no bfloat16, and fail.
    """
    with ExitStack() as stack:
        if enabled and device == "cpu" and not torch.ops.mkldnn._is_mkldnn_bf16_supported():
            stack.enter_context(torch.backends.mkldnn.flags(enabled=False))
        stack.enter_context(torch.autocast(device, torch.bfloat16, enabled=enabled))
        yield


@TrainerCallback.register("bfloat16")
class Bfloat16(TrainerCallback):
    """Training batches multiply in bfloat16, on any device. Weights and validation stay fp32."""

    def on_start(
        self, trainer: GradientDescentTrainer, is_primary: bool = True, **kwargs: Any
    ) -> None:
        """Wrap the trainer's forward pass in autocast."""
        logger.info("Training batches run in bfloat16")
        in_fp32 = trainer.batch_outputs

        def batch_outputs(batch: dict[str, Any], for_training: bool) -> dict[str, Any]:
            with in_bfloat16(trainer.cuda_device.type, enabled=for_training):
                return in_fp32(batch, for_training)

        trainer.batch_outputs = batch_outputs


@TrainerCallback.register("cpu_bfloat16")
class CpuBfloat16(Bfloat16):
    """Like `bfloat16`, but only on a CPU that is faster for it."""

    def on_start(
        self, trainer: GradientDescentTrainer, is_primary: bool = True, **kwargs: Any
    ) -> None:
        """Switch to bfloat16 if the CPU gains by it, or else log why not."""
        if trainer.cuda_device.type != "cpu":
            return
        if not hasattr(torch.cpu, "get_capabilities"):
            logger.warning("`cpu_bfloat16` needs a newer torch to ask the CPU. Training is in fp32")
            return
        if not multiplies_bfloat16():
            logger.info("This CPU is no faster in bfloat16, so training is in fp32")
            return
        super().on_start(trainer, is_primary, **kwargs)
