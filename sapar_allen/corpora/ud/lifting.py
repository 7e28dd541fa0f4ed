"""Lift crossing arcs, so that each word and all that hangs from it stand side by side."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from sapar_allen.corpora.ud.words import NO_HEAD, Word, dependents_of, heads_first, marks_of

Part = TypeVar("Part")
Bounds = tuple[int, int]  # the first and the last place


def without_crossings(words: Sequence[Word]) -> tuple[list[Word], int]:
    """Return the words with no crossing arcs, and how many arcs were lifted for that.

    A dependent that is cut off from its head, by a word that does not hang from that head, moves up
    to the head's head, and further if need be. Punctuation cuts nothing off, and is not lifted.
    """
    marks = marks_of(words)
    content = [position for position in range(len(words)) if position not in marks]
    # Each word's phrase, as its first and last place among the words that are no marks.
    bounds = {position: (place, place) for place, position in enumerate(content)}
    waiting = [[word for word in found if word not in marks] for found in dependents_of(words)]
    heads = [word.head for word in words]
    for head in reversed(heads_first(words)):
        if head in marks:
            continue
        for word in waiting[head]:
            heads[word] = head
        bounds[head], cut_off = adjoining(bounds[head], waiting[head], bounds)
        if words[head].head != NO_HEAD:
            waiting[words[head].head] += cut_off
    lifted = [replace(word, head=head) for word, head in zip(words, heads, strict=True)]
    return lifted, sum(old.head != new.head for old, new in zip(words, lifted, strict=True))


def adjoining(
    core: Bounds, parts: Sequence[Part], bounds: Mapping[Part, Bounds]
) -> tuple[Bounds, list[Part]]:
    """Return the bounds of a core with the parts that stand in a row with it, and the others."""
    starting_at = {bounds[part][0]: part for part in parts}
    ending_at = {bounds[part][1]: part for part in parts}
    first, last = core
    while first - 1 in ending_at:
        first = bounds[ending_at[first - 1]][0]
    while last + 1 in starting_at:
        last = bounds[starting_at[last + 1]][1]
    return (first, last), [part for part in parts if not first <= bounds[part][0] <= last]
