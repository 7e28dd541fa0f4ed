"""Import a library when it is first needed. It may be one that only an extra installs."""

import os
from importlib import import_module
from typing import Any

from sapar_allen.errors import MissingLibraryError


def require(module: str, *, extra: str = "") -> Any:
    """Import and return a module, or raise a `MissingLibraryError` that says how to install it.

    Args:
        module: Its full name, such as `pyarrow.parquet`.
        extra: The extra of this package that installs it, if a plain install does not.
    """
    if module == "onnxruntime":  # its own builds send telemetry unless this is set first
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise MissingLibraryError(f"this needs {error.name}. {install_advice(extra)}") from None


def install_advice(extra: str) -> str:
    """Return the sentence that tells a user how to install an extra, or else the plain package."""
    target = f".[{extra}]" if extra else "."
    return f'In a clone of sapar_allen, run: pip install "{target}"'
