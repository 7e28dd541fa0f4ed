"""Score by characters, so that a parser may have split words and sentences in its own way.

Sentences are matched by their letters and digits. Each group of them that covers the same text is
then cut into the finest words of both sides, given the gold tags, and scored as by EVALB.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import accumulate, pairwise

from sapar_allen.scoring.evalb import Comparison, compare, error_sentence
from sapar_allen.scoring.rules import Rules
from sapar_allen.scoring.totals import Totals
from sapar_allen.trees.escapes import plain_text
from sapar_allen.trees.tree import Bracket, Tree

MAX_UNLIKE_CHARACTERS = 5000  # in one group whose two texts differ; matching them is quadratic
_LEAST_LIKENESS = 0.8
_OPENING = 20  # letters, by which a sentence is known again after a difference


def groups(gold: Sequence[Tree], predicted: Sequence[Tree]) -> Iterator[tuple[range, range]]:
    """Yield runs of gold and of predicted sentences with the same text. One may be empty."""
    first, second = [_letters(tree) for tree in gold], [_letters(tree) for tree in predicted]
    if first == second:
        steps = [("equal", 0, len(first), 0, len(second))]
    else:
        steps = list(
            SequenceMatcher(None, first, second, autojunk=len(first) > 20_000).get_opcodes()
        )
    for kind, a, a_end, b, b_end in steps:
        if kind == "equal":
            yield from (
                (range(a + k, a + k + 1), range(b + k, b + k + 1)) for k in range(a_end - a)
            )
            continue
        cuts = _common_breaks(first[a:a_end], second[b:b_end])
        for (x, y), (x_end, y_end) in pairwise(cuts):
            if y == y_end:
                yield from ((range(a + k, a + k + 1), range(0)) for k in range(x, x_end))
            else:
                yield range(a + x, a + x_end), range(b + y, b + y_end)


def _common_breaks(first: list[str], second: list[str]) -> list[tuple[int, int]]:
    """Return the sentence numbers at which both sides begin a sentence with the same text."""
    openings = [_openings(first), _openings(second)]
    # Shape: (breaks,), as offsets into the letters
    offsets = [list(accumulate(map(len, side), initial=0)) for side in (first, second)]
    texts = "".join(first), "".join(second)
    if texts[0] == texts[1]:
        place_of = {offset: y for y, offset in enumerate(offsets[1])}
        place_in_first = {offset: x for x, offset in enumerate(offsets[0])}
        inner = [
            (place, place_of[at]) for at, place in place_in_first.items() if at in place_of and at
        ]
    else:
        blocks = SequenceMatcher(
            None, openings[0], openings[1], autojunk=False
        ).get_matching_blocks()
        inner = [(x + k, y + k) for x, y, size in blocks for k in range(size)]
    return sorted({(0, 0), *inner, (len(first), len(second))})


def _openings(sentences: list[str]) -> list[str]:
    text = "".join(sentences)
    starts = list(accumulate(map(len, sentences), initial=0))[:-1]
    return [text[start : start + _OPENING] for start in starts]


def compare_group(gold: Sequence[Tree], predicted: Sequence[Tree], rules: Rules) -> Comparison:
    if not predicted:
        return Comparison(Totals(sentences=1, skipped=1))
    ours, theirs = _joined(gold), _joined(predicted)
    gold_text, gold_fences = _characters(ours)
    text, fences = _characters(theirs)
    moved = _moved(fences, text, gold_text)
    if moved is None:
        failed = error_sentence(f"the text {text[:40]!r} is {gold_text[:40]!r} in the gold trees")
        return failed._replace(totals=Totals(sentences=len(gold), errors=len(gold)))

    cuts = sorted({*gold_fences, *moved})
    words = tuple(gold_text[start:end] for start, end in pairwise(cuts))
    tags = tuple(ours.tags[bisect_left(gold_fences, end) - 1] for end in cuts[1:])
    number = {cut: k for k, cut in enumerate(cuts)}

    def recut(tree: Tree, places: list[int]) -> Tree:
        brackets = (
            Bracket(label, number[places[i]], number[places[j]]) for label, i, j in tree.brackets
        )
        return Tree(words, tags, tuple(brackets))

    result = compare(recut(ours, gold_fences), recut(theirs, moved), rules)
    totals, size = result.totals, len(gold)
    tag_of = dict(zip(pairwise(moved), theirs.tags, strict=True))
    counted = [
        tag_of.get(bounds) == tag
        for bounds, tag in zip(pairwise(gold_fences), ours.tags, strict=True)
        if rules.spmrl or tag not in rules.deleted
    ]
    # What EVALB says of a sentence is said here of each gold sentence in the group.
    by_sentence = ("sentences", "skipped", "complete", "no_crossing", "two_or_less_crossing")
    totals = totals._replace(**{name: size * getattr(totals, name) for name in by_sentence})
    return result._replace(totals=totals._replace(words=len(counted), correct_tags=sum(counted)))


def _moved(fences: list[int], text: str, gold_text: str) -> list[int] | None:
    """Return where each fencepost falls in the gold text, or None if that is another text."""
    if text == gold_text:
        return fences
    if max(len(text), len(gold_text)) > MAX_UNLIKE_CHARACTERS:
        return None
    matcher = SequenceMatcher(None, text, gold_text, autojunk=False)
    if matcher.ratio() < _LEAST_LIKENESS and _only_letters(text) != _only_letters(gold_text):
        return None
    places = [len(gold_text)] * (len(text) + 1)
    for _, start, end, gold_start, gold_end in matcher.get_opcodes():
        for offset in range(end - start):
            places[start + offset] = min(gold_start + offset, gold_end)
    places[0] = 0
    return [places[fence] for fence in fences]


def _joined(trees: Sequence[Tree]) -> Tree:
    """Put trees side by side, less their empty elements."""
    words: list[str] = []
    tags: list[str] = []
    brackets = []
    for tree in trees:
        is_word = [tag != "-NONE-" for tag in tree.tags]
        place = list(accumulate(is_word, initial=len(words)))
        brackets += [
            Bracket(label, place[start], place[end]) for label, start, end in tree.brackets
        ]
        words += [word for word, kept in zip(tree.words, is_word, strict=True) if kept]
        tags += [tag for tag in tree.tags if tag != "-NONE-"]
    return Tree(tuple(words), tuple(tags), tuple(brackets))


def _characters(tree: Tree) -> tuple[str, list[int]]:
    """Return the words' text, with one spelling of quotes and escapes, and its fenceposts."""
    words = [plain_text(word) for word in tree.words]
    return "".join(words), list(accumulate(map(len, words), initial=0))


def _letters(tree: Tree) -> str:
    return _only_letters(_characters(_joined([tree]))[0])


def _only_letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))
