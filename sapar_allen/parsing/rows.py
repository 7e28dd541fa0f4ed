"""A result as flat rows, one for each phrase or clause, as a spreadsheet or a data frame wants."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import fields
from typing import Any

from sapar_allen.errors import InputError, ParseError
from sapar_allen.parsing.result import Result
from sapar_allen.grammar.clauses import Clause

Row = dict[str, Any]

_PLACE = ("text", "start_char", "end_char", "start", "end")
_OF_A_PHRASE = ("label", *_PLACE, "head_word", "probability")
_PARTS = ("subject", "verb", "object", "indirect_object", "predicate", "agent", "antecedent")
_OF_A_PART = {"": "text", "_start_char": "start_char", "_end_char": "end_char"}
_FACTS = [field.name for field in fields(Clause) if field.type is bool]
COLUMNS = {
    "phrases": (*_OF_A_PHRASE, "parent_label", "functions", "error"),
    "clauses": (
        *("kind", *_PLACE, *_PARTS, "complements", *_FACTS),
        *(f"{part}{suffix}" for part in _PARTS for suffix in _OF_A_PART if suffix),
        "error",
    ),
}


def rows_of(result: Result, table: str) -> list[Row]:
    """Each row starts with the input's own columns. A lost sentence gets a row with its error."""
    columns = input_columns(result.kept, COLUMNS[table]) | dict.fromkeys(COLUMNS[table])
    try:
        own = _phrase_rows(result) if table == "phrases" else map(_clause_row, result.clauses)
        return [columns | row for row in own]
    except (InputError, ParseError) as error:  # there is no parse, or the tree is not English
        problem = result.error or f"{result.where}: {error}".removeprefix(": ")
        return [] if result.is_blank else [columns | {"error": problem}]


def input_columns(kept: Mapping[str, Any], ours: Collection[str]) -> Row:
    return {free_name(key, kept, ours): value for key, value in kept.items() if key != "offsets"}


def free_name(name: str, names: Collection[str], ours: Collection[str]) -> str:
    """A column that has the name of one of ours gets `input_` before it."""
    free = name
    while free in ours or (free != name and free in names):
        free = f"input_{free}"
    return free


def _phrase_rows(result: Result) -> Iterator[Row]:
    for phrase in result.constituents:
        parent = result.parent(phrase)
        row = {name: getattr(phrase, name) for name in _OF_A_PHRASE}
        functions = " ".join(phrase.functions or ()) or None
        yield row | {"parent_label": parent and parent.label, "functions": functions}


def _clause_row(clause: Clause) -> Row:
    row = {name: getattr(clause, name) for name in ("kind", *_PLACE, *_FACTS)}
    row["complements"] = " | ".join(part.text for part in clause.complements) or None
    for name in _PARTS:
        part = getattr(clause, name)
        row |= {name + suffix: part and getattr(part, key) for suffix, key in _OF_A_PART.items()}
    return row
