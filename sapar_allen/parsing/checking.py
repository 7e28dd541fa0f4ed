"""From a record, the JSON that every door takes, to a checked `Request`."""

import math
import re
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, cast

from sapar_allen.errors import InputError
from sapar_allen.files.lines import is_undecodable, wrong_encoding
from sapar_allen.parsing.corrections import constraints_of, is_whole, without_brackets
from sapar_allen.inputs.options import MAX_K_BEST, OF_MANY_SENTENCES, Options, without_own_data
from sapar_allen.decoding.request import Refusal, Request, check_length
from sapar_allen.process import option_name
from sapar_allen.text.chinese import COMMON_HAN, atoms, word_stretches
from sapar_allen.text.language import check_language
from sapar_allen.text.sentences import is_plainly_several
from sapar_allen.text.words import Segmenter, Words, find_words
from sapar_allen.trees.tree import UNKNOWN_TAG

_LONGEST_HAN_WORD, _LONGEST_LONE_HAN_WORD = 15, 4  # the second has no word beside it
_CHUNK = re.compile(r"\S+")
NO_WORDS = "there are no words to parse"
_SEVERAL = (
    "this text is several sentences, and gets one tree. "
    "To split it, use `parse_text`, or --input-format text"
)


class Record(NamedTuple):
    """One input as it was given, not yet checked."""

    keys: Any
    where: str = ""
    problem: str = ""  # why it could not be read
    escaped: bool = False  # its tokens are the leaves of a tree
    found: Words | None = None  # the words of its `sentence`, if it was cut from a document
    gold_tags: Sequence[str] | None = None  # for the tree, where `pos_tags` are predicted ones
    kept: Mapping[str, Any] = {}  # keys to copy to the output
    is_blank: bool = False  # its problem is only that it has no words


class RequestMaker:
    """Refuses what is plainly not in `language`. Warns, once, of a `sentence` that is several."""

    def __init__(
        self,
        max_words: int,
        segmenter: Segmenter | None,
        language: str | None = None,
        *,
        warns: bool = True,
    ) -> None:
        self.max_words, self.segmenter, self.language = max_words, segmenter, language
        self._warns = warns

    def __call__(self, record: Record, defaults: Mapping[str, Any]) -> Request | Refusal:
        """`defaults` has keys, such as `k_best`, for a record that lacks them."""
        if not isinstance(record.keys, Mapping):
            return Refusal('a record must be an object, such as {"sentence": "..."}', record.where)
        keys = {**defaults, **without_own_data(record.keys)}
        kept = {"id": keys["id"], **record.kept} if "id" in keys else record.kept
        if record.where and (
            unwritable := [key for key in kept if key != "offsets" and not _is_finite(kept[key])]
        ):
            problem = f"`{unwritable[0]}` holds a number that JSON cannot write, such as NaN"
            return Refusal(
                problem, record.where, {key: kept[key] for key in kept if key not in unwritable}
            )
        if record.problem:
            return Refusal(record.problem, record.where, kept, is_blank=record.is_blank)
        try:
            keys = keys if record.found else _with_own_brackets(keys)
            (words, offsets), text = self._words(keys, record)
            if not words:
                return Refusal(NO_WORDS, record.where, kept, text, is_blank=True)
            if self.language:
                check_language(words, self.language)
            if text is not None and not self.segmenter:
                _check_is_spaced(text)
            known = (words, None, text, offsets, record.escaped, record.gold_tags)
            request = Request(*known, checked_options(keys), where=record.where, kept=kept)
            if text is not None and self.segmenter is atoms:
                return replace(request, unsplit=keys)
            return with_keys_on_words(request, keys)
        except InputError as error:
            sentence = keys.get("sentence") if keys.get("tokens") is None else None
            text = sentence if isinstance(sentence, str) else None
            return Refusal(str(error), record.where, kept, text)

    def _words(self, keys: Mapping[str, Any], record: Record) -> tuple[Words, str | None]:
        """Return the words and, if they were found in a sentence, that."""
        text = None
        if keys.get("tokens") is not None:
            found = Words(_strings(keys["tokens"], "tokens"), [])
        elif isinstance(keys.get("sentence"), str):
            text = keys["sentence"]
            self._check_sentence(text)
            found = record.found or find_words(text, self.segmenter)
            if self._warns and not record.found and is_plainly_several(text, found):
                self._warns = False
                warnings.warn(f"{record.where or repr(text[:40])}: {_SEVERAL}", stacklevel=1)
        elif isinstance(keys.get("error"), str):  # a record that had no parse before
            raise InputError(keys["error"])
        else:
            raise InputError("a record needs `sentence`, a string, or `tokens`, a list of strings")
        return found, text

    def _check_sentence(self, sentence: str) -> None:
        _check_text(sentence)
        # Count before the slower splitting.
        if len(sentence) > 2 * self.max_words and self.segmenter is not atoms:
            check_length(sum(1 for _ in _CHUNK.finditer(sentence)), self.max_words)


