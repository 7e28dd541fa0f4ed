"""Import a library that only one of the package's extras installs."""

from importlib import import_module
from typing import Any


class MissingExtraError(ImportError):
    """Says which extra to install."""


def require(module: str, *, extra: str) -> Any:
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f'this needs {error.name}. In a clone of sapar_allen, run: pip install ".[{extra}]"'
        ) from None
