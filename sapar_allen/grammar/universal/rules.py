"""The tables, as rules that can be tried. `tables/relations.txt` explains their notation."""

from collections.abc import Callable
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from sapar_allen.grammar.universal.units import Unit

Names = frozenset[str]
_TABLES = Path(__file__).with_name("tables")


@cache
def rows_of(table: str) -> list[list[str]]:
    """Return the columns of each line of a file in `tables/`, less comments and blank lines."""
    lines = (_TABLES / f"{table}.txt").read_text(encoding="utf-8").splitlines()
    return [line.split() for line in lines if line.strip() and not line.startswith("#")]


@cache
def named(text: str) -> Names:
    """Return the labels or words in `A|B|@class`."""
    found: set[str] = set()
    for name in text.split("|"):
        if name.startswith("@") and name != "@":
            found |= _classes()[name[1:]]
        else:
            found.add(name)
    return frozenset(found)


def fits(unit: Unit | None, labels: Names) -> bool:
    """Say if a unit is there and has one of some labels, such as `NP`, `NP-TMP`, `*-TMP` or `*`."""
    return unit is not None and not labels.isdisjoint(names_of(unit))


def names_of(unit: Unit) -> Names:
    """Return all the names by which a rule can mean a unit."""
    return _names(unit.label, *unit.functions)


@lru_cache(maxsize=2**12)
def _names(label: str, *functions: str) -> Names:
    tagged = (f"{first}-{tag}" for first in (label, "*") for tag in functions)
    return frozenset(["*", label, *tagged])


def is_finite(clause: Unit) -> bool:
    """Say if the first verb of a clause or a verb phrase has tense, or is a modal."""
    for child in clause.children:
        if child.label in named("@verb|TO"):
            return child.label in named("@finite")
    inner = clause.child("VP") or clause.child(*named("@clause"))
    return inner is not None and is_finite(inner)


def _beside(parent: Unit, child: Unit, step: int) -> Unit | None:
    """Return the sister just before a child if `step` is -1, or just after it if it is 1."""
    place = parent.children.index(child) + step
    return parent.children[place] if 0 <= place < len(parent.children) else None


def _is_clausal(unit: Unit | None) -> bool:
    """Say if a unit is a clause or a verb phrase, or is built around one."""
    return unit is not None and (unit.label in named("@clause|SBAR|VP") or _is_clausal(unit.head))


# Each takes the parent, the child, and the names after the `=`.
Test = Callable[[Unit, Unit, Names], bool]
_TESTS: dict[str, Test] = {
    "before": lambda parent, child, _: child.head_word.position < parent.head_word.position,
    "finite": lambda parent, child, _: is_finite(child),
    "clausal": lambda parent, child, _: _is_clausal(child),
    "word": lambda parent, child, names: child.head_word.word in names,
    "tag": lambda parent, child, names: child.head_word.label in names,
    "first": lambda parent, child, names: child.first_word.word in names,
    "has": lambda parent, child, names: any(fits(part, names) for part in child.children),
    "previous": lambda parent, child, names: fits(_beside(parent, child, -1), names),
    "next": lambda parent, child, names: fits(_beside(parent, child, 1), names),
    "sister": lambda parent, child, names: any(
        fits(sister, names) for sister in parent.children if sister is not child
    ),
    "head": lambda parent, child, names: fits(parent.head, names),
    "head-word": lambda parent, child, names: parent.head_word.word in names,
    "head-tag": lambda parent, child, names: parent.head_word.label in names,
    "head-clausal": lambda parent, child, _: _is_clausal(parent.head),
}


class Rule(NamedTuple):
    """One line of the table of heads or of relations.

    Attributes:
        line: Its number in the table.
        result: The relation or, for heads, whether the `first` or the `last` child that fits is
            taken.
        conditions: Each test, with the names after its `=` and the answer that it must give.
    """

    line: int
    result: str
    conditions: list[tuple[Test, Names, bool]]

    def holds(self, parent: Unit, child: Unit) -> bool:
        """Say if a child of `parent` meets all the rule's conditions."""
        for test, names, wanted in self.conditions:  # noqa: SIM110 (`all` takes twice as long)
            if test(parent, child, names) != wanted:
                return False
        return True


@lru_cache(maxsize=2**12)
def rules_for(table: str, parent: str, child: Names) -> list[Rule]:
    """Return a table's rules for a child with these names, in one kind of phrase, in order."""
    return [
        Rule(line, result, list(map(_condition, conditions)))
        for line, (result, parents, children, *conditions) in enumerate(rows_of(table))
        if not (named(parents).isdisjoint({"*", parent}) or named(children).isdisjoint(child))
    ]


def _condition(text: str) -> tuple[Test, Names, bool]:
    """Read a condition such as `!word=@be`, into the form of `Rule.conditions`."""
    name, _, names = text.removeprefix("!").partition("=")
    return _TESTS[name], named(names), not text.startswith("!")


@cache
def _classes() -> dict[str, set[str]]:
    """Return the members of each class in `tables/classes.txt`, by its name."""
    classes: dict[str, set[str]] = {}
    for name, *members in rows_of("classes"):
        classes.setdefault(name, set()).update(member.replace("_", " ") for member in members)
    return classes
