"""Import a library when it is first needed. It may be one that only an extra installs."""

import os
from importlib import import_module
from typing import Any

from sapar_allen.errors import MissingLibraryError


def require(module: str, *, extra: str = "") -> Any:
    if module == "onnxruntime":  # its own builds send telemetry unless this is set first
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise MissingLibraryError(f"this needs {error.name}. {install_advice(extra)}") from None


def install_advice(extra: str) -> str:
    target = f".[{extra}]" if extra else "."
    return f'In a clone of sapar_allen, run: pip install "{target}"'
