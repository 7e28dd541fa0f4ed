"""A result as flat rows, one for each phrase or clause, as a spreadsheet or a data frame wants."""

from collections.abc import Iterable, Iterator
from dataclasses import fields

from sapar_allen.errors import InputError, ParseError
from sapar_allen.files.tables import Row
from sapar_allen.grammar.clauses import Clause
from sapar_allen.inputs.headers import users_columns
from sapar_allen.inputs.records import source_keys
from sapar_allen.parsing.result import Result

_PLACE = {"text": str, "start_char": int, "end_char": int, "start": int, "end": int}
_OF_A_PHRASE = {"label": str, **_PLACE, "head_word": str, "probability": float}
_PARTS = ("subject", "verb", "object", "indirect_object", "predicate", "agent", "antecedent")
_OF_A_PART = {"": "text", "_start_char": "start_char", "_end_char": "end_char"}
_FACTS = [field.name for field in fields(Clause) if field.type is bool]
_TYPES: dict[str, dict[str, type]] = {
    "phrases": {**_OF_A_PHRASE, "parent_label": str, "functions": str, "error": str},
    "clauses": {
        "kind": str,
        **_PLACE,
        **dict.fromkeys((*_PARTS, "complements"), str),
        **dict.fromkeys(_FACTS, bool),
        **{f"{part}{suffix}": int for part in _PARTS for suffix in _OF_A_PART if suffix},
        "error": str,
    },
}
COLUMNS = {table: tuple(types) for table, types in _TYPES.items()}


class Rows(list[Row]):
    """The rows that `Parser.table` gives, as a list of dictionaries that all have the same keys.

    Attributes:
        schema: Each column's Python type, by its name. Any cell can also be None. The type of `id`
            is given as None, since it is that of your own keys.
    """

    def __init__(self, results: Iterable[Result], table: str) -> None:
        self.schema: dict[str, type | None] = {"id": None, "sentence_number": int, **_TYPES[table]}
        rows = (row for result in results for row in rows_of(result, table))
        super().__init__({name: row.get(name) for name in self.schema} for row in rows)


def rows_of(result: Result, table: str) -> list[Row]:
    """Return a result's rows in the table `phrases` or `clauses`.

    Each row starts with the input's own columns. A lost sentence gets one row, with its error.
    """
    source = result.sentence.source
    theirs = users_columns(result.extras | source_keys(source), COLUMNS[table])
    columns = theirs | dict.fromkeys(COLUMNS[table])
    try:
        own = _phrase_rows(result) if table == "phrases" else map(_clause_row, result.clauses)
        return [columns | row for row in own]
    except (InputError, ParseError) as error:  # there is no parse, or the tree is not English
        if result.is_blank:
            return []
        return [columns | {"error": result.error or source.message(str(error))}]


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