def _with_own_brackets(keys: dict[str, Any]) -> dict[str, Any]:
    """Move a sentence's own brackets to `require`."""
    sentence, required = keys.get("sentence"), keys.get("require", [])
    if not isinstance(sentence, str) or "[" not in sentence or keys.get("tokens") is not None:
        return keys
    sentence, items = without_brackets(sentence)
    is_list = isinstance(required, (list, tuple))  # if not, it is refused later
    return keys | {"sentence": sentence, "require": [*required, *items] if is_list else required}


def with_atoms_joined(request: Request, ends: Sequence[bool]) -> Request | Refusal:
    """`ends` says after which atoms the model ends a word. Given words stay as they are."""
    if request.unsplit is None:
        return request
    text, parts, starts, kept = request.text or "", request.words, request.offsets, request.kept
    stretches = list(word_stretches(text, parts, starts, ends))
    if places := kept.get("offsets"):
        kept = {**kept, "offsets": [[places[first][0], places[k][1]] for first, k in stretches]}
    words = [text[starts[first] : starts[last] + len(parts[last])] for first, last in stretches]
    offsets = [starts[first] for first, _ in stretches]
    joined = replace(request, words=words, offsets=offsets, kept=kept, unsplit=None)
    try:
        return with_keys_on_words(joined, request.unsplit)
    except InputError as error:
        return Refusal(str(error), request.where, kept, text)


def with_keys_on_words(request: Request, keys: Mapping[str, Any]) -> Request:
    """Add what a record says of its words: their tags, and constraints."""
    tags = keys.get("pos_tags")
    if tags is not None:
        is_list = isinstance(tags, (list, tuple))
        _strings(
            [UNKNOWN_TAG if tag is None else tag for tag in tags] if is_list else tags, "pos_tags"
        )
        tags = list(tags)
    if tags is not None and len(tags) != len(request.words):
        raise InputError(f"{len(tags)} `pos_tags` for {len(request.words)} words")
    constraints = constraints_of(keys, request)
    return replace(request, tags=tags, constraints=constraints) if tags or constraints else request


def _check_is_spaced(sentence: str) -> None:
    chunks = () if sentence.isascii() else sentence.split()
    longest = _LONGEST_LONE_HAN_WORD if len(chunks) == 1 else _LONGEST_HAN_WORD
    if any(len(COMMON_HAN.findall(chunk)) > longest for chunk in chunks):
        raise InputError(
            "Chinese text must be split into words first: "
            f"give its tokens, name a {option_name('segmenter')}, or use the model `zh`"
        )


def checked_options(keys: Mapping[str, Any]) -> Options:
    """Return what is asked beyond the best tree, of the options that suit any sentence."""
    given, asked = without_own_data(keys), dict[str, Any]()
    for name, kind, _ in OF_MANY_SENTENCES:
        value = given.get(name, kind())
        if kind is bool and not isinstance(value, bool):
            raise InputError(f"`{name}` must be true or false")
        if kind is int and not (is_whole(value) and 0 <= value <= MAX_K_BEST):
            raise InputError(f"`{name}` must be a whole number, at most {MAX_K_BEST}")
        if value:
            asked[name] = kind(value)
    return cast(Options, asked)


def _is_finite(value: Any) -> bool:
    if isinstance(value, (dict, list)):
        return all(map(_is_finite, value.values() if isinstance(value, dict) else value))
    return not isinstance(value, float) or math.isfinite(value)


def _strings(items: Any, key: str) -> list[str]:
    if not isinstance(items, (list, tuple)):
        raise InputError(f"`{key}` must be a list of strings")
    for number, item in enumerate(items, start=1):
        if not isinstance(item, str) or not item:
            found = "empty" if item == "" else f"of type {type(item).__name__}"
            raise InputError(f"`{key}` must be a list of strings, but item {number} is {found}")
    _check_text("".join(items))
    return list(items)


def _check_text(text: str) -> None:
    if is_undecodable(text) or "\0" in text:
        raise InputError(wrong_encoding())
