"""`allennlp train`, `predict` and `evaluate`, as subcommands that know our models."""

import logging
from collections.abc import Callable
from importlib import import_module
from typing import Any


def parse_args(stock: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """AllenNLP loads plugins only after it has chosen the subcommand, so ours register here."""
    logging.getLogger("allennlp.common.registrable").setLevel(logging.WARNING)  # it would say so
    for name in ("train", "predict", "evaluate"):
        import_module(f"{__name__}.{name}")
    return stock(*args, **kwargs)
