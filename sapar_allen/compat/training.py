"""Repairs to AllenNLP's losses and schedulers."""

from typing import Any

from sapar_allen.compat.imports import Overlay


def know_bfloat16(util: Any) -> None:
    """Make AllenNLP's masked softmax and losses take bfloat16, which they would refuse.

    It has the range of fp32, and so is given the same tiny value.
    """
    tiny_value = util.tiny_value_of_dtype
    torch = util.torch
    util.tiny_value_of_dtype = lambda dtype: tiny_value(
        torch.float if dtype == torch.bfloat16 else dtype
    )


def drop_verbose(schedulers: Any) -> None:
    """Keep the scheduler `reduce_on_plateau` from passing `verbose`, which torch 2.7 removed."""
    torch = schedulers.torch
    module = torch.optim.lr_scheduler

    def plateau(*, verbose: bool, **options: Any) -> Any:
        return module.ReduceLROnPlateau(**options)

    optim = Overlay(torch.optim, lr_scheduler=Overlay(module, ReduceLROnPlateau=plateau))
    schedulers.torch = Overlay(torch, optim=optim)
