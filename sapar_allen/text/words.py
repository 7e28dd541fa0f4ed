"""Split English text into words as the Penn Treebank does.

This is spaCy's rule-based tokenizer, which needs no model, less the rules where the treebank
differs. Every word is a substring of the text.
"""

import re
from functools import lru_cache
from itertools import pairwise
from typing import Any

_LONGEST_SPLIT = 100  # characters; spaCy takes quadratic time, and a longer run is no prose
_WHOLE_WORDS = (
    "`` -- al. approx. cf. etc. pp. Ave. Blvd. Capt. Col. Dept. Eq. Eqs. Fig. Figs. Lt. Maj. Rd. "
    "Sgt. Sr. Univ. Vol."
)
_CHUNK = re.compile(r"\S+")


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
    tokenizer.rules = {text: [{"ORTH": text}] for text in _WHOLE_WORDS.split()} | {
        text: pieces
        for text, pieces in tokenizer.rules.items()
        # spaCy would read "id" as "I'd", and the end of "(see 8)" as a smiley.
        if text.lower() not in ("id", "wed") and not re.search(r"^[^:;].*[()]|^[()].", text)
    }
    return tokenizer


@lru_cache(maxsize=2**15)
def split_chunk(chunk: str) -> tuple[str, ...]:
    if len(chunk) > _LONGEST_SPLIT:
        return (chunk,)
    if chunk == "I.":
        return ("I", ".")
    tokenizer = _tokenizer(split_chunk.cache_info().misses // 100_000)
    return tuple(token.text for token in tokenizer(chunk))


def find_words(sentence: str) -> tuple[list[str], list[int]]:
    """Return the words, and where each starts in the sentence."""
    words, offsets = [], []
    chunks = [(match[0], match.start()) for match in _CHUNK.finditer(sentence)]
    for (chunk, offset), (after, _) in pairwise([*chunks, ("", 0)]):
        for word in (chunk,) if is_number_sign(chunk, after) else split_chunk(chunk):
            words.append(word)
            offsets.append(offset)
            offset += len(word)
    return words, offsets


def is_number_sign(chunk: str, after: str) -> bool:
    return chunk in ("No.", "no.", "Nos.") and after[:1].isdigit()
