"""Repairs to AllenNLP's losses and schedulers."""

from typing import Any

from sapar_allen.compat.imports import Overlay


def know_bfloat16(util: Any) -> None:
    """Its masked softmax and its losses refuse bfloat16, which has the range of fp32."""
    tiny_value, torch = util.tiny_value_of_dtype, util.torch
    util.tiny_value_of_dtype = lambda dtype: tiny_value(
        torch.float if dtype == torch.bfloat16 else dtype
    )


def drop_verbose(schedulers: Any) -> None:
    """`reduce_on_plateau` passes `verbose`, which torch 2.7 removed."""
    torch = schedulers.torch
    module = torch.optim.lr_scheduler

    def plateau(*, verbose: bool, **options: Any) -> Any:
        return module.ReduceLROnPlateau(**options)

    optim = Overlay(torch.optim, lr_scheduler=Overlay(module, ReduceLROnPlateau=plateau))
    schedulers.torch = Overlay(torch, optim=optim)
