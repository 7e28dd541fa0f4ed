"""A `Result` again, from the record that `sapar parse` wrote."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from sapar_allen.errors import InputError
from sapar_allen.decoding.backend import Parse
from sapar_allen.inputs.readers import BLANK_LINE
from sapar_allen.parsing.checking import NO_WORDS, Record
from sapar_allen.decoding.request import Refusal, Request
from sapar_allen.parsing.result import ANSWER_KEYS, Result
from sapar_allen.trees.functions import functions_of, without_functions
from sapar_allen.trees.heads import HeadRules
from sapar_allen.trees.syntax import parse_trees

_WIDEST_GAP = 10_000  # characters between two words
_NOT_PARSED = "this record has no `trees`. To parse its text, give a model"


def saved_result(record: Record, head_rules: HeadRules | None = None) -> Result:
    """A record that had no parse, or has been damaged, gives a result with an `error`."""
    keys, where = record.keys, record.where
    kept = {key: value for key, value in keys.items() if key not in ANSWER_KEYS}
    if "trees" not in keys and isinstance(error := keys.get("error"), str):  # it says where
        return Result.refused(
            Refusal(error, "", kept, None, error.endswith((NO_WORDS, BLANK_LINE)))
        )
    if record.problem or "trees" not in keys:
        problem = record.problem or _NOT_PARSED
        return Result.refused(Refusal(problem, where, kept, is_blank=record.is_blank))
    try:
        parse = _parse(keys)
        text, starts = _text(keys, parse.tree.words)
    except (InputError, ValueError, TypeError, LookupError, AttributeError) as damage:
        problem = f"this is not a record as `sapar parse` writes them ({damage})"
        return Result.refused(Refusal(problem, where, kept))
    request = Request(parse.tree.words, text=text, offsets=starts, where=where, kept=kept)
    return Result(request, parse, head_rules=head_rules)


def _parse(keys: Mapping[str, Any]) -> Parse:
    (labelled,) = parse_trees(keys["trees"])
    words = tuple(keys.get("tokens", labelled.words))
    if len(words) != len(labelled.words) or not all(isinstance(word, str) for word in words):
        raise InputError("its `tokens` are not its tree's words")
    parse = Parse(replace(without_functions(labelled), words=words))
    phrases, brackets = keys.get("constituents") or [{}], labelled.brackets[1:]
    if "probability" in phrases[0]:
        pairs = zip(phrases, brackets, strict=True)
        parse.probabilities = [float(phrase["probability"]) for phrase, _ in pairs]
    functions = [functions_of(bracket.label) for bracket in brackets]
    if any(functions) or "functions" in phrases[0]:
        parse.functions = dict(zip(parse.tree.brackets[1:], functions, strict=True))
    return parse


def _text(keys: Mapping[str, Any], words: Sequence[str]) -> tuple[str | None, list[int]]:
    """Return the sentence and where its words start. If it is absent, the offsets give it."""
    text, places = keys.get("sentence_text"), keys.get("offsets")
    if places is not None and len(places) != len(words):
        raise InputError("its `offsets` do not fit its `tokens`")
    if places is not None and text is None:
        spaced, position = [], places[0][0]
        for word, (start, end) in zip(words, places, strict=True):
            if not 0 <= start - position <= _WIDEST_GAP or end - start != len(word):
                raise InputError("its `offsets` do not fit its `tokens`")
            spaced.append(" " * (start - position) + word)
            position = end
        text = "".join(spaced)
    starts, position = [], 0
    for word in words if text is not None else ():
        starts.append(str(text).index(word, position))
        position = starts[-1] + len(word)
    return text, starts
