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


def ask_for_a_last_word(train: Any) -> None:
    """A model of ours remarks on its finished run, whatever callbacks the config has."""
    stock_finish = train.TrainModel.finish

    def finish(loop: Any, metrics: dict[str, Any]) -> None:
        stock_finish(loop, metrics)
        if hasattr(loop.model, "remark_on_run"):
            loop.model.remark_on_run(metrics)

    train.TrainModel.finish = finish
