"""A tree and its sentence, from the record that `sapar parse` wrote."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from sapar_allen.errors import InputError
from sapar_allen.inputs.items import NO_WORDS, Refusal, SentenceTree
from sapar_allen.inputs.records import ANSWER_KEYS, BLANK_LINE
from sapar_allen.text.sentence import NO_SOURCE, Offsets, Sentence, Source
from sapar_allen.trees.cleaning import clean
from sapar_allen.trees.empty import has_empty_elements
from sapar_allen.trees.functions import bare_label, functions_of
from sapar_allen.trees.syntax import Typed, parse_trees
from sapar_allen.trees.tree import Tree

_WIDEST_GAP = 10_000  # characters between two words
_NOT_PARSED = "this record has no `trees`. To parse its text, give a model"
_WRONG_OFFSETS = "its `offsets` do not fit its `tokens`"
_NO_COLUMNS = (*ANSWER_KEYS, "file", "row", "sentence_number", "offsets")


def saved_tree(record: Mapping[str, Any], place: Source = NO_SOURCE) -> SentenceTree | Refusal:
    """Return a saved record's tree, or the refusal of one that had no parse or is damaged.

    `place` is where the record itself stands.
    """
    source = replace(
        place,
        input_path=str(record["file"]) if "file" in record else None,
        columns={key: value for key, value in record.items() if key not in _NO_COLUMNS},
        row=record.get("row"),
        sentence_number=record.get("sentence_number"),
    )
    if "trees" not in record:
        return _without_parse(record.get("error"), source)
    try:
        (tree,) = parse_trees(record["trees"])
        traced = tree if has_empty_elements(tree) or "traces" in record else None
        if traced:
            tree = clean(traced, function_tags=True)
        return SentenceTree(
            tree, _sentence(record, tree, source), True, _notes(record, tree), traced
        )
    except (InputError, ValueError, TypeError, LookupError, AttributeError) as damage:
        return Refusal.at(source, f"this is not a record as `sapar parse` writes them ({damage})")


def _without_parse(error: object, source: Source) -> Refusal:
    """Return the refusal that a record stands for. Its `error` is all that it keeps of that."""
    if not isinstance(error, str):
        return Refusal.at(source, _NOT_PARSED)
    source = replace(source, number=None)  # the error names the sentence's own place
    if error.endswith((NO_WORDS, BLANK_LINE)):
        return Refusal.blank(source, error)
    return Refusal.at(source, error)


def _notes(record: Mapping[str, Any], tree: Tree) -> list[dict[str, Any]]:
    """Return each phrase below the root, with its probability and function tags if it has them."""
    phrases, brackets = record.get("constituents") or [{}], tree.brackets[1:]
    notes: list[dict[str, Any]] = [
        bracket._replace(label=bare_label(bracket.label))._asdict() for bracket in brackets
    ]
    if "probability" in phrases[0]:
        for note, phrase in zip(notes, phrases, strict=True):
            note["probability"] = float(phrase["probability"])
    functions = [functions_of(bracket.label) for bracket in brackets]
    if any(functions) or "functions" in phrases[0]:
        for note, own in zip(notes, functions, strict=True):
            note["functions"] = list(own)
    return notes


def _sentence(record: Mapping[str, Any], tree: Tree, source: Source) -> Sentence:
    words = tuple(record.get("tokens", tree.words))
    if len(words) != len(tree.words) or not all(isinstance(word, str) for word in words):
        raise InputError("its `tokens` are not its tree's words")
    text, offsets = record.get("sentence_text"), record.get("offsets")
    if offsets is not None:
        offsets = [(start, end) for start, end in offsets]
        if len(offsets) != len(words):
            raise InputError(_WRONG_OFFSETS)
        if text is None:
            text = _text_from_offsets(words, offsets)
    if text is None:
        return Sentence(words, source=source)
    return Sentence(words, text, Typed(text, words).starts(), offsets, source)


def _text_from_offsets(words: Sequence[str], offsets: Offsets) -> str:
    """Return the words with as many spaces between them as the offsets leave room for."""
    spaced, position = [], offsets[0][0]
    for word, (start, end) in zip(words, offsets, strict=True):
        if not 0 <= start - position <= _WIDEST_GAP or end - start != len(word):
            raise InputError(_WRONG_OFFSETS)
        spaced.append(" " * (start - position) + word)
        position = end
    return "".join(spaced)
