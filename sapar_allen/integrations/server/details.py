"""What the server says of its model: what it can be asked, and which labels the page offers."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any, cast

from sapar_allen.errors import InputError
from sapar_allen.inputs.options import OPTIONS, Options
from sapar_allen.integrations.server.schema import Limits
from sapar_allen.parsing.engine import Engine
from sapar_allen.text.language import language_name
from sapar_allen.trees.labels import meaning_of, meanings

_EXTRAS = ("confidence", "readings", "function_tags", "traces")
# A tag that gives a scheme away, with the kinds of that scheme's phrases and tags in the tables.
_SCHEMES = {
    "VBD": (("phrase", "further_phrase"), ("tag", "further_tag")),
    "VV": (("chinese",), ("chinese_tag",)),
    "NOUN": ((), ("universal_tag",)),
}


def details_of(engine: Engine, model: str, limits: Limits) -> dict[str, Any]:
    """Return the model's name, language, abilities, labels and tags, and the server's limits."""
    abilities = engine.backend.abilities
    labels = {label for chain in abilities.chains or () for label in chain}
    return {
        "model": model,
        "language": language_name(code) if (code := engine.request.language) else None,
        "limits": limits._asdict() | {"max_words": engine.max_words},
        "confidence": abilities.gives_probabilities,
        "function_tags": abilities.gives_functions,
        "extras": [name for name in _EXTRAS if _can_give(engine, name)],
        "labels": {label: meaning_of(label) for label in sorted(labels)},
        "tags": {tag: meaning_of(tag) for tag in sorted(abilities.tags)},
    }


def vocabulary_of(engine: Engine) -> dict[str, Any]:
    """Return what the page needs to offer and explain labels.

    `chains` are the stacks of labels that the model can be required to give. `further` has the
    labels and tags of the model's scheme, of which it may have learned only some.
    """
    abilities = engine.backend.abilities
    phrase_kinds, tag_kinds = next(
        (kinds for tag, kinds in _SCHEMES.items() if tag in abilities.tags), ((), ())
    )
    own_kinds = ("further_phrase", "further_tag", "universal_tag", "gap")
    return {
        "chains": [" ".join(chain) for chain in abilities.chains or () if chain],
        "further": {"labels": list(_of_kinds(phrase_kinds)), "tags": list(_of_kinds(tag_kinds))},
        "meanings": _of_kinds(own_kinds) | meanings(),
        "roles": _of_kinds(["role"]),
    }


def _can_give(engine: Engine, name: str) -> bool:
    """Say if there is an option of this name, and the model can answer it."""
    if name not in OPTIONS:
        return False
    try:
        engine.check_options(cast(Options, {name: True}))
    except InputError:
        return False
    return True


def _of_kinds(kinds: Iterable[str]) -> dict[str, str]:
    """Return the meaning of each label of these kinds, in the package's table and the page's."""
    found: dict[str, str] = {}
    for kind in kinds:
        found |= meanings(kind)
        found |= {label: words for own, label, words in _glossary() if own == kind}
    return found


@cache
def _glossary() -> list[list[str]]:
    """Return the kind, the label and the meaning on each line of `glossary.txt`."""
    lines = Path(__file__).with_name("glossary.txt").read_text("utf-8").splitlines()[1:]
    return [line.split(" ", 2) for line in lines]
