"""Write api.md from the docstrings of the public names. A test checks that the page is current."""

import inspect
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import sapar_allen
from sapar_allen.inputs.options import OPTIONS

PAGE = Path(__file__).with_name("api.md")
INTRODUCTION = """\
# The Python interface

These are the names that `from sapar_allen import ...` gives. `sapar_allen.__version__` is the \
release. [Python and spaCy](../guides/python.md) shows them in use.

<!-- Written from the docstrings by `python docs/reference/write_api.py`. Edit those, not this. -->
"""
GROUPS = {
    "Parsing": ("Parser", "Options", "Result", "Results", "Constituent", "Sentence", "Source"),
    "Grammar": ("Clause", "Part", "Dependency", "Trace", "Chunk"),
    "Trees": ("read_trees", "Tree", "Bracket", "search", "Match", "frequencies", "measure", "draw"),
    "Scoring": ("score", "Report", "LabelScore", "TraceScore"),
    "Errors": ("SaparError", "InputError", "ParseError", "ArchiveError"),
}
# Our own modules call these. They are not for users, and may change.
INTERNAL = {
    "Result": ("refused", "of_saved", "sentence_tree", "drawing"),
    "Report": ("add", "add_aligned"),
    "Sentence": ("without_escapes",),
    "Source": ("message",),
    "Tree": ("from_parts", "from_spans", "spans"),
}


def page() -> str:
    """Return the whole page."""
    sections = [INTRODUCTION]
    for title, names in GROUPS.items():
        sections.append(f"## {title}\n")
        for name in names:
            sections += described(name, getattr(sapar_allen, name))
    return "\n".join(sections)


def described(name: str, thing: Any) -> Iterator[str]:
    """Yield the paragraphs on a function, or on a class and its members."""
    yield f"### `{name}`\n"
    if inspect.isfunction(thing):
        yield f"`{name}{arguments(thing)}`\n"
    yield markdown(thing)
    if name == "Options":
        yield "".join(f"- `{option.name}`: {option.about.help}.\n" for option in OPTIONS.values())
    for member_name, member in public_members(name, thing):
        call = arguments(member) if inspect.isroutine(member) and callable(member) else ""
        yield f"#### `{name}.{member_name}{call}`\n"
        yield markdown(member)


def public_members(name: str, thing: Any) -> Iterator[tuple[str, Any]]:
    """Yield a class's own methods and properties, in the order of its source."""
    for member_name, member in vars(thing).items() if inspect.isclass(thing) else ():
        if member_name.startswith("_") or member_name in INTERNAL.get(name, ()):
            continue
        if isinstance(member, classmethod):
            yield member_name, member.__func__
        elif isinstance(member, (property, cached_property)) or inspect.isfunction(member):
            yield member_name, member


def arguments(function: Any) -> str:
    """Return a function's arguments and their defaults, without types."""
    parameters = [
        parameter.replace(annotation=parameter.empty)
        for parameter in inspect.signature(function).parameters.values()
        if parameter.name not in ("self", "cls")
    ]
    return str(inspect.Signature(parameters))


def markdown(thing: Any) -> str:
    """Return a docstring as paragraphs, with its `Args` or `Attributes` as a list."""
    prose, *listed = re.split(r"\n\n(?:Args|Attributes):\n", inspect.cleandoc(thing.__doc__ or ""))
    paragraphs = [" ".join(paragraph.split()) + "\n" for paragraph in prose.split("\n\n")]
    for block in listed:
        entries = re.findall(r"^    (\w+): (.*(?:\n {8}.*)*)", block, re.MULTILINE)
        items = (f"- `{name}`: {' '.join(text.split())}\n" for name, text in entries)
        paragraphs.append("".join(items))
    return "\n".join(paragraphs)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
