"""Repairs to AllenNLP's trainer and schedulers."""

from typing import Any

from sapar_allen.compat.imports import Overlay


def drop_verbose(schedulers: Any) -> None:
    """`reduce_on_plateau` passes `verbose`, which torch 2.7 removed."""
    torch = schedulers.torch
    module = torch.optim.lr_scheduler

    def plateau(*, verbose: bool, **options: Any) -> Any:
        return module.ReduceLROnPlateau(**options)

    optim = Overlay(torch.optim, lr_scheduler=Overlay(module, ReduceLROnPlateau=plateau))
    schedulers.torch = Overlay(torch, optim=optim)
