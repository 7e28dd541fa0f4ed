"""Split English text into words as the Penn Treebank does, and into sentences.

This is spaCy's rule-based tokenizer, which needs no model, less the rules where the treebank
differs. Every word is a substring of the text.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise
from typing import Any

from sapar_allen.trees.textfile import is_undecodable

_LONGEST_SPLIT = 100  # characters; spaCy takes quadratic time, and a longer run is no prose
_CLOSERS = {*"\"')]}”’»", "''"}
_WHOLE_WORDS = {
    *("``", "--", "al.", "approx.", "cf.", "etc.", "pp.", "Ave.", "Blvd.", "Capt.", "Col."),
    *(
        "Dept.",
        "Eq.",
        "Eqs.",
        "Fig.",
        "Figs.",
        "Lt.",
        "Maj.",
        "Rd.",
        "Sgt.",
        "Sr.",
        "Univ.",
        "Vol.",
    ),
}
_SENTENCE_END = re.compile(r"[.?!…]+")
_ABBREVIATION = re.compile(r"[A-Za-z.]+\.")
# After an abbreviation, a capital letter shows a new sentence only in a word like these.
_OPENER = re.compile("The|An?|He|She|It|We|They|This|That|These|There|But|In|If|When")


@lru_cache(maxsize=1)
def _tokenizer(generation: int) -> Any:
    """spaCy keeps every word that it has seen, so each generation starts with a new one."""
    import spacy
    from spacy.lang.char_classes import LIST_ELLIPSES, LIST_ICONS, UNITS
    from spacy.util import compile_infix_regex, compile_prefix_regex, compile_suffix_regex

    nlp = spacy.blank("en")
    defaults, tokenizer = nlp.Defaults, nlp.tokenizer
    suffixes = ["''", "--", r"(?<=\d)%"]
    suffixes += [rule for rule in defaults.suffixes or () if UNITS not in rule]
    # Hyphens and slashes do not split a word. Dashes and brackets do.
    infixes = [*LIST_ELLIPSES, *LIST_ICONS, r"--+|[—()\[\]{}]", r"(?<=[^\W\d])[,;](?=[^\W\d])"]
    tokenizer.prefix_search = compile_prefix_regex(["``", "--", *(defaults.prefixes or ())]).search
    tokenizer.suffix_search = compile_suffix_regex(suffixes).search
    tokenizer.infix_finditer = compile_infix_regex(infixes).finditer
    tokenizer.rules = {text: [{"ORTH": text}] for text in _WHOLE_WORDS} | {
        text: pieces
        for text, pieces in tokenizer.rules.items()
        # spaCy would read "id" as "I'd", and the end of "(see 8)" as a smiley.
        if text.lower() not in ("id", "wed") and not re.search(r"^[^:;].*[()]|^[()].", text)
    }
    return tokenizer


@lru_cache(maxsize=2**15)
def _split_chunk(chunk: str) -> tuple[str, ...]:
    if len(chunk) > _LONGEST_SPLIT:
        return (chunk,)
    if chunk == "I.":
        return ("I", ".")
    tokenizer = _tokenizer(_split_chunk.cache_info().misses // 100_000)
    return tuple(token.text for token in tokenizer(chunk))


def split_words(sentence: str) -> list[str]:
    pairs = pairwise([*sentence.split(), ""])
    return [
        word
        for x, after in pairs
        for word in ([x] if _is_number_sign(x, after) else _split_chunk(x))
    ]


def _is_number_sign(chunk: str, after: str) -> bool:
    return chunk in ("No.", "no.", "Nos.") and after[:1].isdigit()


def split_sentences(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Yield each sentence with the number of its first line. A blank line always ends one."""
    chunks: list[str] = []
    first_line = 0
    for number, line in enumerate(lines, start=1):
        for chunk in line.split() or [""]:
            if chunks and (not chunk or _is_boundary(chunks[-1], chunk)):
                yield first_line, " ".join(chunks)
                chunks = []
            if chunk:
                first_line = first_line if chunks else number
                chunks.append(chunk)
    if chunks:
        yield first_line, " ".join(chunks)


def _is_boundary(before: str, after: str) -> bool:
    if not _SENTENCE_END.search(before) or after[0].islower() or is_undecodable(before):
        return False
    if _is_number_sign(before, after):
        return False
    last = next((word for word in reversed(_split_chunk(before)) if word not in _CLOSERS), "")
    if _SENTENCE_END.fullmatch(last):
        return not _SENTENCE_END.fullmatch(after)
    return bool(_OPENER.fullmatch(after) and _ABBREVIATION.fullmatch(last))
