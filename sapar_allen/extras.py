"""Import a library that only one of the package's extras installs."""

import os
from importlib import import_module
from pathlib import Path
from typing import Any

from sapar_allen.errors import MissingLibraryError

IS_LITE = Path(__file__).parent.name == "sapar_allen_lite"  # see lite/setup.py
_EXTRAS = ("chinese", "dask", "serve", *(("nltk", "plots") if IS_LITE else ()))


def require(module: str, *, extra: str) -> Any:
    if extra == "onnx":  # ONNX Runtime's own builds send telemetry unless this is set first
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        target = "./lite" if IS_LITE else "."
        if extra in _EXTRAS:
            target += f"[{extra}]"
        raise MissingLibraryError(
            f'this needs {error.name}. In a clone of sapar_allen, run: pip install "{target}"'
        ) from None
