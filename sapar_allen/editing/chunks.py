"""Cut a sentence into short parts, at the boundaries that break the fewest and largest phrases."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from sapar_allen.editing.spacing import gap_before, leanings
from sapar_allen.errors import InputError
from sapar_allen.inputs.options import is_whole
from sapar_allen.patterns import lazy_regex
from sapar_allen.text.sentence import Sentence
from sapar_allen.trees.tree import Tree

USUAL_CHARACTERS = 42  # in a line of subtitles
# What a further chunk costs, against a broken phrase that is as long as the limit, which costs 1.
_COST_OF_A_CHUNK = 1.0
_COST_OF_UNEVENNESS = 0.2  # for a chunk with no words. It falls with the square of the unused room
_UNSPACED = lazy_regex(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Line_Break=Complex_Context}、。，！？]")


class Chunk(NamedTuple):
    """A part of a sentence, from `Result.chunks`.

    Attributes:
        text: Its words as they were typed.
        start: The position of its first word, from 0. It covers `tokens[start:end]`.
        end: The position after its last word.
        start_char: Where `text` starts in the document, or in a lone sentence.
        end_char: Where it ends.
    """

    text: str
    start: int
    end: int
    start_char: int
    end_char: int


class Limit(NamedTuple):
    """The most that a chunk may have: so many characters, or so many typed words."""

    size: int = USUAL_CHARACTERS
    counts_words: bool = False

    @classmethod
    def of(cls, characters: object, words: object) -> "Limit":
        """Return the limit that a user's two options give, of which one at most may be set."""
        if characters is not None and words is not None:
            raise InputError("a chunk's limit is in characters or in words, and not in both")
        size = next((one for one in (characters, words) if one is not None), USUAL_CHARACTERS)
        if not is_whole(size) or size < 1:  # type: ignore[operator]
            raise InputError(f"a chunk's limit must be a whole number above 0, and not {size!r}")
        return cls(int(size), words is not None)  # type: ignore[call-overload]


class Ruler:
    """Measures stretches of a sentence against a limit, and says what cutting it costs.

    Attributes:
        cuts: The positions of the words at which a chunk may start, and then the sentence's end.
    """

    def __init__(self, tree: Tree, sentence: Sentence, limit: Limit) -> None:
        self._limit = limit
        self.cuts = _possible_cuts(sentence)
        self._starts: Sequence[int] = [start for start, _ in sentence.places]
        self._ends: Sequence[int] = [end for _, end in sentence.places]
        if limit.counts_words:
            is_cut = set(self.cuts)
            self._ends = list(accumulate(word in is_cut for word in range(len(tree.words))))
            self._starts = [end - 1 for end in self._ends]
        # A phrase's cost is added at its second word, and taken off after its last.
        changes = [0.0] * (len(tree.words) + 1)
        for start, end in {(start, end) for _, start, end in tree.brackets if end - start > 1}:
            cost = (limit.size / self.size(start, end)) ** 2
            changes[start + 1] += cost
            changes[end] -= cost
        self._broken = list(accumulate(changes))

    def size(self, start: int, end: int) -> int:
        """Return the length of `words[start:end]`, in the limit's unit."""
        return self._ends[end - 1] - self._starts[start]

    def cost(self, start: int, end: int) -> float:
        """Return what a chunk costs: the phrases broken at its start, and its shortness."""
        unused = max(0, 1 - self.size(start, end) / self._limit.size)
        return self._broken[start] + _COST_OF_A_CHUNK + _COST_OF_UNEVENNESS * unused**2


def chunks_of(tree: Tree, sentence: Sentence, limit: Limit) -> list[Chunk]:
    """Return the cheapest chunks that cover a sentence, by a dynamic program over its cuts.

    A typed word that is longer than the limit is a chunk of its own.
    """
    ruler = Ruler(tree, sentence, limit)
    cuts = ruler.cuts
    best = [(0.0, 0)]  # for each cut, the least cost up to there, and the number of the cut before
    for last in range(1, len(cuts)):
        ways: list[tuple[float, int]] = []
        for first in reversed(range(last)):
            if ways and ruler.size(cuts[first], cuts[last]) > limit.size:
                break
            ways.append((best[first][0] + ruler.cost(cuts[first], cuts[last]), first))
        best.append(min(ways))
    chosen = [len(cuts) - 1]
    while chosen[-1]:
        chosen.append(best[chosen[-1]][1])
    return [
        Chunk(sentence.text_of(start, end), start, end, *sentence.characters(start, end))
        for start, end in pairwise(cuts[number] for number in reversed(chosen))
    ]


def _possible_cuts(sentence: Sentence) -> list[int]:
    """Return where a chunk may start: after a space, or anywhere in a script that has none."""
    words, leans = sentence.words, leanings(sentence)
    cuts = [0]
    for position in range(1, len(words)):
        if leans[position] < 0 or leans[position - 1] > 0:
            continue
        gap = gap_before(sentence, position)
        if (gap and gap != "\xa0") or _UNSPACED.search(
            words[position - 1][-1] + words[position][0]
        ):
            cuts.append(position)
    return [*cuts, len(words)]
