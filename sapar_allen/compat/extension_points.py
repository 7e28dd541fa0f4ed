"""Functions of AllenNLP that we must extend, but for which nothing can be registered.

Each is handed to a function of ours, which takes the stock one first and then its arguments.
Ours leave other people's models and runs to the stock one.
"""

from collections.abc import Callable
from functools import wraps
from importlib import import_module
from types import ModuleType
from typing import Any

# AllenNLP's module, then its function, then our module that has a function of the same name.
WRAPPERS = {
    "allennlp.commands": {"parse_args": "integrations.commands"},
    "allennlp.commands.train": {"train_model": "training.loop"},
    "allennlp.common.logging": {"prepare_global_logging": "training.console"},
    "allennlp.common.params": {"evaluate_file": "training.shipped_configs"},
    "allennlp.models.archival": dict.fromkeys(
        ("archive_model", "extracted_archive", "load_archive"), "store.allennlp_io"
    ),
    "allennlp.nn.util": {"read_state_dict": "store.allennlp_io"},
}


def open_up(module: ModuleType) -> None:
    """Replace each function that `WRAPPERS` lists for one of AllenNLP's modules with ours."""
    for name, ours in WRAPPERS[module.__name__].items():
        setattr(module, name, _wrapped(getattr(module, name), f"sapar_allen.{ours}"))


def _wrapped(stock: Callable[..., Any], ours: str) -> Callable[..., Any]:
    """Return a function that calls the stock one's namesake in the module `ours`.

    That module is imported only at the first call.
    """

    @wraps(stock)
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        return getattr(import_module(ours), stock.__name__)(stock, *args, **kwargs)

    return wrapper
