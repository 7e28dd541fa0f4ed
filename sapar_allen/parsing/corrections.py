"""From a record's `require` and `forbid`, and a sentence's own brackets, to constraints."""

import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import accumulate
from typing import Any

from sapar_allen.errors import InputError
from sapar_allen.inputs.options import Options, is_whole
from sapar_allen.parsing.result import Constituent
from sapar_allen.patterns import lazy_re
from sapar_allen.text.chinese import COMMON_HAN
from sapar_allen.text.sentence import Sentence
from sapar_allen.trees.constraints import ANY, Constraints
from sapar_allen.trees.escapes import FALSE_APOSTROPHES, plain_text
from sapar_allen.trees.labels import meanings
from sapar_allen.trees.tree import Bracket

_EXAMPLE = '{"text": "the man", "label": "NP"}'
_OWN_KEYS = ("text", "start", "end", "label", "alone", "occurrence")
_BRACKET = lazy_re(r"\[(?:([A-Z]+)(?:-[A-Z\d]+)* +)?|\]")


def without_brackets(sentence: str) -> tuple[str, list[dict[str, Any]]]:
    """Take out each `[NP ...]`, and return them as items of `require`. `[sic]` stays text."""
    labels = meanings("phrase", "chinese") if COMMON_HAN.search(sentence) else meanings("phrase")
    text, position = "", 0
    items, opened = [], list[tuple[str | None, int]]()
    for mark in _BRACKET.finditer(sentence):
        text, position = text + sentence[position : mark.start()], mark.end()
        if mark[0] != "]":
            opened.append((mark[1] if mark[1] in labels else None, len(text)))
        label, start = opened[-1] if opened else (None, 0)
        if label is None:
            text += mark[0]
        elif mark[0] == "]":
            items.append({"label": label, "start_char": start, "end_char": len(text)})
        if mark[0] == "]" and opened:
            opened.pop()
    if unclosed := [label for label, _ in opened if label]:
        raise InputError(f"the bracket [{unclosed[0]} is never closed")
    named = (mark[1] for mark in _BRACKET.finditer(sentence) if mark[1] and mark[1] not in labels)
    if items and (unknown := next(named, None)):
        raise InputError(f"[{unknown} is no phrase's label. These are: {' '.join(labels)}")
    return text + sentence[position:], items


def with_own_brackets(sentence: Sentence, options: Options) -> tuple[Sentence, Options]:
    """Move the brackets that are typed in a sentence, such as `[NP the man]`, to `require`."""
    if "[" not in sentence.full_text:
        return sentence, options
    text, items = without_brackets(sentence.full_text)
    required = options.get("require", [])
    if isinstance(required, (list, tuple)):  # anything else is refused later
        options = options | {"require": [*required, *items]}
    return replace(sentence, text=text), options


def constraints_of(options: Options, sentence: Sentence) -> Constraints | None:
    """Return what `require` and `forbid` say of a sentence's tree, or None if they say nothing."""
    require = _items(options.get("require", []), "require", sentence)
    forbid = _items(options.get("forbid", []), "forbid", sentence)
    if not (require or forbid):
        return None
    alone = [(bracket.start, bracket.end) for bracket, is_alone in require if is_alone]
    return Constraints.of_brackets(dict(require), dict(forbid), alone)


def _items(items: Any, key: str, sentence: Sentence) -> list[tuple[Bracket, bool]]:
    """Return the brackets of a `require` or `forbid`, each with whether it must stand alone."""
    if not isinstance(items, (list, tuple)):
        raise InputError(f"`{key}` must be a list, such as [{_EXAMPLE}]")
    return [
        _item(item, f"`{key}`, item {number}", sentence)
        for number, item in enumerate(items, start=1)
    ]


def _item(item: Any, where: str, sentence: Sentence) -> tuple[Bracket, bool]:
    """Return the bracket, and whether it must stand alone. A result's constituent is an item."""
    item = item._asdict() if hasattr(item, "_asdict") else item
    item = {"text": item} if isinstance(item, str) else item
    if not isinstance(item, Mapping):
        raise InputError(f"{where} must be an object, such as {_EXAMPLE}")
    if unknown := item.keys() - {*_OWN_KEYS, *Constituent._fields}:
        raise InputError(f"{where}: its keys are {', '.join(_OWN_KEYS)}, not {unknown.pop()!r}")
    label, is_alone = item.get("label"), item.get("alone", False)
    if not isinstance(label, str | None) or not isinstance(is_alone, bool):
        raise InputError(f"{where}: `label` must be a string, and `alone` true or false")
    return Bracket(ANY if label is None else label, *_bounds(item, where, sentence)), is_alone


def _bounds(item: Mapping[str, Any], where: str, sentence: Sentence) -> tuple[int, int]:
    """Return the words that an item covers, which it gives by number, by text or by characters."""
    if item.keys().isdisjoint(("start", "end")):
        if isinstance(item.get("text"), str):
            return _of_text(item["text"], item.get("occurrence"), where, sentence)
        if is_whole(item.get("start_char")) and is_whole(item.get("end_char")):
            return _of_characters(item["start_char"], item["end_char"], sentence)
    start, end, length = item.get("start", -1), item.get("end", -1), len(sentence.words)
    if not (is_whole(start) and is_whole(end) and 0 <= start < end <= length):
        raise InputError(
            f"{where}: give `text`, or `start` and `end`. These must be whole numbers, with 0 <= "
            f"start < end <= {length}. They count words, and `end` is the word after the phrase"
        )
    return int(start), int(end)


def _of_text(text: str, occurrence: Any, where: str, sentence: Sentence) -> tuple[int, int]:
    """Return the words that spell a text. Spaces and the shapes of quotes do not matter."""
    forms = list(map(_unspaced, sentence.words))
    fences = {place: k for k, place in enumerate(accumulate(map(len, forms), initial=0))}
    whole, wanted = "".join(forms), _unspaced(text)
    found = [
        (start, fences[place + len(wanted)])
        for place, start in fences.items()
        if wanted and whole.startswith(wanted, place) and place + len(wanted) in fences
    ]
    if not found:
        raise InputError(f"{where}: {text[:60]!r} is no run of the sentence's whole words")
    if occurrence is None and len(found) == 1:
        return found[0]
    if not (is_whole(occurrence) and 1 <= occurrence <= len(found)):
        raise InputError(
            f"{where}: {text[:60]!r} stands {len(found)} times in the sentence. "
            "Say which with `occurrence`, from 1"
        )
    return found[occurrence - 1]


def _unspaced(text: str) -> str:
    """Return a text without spaces, and with one spelling of each quote."""
    letters = re.sub(f"[{FALSE_APOSTROPHES}]", "'", "".join(plain_text(text).split()))
    return letters if letters.isascii() else "".join(map(plain_text, letters))


def _of_characters(start: int, end: int, sentence: Sentence) -> tuple[int, int]:
    """Return the words between two characters of the text, which must not cut a word."""
    places = enumerate(sentence.places if sentence.starts else ())
    inside = [(k, first, last) for k, (first, last) in places if first < end and start < last]
    if not inside or inside[0][1] < start or inside[-1][2] > end:
        stretch = (sentence.text or "")[start:end]
        raise InputError(f"the bracket around {stretch[:60]!r} must hold whole words")
    return inside[0][0], inside[-1][0] + 1
