"""Score each named construction in a model's trees against the same pattern in gold trees.

A match is right if a gold match starts at the same word, less punctuation. The model gets the
gold words, and the gold trees must have traces.
"""

import argparse
from collections import Counter
from collections.abc import Sequence

from sapar_allen import Parser, Sentence, Tree
from sapar_allen.corpora.choosing import treebank_for
from sapar_allen.inputs.items import SentenceTree
from sapar_allen.searching.constructions import constructions
from sapar_allen.searching.pattern import Pattern
from sapar_allen.trees.cleaning import clean
from sapar_allen.trees.empty import EMPTY_TAG
from sapar_allen.trees.escapes import unescaped
from sapar_allen.trees.heads import is_english


def places(pattern: Pattern, trees: Sequence[Tree]) -> Counter[tuple[int, int]]:
    """Count the matches by their sentence, and by how many real words stand before them."""
    found: Counter[tuple[int, int]] = Counter()
    for number, tree in enumerate(trees):
        for match in pattern.find(SentenceTree(tree, Sentence(tree.words))):
            before = zip(tree.words[: match.start], tree.tags, strict=False)
            words = (unescaped(word) for word, tag in before if tag != EMPTY_TAG)
            found[number, sum(any(map(str.isalnum, word)) for word in words)] += 1
    return found


def print_scores(gold: Sequence[Tree], parses: Sequence[Tree]) -> None:
    print(f"{'construction':22} {'gold':>5} {'precision':>9} {'recall':>7} {'F1':>5}")
    for name, text in constructions().items():
        pattern = Pattern(text, exact_labels=True)
        wanted, found = places(pattern, gold), places(pattern, parses)
        right = 100 * (wanted & found).total()
        precision, recall = right / max(1, found.total()), right / max(1, wanted.total())
        f1 = 2 * right / max(1, found.total() + wanted.total())
        print(f"{name:22} {wanted.total():5} {precision:9.1f} {recall:7.1f} {f1:5.1f}")


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("model")
    options.add_argument("treebank")
    options.add_argument("--reader")
    args = options.parse_args()
    treebank = treebank_for(args.treebank, reader=args.reader)
    treebank.traces = True
    gold = [tree for tree in treebank.read(args.treebank) if clean(tree).words and is_english(tree)]
    words = (list(map(unescaped, clean(tree).words)) for tree in gold)
    results = Parser.load(args.model, any_language=True).parse_many(words, traces=True)
    print_scores(gold, [result.flat_tree() for result in results])


if __name__ == "__main__":
    main()
