"""Stand-ins for what AllenNLP imports outright, though parsing needs none of it."""

import builtins
from collections.abc import Callable
from types import ModuleType
from typing import Any

# Takes a library's name and a function that really imports it.
StandIn = Callable[[str, Callable[[], ModuleType]], Any]


def importer(stand_ins: dict[str, StandIn]) -> Callable[..., Any]:
    """Return an `__import__` that consults `stand_ins`, by top-level package."""

    def import_(name: str, *args: Any, **kwargs: Any) -> Any:
        def load() -> ModuleType:
            return builtins.__import__(name, *args, **kwargs)

        package = name.partition(".")[0]
        if package in stand_ins:
            return stand_ins[package](package, load)
        return load()

    return import_


class Overlay:
    """A module with some names replaced. The module itself is left as it is."""

    def __init__(self, module: Any, **names: Any) -> None:
        vars(self).update(names, _module=module)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._module, name)


def placeholder(reason: str) -> type:
    """Return something that can be named, dotted into and subclassed, but fails when called."""

    class Unavailable(type):
        def __getattr__(cls, name: str) -> type:
            if name.startswith("_"):
                raise AttributeError(name)
            return cls

        def __call__(cls, *args: Any, **kwargs: Any) -> Any:
            raise ImportError(f"This part of AllenNLP needs {reason}")

    return Unavailable("Unavailable", (), {})


def optional(package: str, load: Callable[[], ModuleType]) -> Any:
    """Import a library or, if that fails, return a placeholder that fails only when it is used."""
    try:
        return load()
    except (ImportError, RuntimeError) as error:
        # A torchvision that was built for another torch raises the latter.
        return placeholder(f"{package}, which could not be imported: {error}")


def optional_rouge(package: str, load: Callable[[], ModuleType]) -> Any:
    """Import `rouge` as `optional` does, but let a missing one's `Rouge` be built.

    allennlp-models builds a `Rouge` on import, so it is that object's use that must fail.
    """
    rouge = optional(package, load)
    if isinstance(rouge, ModuleType):
        return rouge
    return Overlay(rouge, Rouge=lambda **_: rouge)


def hub_with_removed_names(package: str, load: Callable[[], ModuleType]) -> Any:
    """Import huggingface_hub, with placeholders for the classes that its version 1.0 removed.

    Only `allennlp push-to-hf` uses those two.
    """
    hub = load()
    removed = [name for name in ("HfFolder", "Repository") if not hasattr(hub, name)]
    return Overlay(hub, **{name: placeholder(f"{package}<1.0, for {name}") for name in removed})


def transformers_with_adamw(package: str, load: Callable[[], ModuleType]) -> Any:
    """Import transformers, with our own `AdamW` if this version has removed it.

    It is the base class of the `huggingface_adamw` optimizer.
    """
    transformers = load()
    if hasattr(transformers, "AdamW"):
        return transformers
    from sapar_allen.compat.adamw import AdamW

    return Overlay(transformers, AdamW=AdamW)


def nltk_without_download(package: str, load: Callable[[], ModuleType]) -> Any:
    """Import NLTK, with a `download` that does nothing.

    allennlp-models downloads NLTK data on import. NLTK names that data if it is ever needed.
    """
    return Overlay(load(), download=lambda *_: False)
