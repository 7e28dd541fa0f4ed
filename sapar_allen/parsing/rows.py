"""A result as flat rows, one for each phrase, clause, chunk or word, as a table wants them."""

from collections.abc import Iterable, Iterator
from dataclasses import fields

from sapar_allen.editing.chunks import Limit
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
    "phrases": {
        **_OF_A_PHRASE,
        "parent_label": str,
        "functions": str,
        "head_lemma": str,
        "error": str,
    },
    "clauses": {
        "kind": str,
        **_PLACE,
        **dict.fromkeys((*_PARTS, "complements"), str),
        **dict.fromkeys(_FACTS, bool),
        **{f"{part}{suffix}": int for part in _PARTS for suffix in _OF_A_PART if suffix},
        "verb_lemma": str,
        "own_text": str,
        "error": str,
    },
    "chunks": {**_PLACE, "error": str},
    "words": {
        **_PLACE,
        "tag": str,
        **dict.fromkeys(("lemma", "upos", "features", "relation"), str),
        "head": int,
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


def rows_of(result: Result, table: str, limit: Limit | None = None) -> list[Row]:
    """Return a result's rows in one of the tables of `COLUMNS`. `limit` is that of a chunk.

    Each row starts with the input's own columns. A lost sentence gets one row, with its error.
    """
    source = result.sentence.source
    theirs = users_columns(result.extras | source_keys(source), COLUMNS[table])
    columns = theirs | dict.fromkeys(COLUMNS[table])
    try:
        return [columns | row for row in _own_rows(result, table, limit or Limit())]
    except (InputError, ParseError) as error:  # there is no parse, or the tree is not English
        if result.is_blank:
            return []
        return [columns | {"error": result.error or source.message(str(error))}]


def _own_rows(result: Result, table: str, limit: Limit) -> Iterable[Row]:
    if table == "clauses":
        return (_clause_row(clause, result.lemmas) for clause in result.clauses)
    if table == "chunks":
        chunks = (
            result.chunks(words=limit.size) if limit.counts_words else result.chunks(limit.size)
        )
        return (chunk._asdict() for chunk in chunks)
    return _word_rows(result) if table == "words" else _phrase_rows(result)


def _lemmas_if_english(result: Result) -> list[str] | None:
    try:
        return result.lemmas
    except InputError:
        return None


def _word_rows(result: Result) -> Iterator[Row]:
    """Yield a row for each word. Only an English one has a lemma, features and a dependency."""
    lemmas = _lemmas_if_english(result)
    for position, (word, tag) in enumerate(zip(result.tokens, result.pos_tags, strict=True)):
        start_char, end_char = result.offsets[position]
        row = dict(zip(_PLACE, (word, start_char, end_char, position, position + 1), strict=True))
        if lemmas:
            row |= result.universal_dependencies[position]._asdict()
            row |= {"lemma": lemmas[position], "features": result.features[position]}
        yield row | {"tag": tag}


def _phrase_rows(result: Result) -> Iterator[Row]:
    lemmas = _lemmas_if_english(result)
    for phrase in result.constituents:
        parent = result.parent(phrase)
        row = {name: getattr(phrase, name) for name in _OF_A_PHRASE}
        functions = " ".join(phrase.functions or ()) or None
        row["head_lemma"] = lemmas[phrase.head] if lemmas and phrase.head is not None else None
        yield row | {"parent_label": parent and parent.label, "functions": functions}


def _clause_row(clause: Clause, lemmas: list[str]) -> Row:
    row = {name: getattr(clause, name) for name in ("kind", *_PLACE, *_FACTS, "own_text")}
    row["verb_lemma"] = lemmas[clause.verb.head]
    row["complements"] = " | ".join(part.text for part in clause.complements) or None
    for name in _PARTS:
        part = getattr(clause, name)
        row |= {name + suffix: part and getattr(part, key) for suffix, key in _OF_A_PART.items()}
    return row
