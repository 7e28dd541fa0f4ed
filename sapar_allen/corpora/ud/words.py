"""A word of a dependency tree."""

from collections.abc import Sequence
from dataclasses import dataclass

NO_HEAD = -1


@dataclass(frozen=True)
class Word:
    """One word, with the arc that leads to it.

    Attributes:
        form: Its text.
        tag: Its universal part of speech, such as `NOUN`.
        features: Each of its features with one value, such as `PronType=Rel`.
        head: The position of the word that it depends on, from 0, or `NO_HEAD`.
        relation: How it depends on that word, with any subtype, such as `nsubj:pass`.
        has_space_after: Whether a space follows it in the typed text.
    """

    form: str
    tag: str
    features: frozenset[str]
    head: int
    relation: str
    has_space_after: bool = True

    @property
    def plain_relation(self) -> str:
        """The relation without its subtype."""
        return self.relation.partition(":")[0]


def dependents_of(words: Sequence[Word]) -> list[list[int]]:
    """Return, for each word, the words that depend directly on it, from left to right."""
    found: list[list[int]] = [[] for _ in words]
    for position, word in enumerate(words):
        if word.head != NO_HEAD:
            found[word.head].append(position)
    return found


def heads_first(words: Sequence[Word]) -> list[int]:
    """Return the words that the root reaches, each after its head. Those in a circle are absent."""
    dependents = dependents_of(words)
    order = [position for position, word in enumerate(words) if word.head == NO_HEAD]
    for position in order:
        order += dependents[position]
    return order


def marks_of(words: Sequence[Word]) -> set[int]:
    """Return the positions of the punctuation on which nothing but punctuation depends."""
    marks = {position for position, word in enumerate(words) if word.plain_relation == "punct"}
    for position in reversed(heads_first(words)):
        if position not in marks:
            marks.discard(words[position].head)
    return marks


def typed_text(words: Sequence[Word]) -> str:
    """Return the sentence as it was typed."""
    return "".join(word.form + " " * word.has_space_after for word in words).rstrip(" ")
