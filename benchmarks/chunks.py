"""Compare a model's chunks with plain wrapping, by the short gold phrases that each breaks.

A sentence's text is its gold words, with no space before a clitic or a closing mark.
"""

import argparse
import textwrap
from bisect import bisect_left
from collections import Counter
from itertools import accumulate

from common import report

from sapar_allen import Parser, Sentence, Tree, read_trees
from sapar_allen.editing.spacing import leanings
from sapar_allen.trees.escapes import plain_text

WIDTH, SHORT = 42, 30  # characters


def typed(tree: Tree) -> Sentence:
    words = list(map(plain_text, tree.words))
    leans = leanings(Sentence(words))
    text, starts = "", []
    for position, word in enumerate(words):
        is_hyphenated = "HYPH" in tree.tags[max(0, position - 1) : position + 1]
        is_attached = leans[position] < 0 and word != "--" or leans[position - 1] > 0
        text += " " * (bool(position) and not (is_attached or is_hyphenated))
        starts.append(len(text))
        text += word
    return Sentence(words, text, starts)


def count_broken(tree: Tree, sentence: Sentence, cuts: list[int]) -> int:
    """Count the short gold phrases within which a line starts. `cuts` count characters."""
    bounds = {sentence.characters(start, end) for _, start, end in tree.brackets[1:]}
    short = [(start, end) for start, end in bounds if end - start <= SHORT]
    return sum(bisect_left(cuts, start + 1) < bisect_left(cuts, end) for start, end in short)


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("model")
    options.add_argument("treebank")
    options.add_argument("--reader")
    options.add_argument("--json", action="store_true")
    args = options.parse_args()
    gold = list(read_trees(args.treebank, reader=args.reader))
    sentences = list(map(typed, gold))
    parser = Parser.load(args.model, any_language=True)
    counts: Counter[str] = Counter()
    results = parser.parse_many(sentence.full_text for sentence in sentences)
    for tree, sentence, result in zip(gold, sentences, results, strict=True):
        if result.error:
            continue
        lines = textwrap.wrap(result.text, WIDTH, break_long_words=False, break_on_hyphens=False)
        wrapped = [0, *accumulate(len(line) + 1 for line in lines[:-1])]
        ours = [chunk.start_char for chunk in result.chunks(WIDTH)]
        for name, cuts in (("wrapped", wrapped), ("chunks", ours)):
            counts[f"{name}: lines"] += len(cuts)
            counts[f"{name}: broken"] += count_broken(tree, sentence, cuts)
    ratios = {
        f"ratio of {what}": counts[f"chunks: {what}"] / counts[f"wrapped: {what}"]
        for what in ("broken", "lines")
    }
    report({**counts, **ratios}, args.json)


if __name__ == "__main__":
    main()
