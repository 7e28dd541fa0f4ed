"""Which words lean on a neighbour, as a comma leans on the word before it."""

from sapar_allen.patterns import lazy_regex
from sapar_allen.text.sentence import Sentence

_CLOSING = lazy_regex(
    r"[\p{Pe}\p{Pf}\p{Pd}\p{Terminal_Punctuation}…%]+|''|(?i:n['’]t|['’](?:s|m|d|re|ve|ll))"
)
_OPENING = lazy_regex(r"[\p{Ps}\p{Pi}¿¡$£]+|``|`")
_STRAIGHT_QUOTES = ('"', "'")


def gap_before(sentence: Sentence, position: int) -> str:
    """Return what was typed between a word and the one before it."""
    places = sentence.places
    return sentence.full_text[places[position - 1][1] : places[position][0]]


def leanings(sentence: Sentence) -> list[int]:
    """Return -1 for each word that belongs to the word before, 1 if to the next, and else 0."""
    found = []
    is_quoting = False
    for word in sentence.words:
        if word == '"':
            is_quoting = not is_quoting
            found.append(1 if is_quoting else -1)
        elif word in _STRAIGHT_QUOTES:
            is_first = not found or gap_before(sentence, len(found)) != ""
            found.append(1 if is_first and sentence.text is not None else -1)
        elif word.isalnum():
            found.append(0)
        else:
            found.append(-1 if _CLOSING.fullmatch(word) else 1 if _OPENING.fullmatch(word) else 0)
    return found
