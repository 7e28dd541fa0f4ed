"""Compare one predicted tree with its gold tree, as EVALB and EVALB_SPMRL do."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, chain, repeat
from typing import NamedTuple

from sapar_allen.scoring.rules import Pairs, Rules
from sapar_allen.scoring.totals import Totals
from sapar_allen.trees.escapes import leaf_text
from sapar_allen.trees.tree import Bracket, Tree

_QUOTE_WORDS = ("'", '"', "/")


class Comparison(NamedTuple):
    """What comparing one sentence's two trees has found.

    Attributes:
        totals: The sentence's counts.
        problem: Why this is an error sentence, if it is one.
        gold: The gold brackets that count, over the words that count.
        predicted: The same for the predicted tree.
        matched: Each gold bracket that was found, with the predicted one that matches it.
    """

    totals: Totals
    problem: str = ""
    gold: tuple[Bracket, ...] = ()
    predicted: tuple[Bracket, ...] = ()
    matched: tuple[tuple[Bracket, Bracket], ...] = ()


def error_sentence(problem: str) -> Comparison:
    """Return the outcome for a sentence whose two trees cannot be compared."""
    return Comparison(Totals(sentences=1, errors=1), problem)


def compare(gold: Tree, predicted: Tree, rules: Rules) -> Comparison:
    """Count the brackets and tags that a predicted tree shares with its gold tree.

    As in EVALB, each tree's own tags decide which of its words are deleted. If the words that
    remain differ, it is an error sentence, and if no predicted word remains, it is skipped.
    """
    # How many times each leaf counts: 0 or 1, unless the quote repair restores one twice.
    gold_kept = _kept_leaves(gold, rules)
    kept = _kept_leaves(predicted, rules)
    if rules.is_strict and _have_same_words(gold, predicted):
        kept = gold_kept[:]  # or a stop that is tagged as a noun would cost the sentence
    if not any(kept):
        return Comparison(Totals(sentences=1, skipped=1))
    if sum(gold_kept) != sum(kept):
        _restore_quotes(gold, gold_kept, predicted, kept, rules)
    if sum(gold_kept) != sum(kept):
        return error_sentence(f"{sum(kept)} words count, but {sum(gold_kept)} in the gold tree")
    words = zip(_counted(gold.words, gold_kept), _counted(predicted.words, kept), strict=True)
    for gold_word, word in words:
        if not _equal(gold_word, word, rules.equal_words) and leaf_text(gold_word) != word:
            return error_sentence(f"the word {word!r} is {gold_word!r} in the gold tree")

    gold_brackets = _counted_brackets(gold, gold_kept, rules)
    brackets = _counted_brackets(predicted, kept, rules)
    matched = _match(gold_brackets, brackets, rules)
    crossing = _count_crossing(gold_brackets, brackets, sum(kept))
    tags = list(zip(_counted(gold.tags, gold_kept), _counted(predicted.tags, kept), strict=True))
    if rules.spmrl:
        tags = [(_cut(first, spmrl=True), _cut(second, spmrl=True)) for first, second in tags]
    totals = Totals(
        sentences=1,
        matched=len(matched),
        gold=len(gold_brackets),
        predicted=len(brackets),
        complete=int(len(matched) == len(gold_brackets) == len(brackets)),
        crossing=crossing,
        no_crossing=int(crossing == 0),
        two_or_less_crossing=int(crossing <= 2),
        words=sum(kept),
        correct_tags=sum(_equal(first, second, rules.equal_labels) for first, second in tags),
    )
    return Comparison(totals, "", gold_brackets, brackets, matched)


def as_missed(unscored: Comparison, gold: Sequence[Tree], rules: Rules) -> Comparison:
    """Return an error or skipped sentence's outcome with its gold brackets counted as missed."""
    by_tree = [compare(tree, tree, rules) for tree in gold]
    brackets = tuple(bracket for own in by_tree for bracket in own.gold)
    missed = sum(own.totals.valid for own in by_tree)
    totals = unscored.totals._replace(gold=len(brackets), missed=missed)
    return unscored._replace(totals=totals, gold=brackets)


def _kept_leaves(tree: Tree, rules: Rules) -> list[int]:
    """Return 1 for each leaf that is scored, and 0 for each whose tag deletes it."""
    return [1 if rules.spmrl or tag not in rules.deleted else 0 for tag in tree.tags]


def _have_same_words(first: Tree, second: Tree) -> bool:
    return tuple(map(leaf_text, first.words)) == tuple(map(leaf_text, second.words))


