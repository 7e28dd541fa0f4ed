"""Score a model without labels, against a treebank whose labels and style are not the model's.

A span counts once, if it has two words or more, less punctuation, and is not the whole sentence.
"""

import argparse
from itertools import accumulate

from common import report

from sapar_allen import Parser, Tree, read_trees
from sapar_allen.trees.escapes import unescaped

Spans = set[tuple[int, int]]


def spans_of(tree: Tree, words: list[str]) -> Spans:
    counted = [0, *accumulate(any(map(str.isalnum, word)) for word in words)]
    spans = {(counted[start], counted[end]) for _, start, end in tree.brackets}
    return {(start, end) for start, end in spans if 2 <= end - start < counted[-1]}


def crosses(span: tuple[int, int], others: Spans) -> bool:
    start, end = span
    return any(start < first < end < last or first < start < last < end for first, last in others)


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("model")
    options.add_argument("treebank")
    options.add_argument("--json", action="store_true")
    args = options.parse_args()
    gold = list(read_trees(args.treebank))
    sentences = [list(map(unescaped, tree.words)) for tree in gold]
    results = Parser.load(args.model).parse_many(sentences)
    right = wanted = found = crossing = 0
    for tree, words, result in zip(gold, sentences, results, strict=True):
        theirs, ours = spans_of(tree, words), spans_of(result.flat_tree(), words)
        right, wanted, found = right + len(theirs & ours), wanted + len(theirs), found + len(ours)
        crossing += sum(crosses(span, theirs) for span in ours)
    figures = {
        "sentences": len(gold),
        "precision": 100 * right / found,
        "recall": 100 * right / wanted,
        "F1": 200 * right / (wanted + found),
        "share that crosses none": 100 * (1 - crossing / found),
    }
    report(figures, args.json)


if __name__ == "__main__":
    main()
