"""`allennlp train`, `predict` and `evaluate`, as subcommands that know our models."""

import logging
import sys
from collections.abc import Callable
from importlib import import_module
from typing import Any

from sapar_allen.process import claim_process


def parse_args(stock: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """Register our subcommands, and then parse the command line by AllenNLP's `stock`.

    AllenNLP loads plugins only after it has chosen the subcommand, so ours register here.
    """
    claim_process(sys.argv[0])
    logging.getLogger("allennlp.common.registrable").setLevel(logging.WARNING)  # it would say so
    for name in ("train", "predict", "evaluate"):
        import_module(f"{__name__}.{name}")
    return stock(*args, **kwargs)