def _counted(items: tuple[str, ...], counts: list[int]) -> Iterator[str]:
    """Yield each item as many times as it counts."""
    return chain.from_iterable(map(repeat, items, counts))


def _equal(first: str, second: str, pairs: Pairs) -> bool:
    """Say if two labels or words are the same, or a pair that the rules take for the same."""
    return first == second or (first, second) in pairs or (second, first) in pairs


@lru_cache(maxsize=4096)
def _cut(label: str, spmrl: bool) -> str:
    """Return a label without its function tags, and for SPMRL without its features too."""
    return re.split("[-=#]" if spmrl else "[-=]", label, maxsplit=1)[0]


@lru_cache(maxsize=4096)
def counted_label(label: str, rules: Rules) -> str | None:
    """Return the label that a bracket is scored under, or None if it is not scored."""
    label = _cut(label, rules.spmrl)
    deleted = (_cut(name, spmrl=True) if rules.spmrl else name for name in rules.deleted)
    if any(_equal(label, name, rules.equal_labels) for name in deleted):
        return None
    return label


def _restore_quotes(
    gold: Tree, gold_kept: list[int], predicted: Tree, kept: list[int], rules: Rules
) -> None:
    """Put back each quote that one tree's tag deletes and the other's, at that place, does not."""

    def candidates(tree: Tree, counts: list[int]) -> list[list[int]]:
        """Return each quote's index among the leaves, and its position among those kept."""
        position = [0, *accumulate(counts)]
        return [
            [index, position[index]]
            for index, (tag, word) in enumerate(zip(tree.tags, tree.words, strict=True))
            if tag in rules.quote_tags and word in _QUOTE_WORDS
        ]

    def restore(quotes: list[list[int]], number: int, counts: list[int]) -> None:
        """Count a quote once more, and shift its position and those of the quotes after it."""
        counts[quotes[number][0]] += 1
        for later in quotes[number:]:
            later[1] += 1

    gold_quotes, quotes = candidates(gold, gold_kept), candidates(predicted, kept)
    for number in range(len(quotes)):
        index, position = quotes[number]
        for gold_number, (gold_index, gold_position) in enumerate(gold_quotes):
            if gold_position != position:
                continue
            gold_deleted = gold.tags[gold_index] in rules.deleted
            deleted = predicted.tags[index] in rules.deleted
            if gold_deleted and not deleted:
                restore(gold_quotes, gold_number, gold_kept)
            elif deleted and not gold_deleted:
                restore(quotes, number, kept)


def _counted_brackets(tree: Tree, kept: list[int], rules: Rules) -> tuple[Bracket, ...]:
    """Return the brackets that are scored, with their ends counted in the words that are kept."""
    position = [0, *accumulate(kept)]
    labels = {label: counted_label(label, rules) for label in {b.label for b in tree.brackets}}
    return tuple(
        Bracket(counted, position[start], position[end])
        for label, start, end in tree.brackets
        if position[start] < position[end] and (counted := labels[label]) is not None
    )


def _match(
    gold: tuple[Bracket, ...], predicted: tuple[Bracket, ...], rules: Rules
) -> tuple[tuple[Bracket, Bracket], ...]:
    """Return the pairs of a gold and a predicted bracket that match.

    In order of opening, each gold bracket takes the first free bracket that equals it.
    """
    free: dict[tuple[str, int, int], deque[int]] = defaultdict(deque)
    for number, (label, start, end) in enumerate(predicted):
        free[label if rules.labelled else "", start, end].append(number)
    matched = []
    for bracket in gold:
        label, start, end = bracket
        if rules.labelled:
            equals = [equal for pair in rules.equal_labels if label in pair for equal in pair]
            keys = [(equal, start, end) for equal in equals or [label]]
        else:
            keys = [("", start, end)]
        if queues := [free[key] for key in keys if free.get(key)]:
            matched.append((bracket, predicted[min(queues).popleft()]))
    return tuple(matched)


def _count_crossing(gold: tuple[Bracket, ...], predicted: tuple[Bracket, ...], length: int) -> int:
    """Count the predicted brackets that cross a gold one, in linear time.

    If any gold bracket around one end of a span stops inside the span, the innermost one does.
    """
    innermost = []  # for each fencepost, the smallest gold bracket that has it strictly inside
    stack = [Bracket("", -1, length + 1)]
    waiting = list(reversed(gold))
    for fencepost in range(length + 1):
        while stack[-1].end <= fencepost:
            stack.pop()
        innermost.append(stack[-1])
        while waiting and waiting[-1].start == fencepost:
            stack.append(waiting.pop())
    return sum(
        innermost[start].end < end or innermost[end].start > start for _, start, end in predicted
    )
