"""Regular expressions that are compiled when they are first used.

The package has two hundred, of which a plain parse needs a dozen. Compiling them all as their
modules are imported would add a tenth to the time that a first sentence takes.
"""

import re
from functools import cached_property
from importlib import import_module
from typing import Any, cast


def lazy_re(source: str, flags: int = 0) -> re.Pattern[str]:
    """Return what stands in for `re.compile(source, flags)`."""
    return cast(re.Pattern[str], LazyPattern("re", source, flags))


def lazy_regex(source: str, flags: int = 0) -> re.Pattern[str]:
    """Return what stands in for `regex.compile(source, flags)`, which knows Unicode's classes."""
    return cast(re.Pattern[str], LazyPattern("regex", source, flags))


class LazyPattern:
    """Has the methods of a pattern, which `library` compiles when one of them is first called."""

    def __init__(self, library: str, source: str, flags: int) -> None:
        self.pattern = source
        self._library = library
        self._flags = flags

    @cached_property
    def compiled(self) -> Any:
        """The library's own pattern."""
        return import_module(self._library).compile(self.pattern, self._flags)

    def __getattr__(self, name: str) -> Any:
        """Take a method from the compiled pattern, and keep it, so that later calls go straight."""
        if name.startswith("_"):  # `pickle` and `copy` ask for such names before `__init__`
            raise AttributeError(name)
        setattr(self, name, method := getattr(self.compiled, name))
        return method
