"""Import a library that only one of the package's extras installs."""

import os
from importlib import import_module
from typing import Any

from sapar_allen.errors import MissingLibraryError


def require(module: str, *, extra: str) -> Any:
    if extra == "onnx":  # ONNX Runtime's own builds send telemetry unless this is set first
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise MissingLibraryError(
            f'this needs {error.name}. In a clone of sapar_allen, run: pip install ".[{extra}]"'
        ) from None
