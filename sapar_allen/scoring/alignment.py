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
    first = [_letters(tree) for tree in gold]
    second = [_letters(tree) for tree in predicted]
    if first == second:
        steps = [("equal", 0, len(first), 0, len(second))]
    else:
        matcher = SequenceMatcher(None, first, second, autojunk=len(first) > 20_000)
        steps = list(matcher.get_opcodes())
    for kind, gold_start, gold_end, start, end in steps:
        if kind == "equal":
            for gold_number, number in enumerate(range(start, end), start=gold_start):
                yield range(gold_number, gold_number + 1), range(number, number + 1)
            continue
        breaks = _common_breaks(first[gold_start:gold_end], second[start:end])
        cuts = [(gold_start + gold_break, start + own_break) for gold_break, own_break in breaks]
        for (gold_from, run_from), (gold_to, run_to) in pairwise(cuts):
            if run_from == run_to:  # nothing was predicted, so each gold sentence stands alone
                for gold_number in range(gold_from, gold_to):
                    yield range(gold_number, gold_number + 1), range(0)
            else:
                yield range(gold_from, gold_to), range(run_from, run_to)


def _common_breaks(first: list[str], second: list[str]) -> list[tuple[int, int]]:
    """Return the pairs of sentence numbers at which both sides begin the same text.

    The start and the end of the two sides are always among them.
    """
    if "".join(first) == "".join(second):
        in_first, in_second = _numbers_by_offset(first), _numbers_by_offset(second)
        shared = (in_first.keys() & in_second.keys()) - {0}
        inner = [(in_first[offset], in_second[offset]) for offset in shared]
    else:
        matcher = SequenceMatcher(None, _openings(first), _openings(second), autojunk=False)
        inner = [
            (first_start + step, second_start + step)
            for first_start, second_start, size in matcher.get_matching_blocks()
            for step in range(size)
        ]
    return sorted({(0, 0), *inner, (len(first), len(second))})


def _numbers_by_offset(sentences: list[str]) -> dict[int, int]:
    """Return the number of each break between sentences, by its offset into their letters."""
    offsets = accumulate(map(len, sentences), initial=0)
    return {offset: number for number, offset in enumerate(offsets)}


def _openings(sentences: list[str]) -> list[str]:
    """Return the first letters of the text from each sentence on. They can run into the next."""
    text = "".join(sentences)
    starts = list(accumulate(map(len, sentences), initial=0))[:-1]
    return [text[start : start + _OPENING] for start in starts]


def compare_group(gold: Sequence[Tree], predicted: Sequence[Tree], rules: Rules) -> Comparison:
    """Compare runs of gold and predicted trees that cover the same text, however it is split.

    The counts are those of as many sentences as there are gold trees. If the two texts are too
    unlike, all of those are errors.
    """
    if not predicted:
        return Comparison(Totals(sentences=1, skipped=1))
    gold_tree, tree = _joined(gold), _joined(predicted)
    gold_text, gold_fences = _characters(gold_tree)
    text, fences = _characters(tree)
    moved = _moved(fences, text, gold_text)
    if moved is None:
        failed = error_sentence(f"the text {text[:40]!r} is {gold_text[:40]!r} in the gold trees")
        return failed._replace(totals=Totals(sentences=len(gold), errors=len(gold)))

    cuts = sorted({*gold_fences, *moved})
    words = tuple(gold_text[start:end] for start, end in pairwise(cuts))
    tags = tuple(gold_tree.tags[bisect_left(gold_fences, end) - 1] for end in cuts[1:])
    number = {cut: k for k, cut in enumerate(cuts)}

    def recut(side: Tree, places: list[int]) -> Tree:
        """Return a tree over the finest words. `places` has its fenceposts in the gold text."""
        brackets = (
            Bracket(label, number[places[start]], number[places[end]])
            for label, start, end in side.brackets
        )
        return Tree(words, tags, tuple(brackets))

    result = compare(recut(gold_tree, gold_fences), recut(tree, moved), rules)
    tag_of = dict(zip(pairwise(moved), tree.tags, strict=True))
    are_right = [
        tag_of.get(bounds) == tag
        for bounds, tag in zip(pairwise(gold_fences), gold_tree.tags, strict=True)
        if rules.spmrl or tag not in rules.deleted
    ]
    # What EVALB says of a sentence is said here of each gold sentence in the group.
    by_sentence = ("sentences", "skipped", "complete", "no_crossing", "two_or_less_crossing")
    scaled = {name: len(gold) * getattr(result.totals, name) for name in by_sentence}
    totals = result.totals._replace(**scaled, words=len(are_right), correct_tags=sum(are_right))
    return result._replace(totals=totals)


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
    """Return a tree's letters and digits, by which its sentence is matched."""
    return _only_letters(_characters(_joined([tree]))[0])


def _only_letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))
