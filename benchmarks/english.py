"""Score an English model as its card does: brackets, POS tags, function tags, and raw text.

Each TREES is a treebank path. recipes/build.py leaves the card's sets in runs/MODEL/scoring.
The last report pools them all, and gives F1 by the sentences' length.
"""

import argparse
from collections import Counter
from dataclasses import replace
from functools import partial
from typing import Any

import numpy
from common import report
from nltk.tokenize.treebank import TreebankWordDetokenizer

import sapar_allen
from sapar_allen import Parser, Result, Tree, read_trees
from sapar_allen.text.words import find_words
from sapar_allen.trees.escapes import plain_text
from sapar_allen.trees.functions import bare_label, functions_of, without_functions
from sapar_allen.trees.syntax import parse_trees
from sapar_allen.trees.tree import are_right

FEWEST_PHRASES = 100  # with a function tag, for it to be reported
score = partial(sapar_allen.score, rules="collins")
LENGTHS = [(1, 20), (21, 40), (41, 70), (71, 99), (100, 149), (150, 1000), (71, 1000)]  # words
CURLY = {"``": "“", "''": "”"}


def without_nml(tree: Tree) -> Tree:
    kept = (phrase for phrase in tree.brackets if bare_label(phrase.label) != "NML")
    return replace(tree, brackets=tuple(kept))


def on_gold_words(result: Result, gold: Tree) -> Tree:
    """EVALB finds punctuation by its tag, so the gold tags go in, as is usual."""
    return replace(parse_trees(result.brackets)[0], words=gold.words, tags=gold.tags)


def only(tag: str, tree: Tree) -> Tree:
    root, *phrases = tree.brackets
    tagged = (phrase for phrase in phrases if tag in functions_of(phrase.label))
    return replace(tree, brackets=(root, *tagged))


def as_typed(tree: Tree) -> str:
    """Join a treebank's words as a person would type them, with curly quotes."""
    words = [
        CURLY[tag] if tag in CURLY and plain_text(word) == '"' else plain_text(word)
        for word, tag in zip(tree.words, tree.tags, strict=True)
    ]
    text = TreebankWordDetokenizer().detokenize(words)
    return text.replace("“ ", "“").replace(" ”", "”").replace("'", "’")


def calibration_error(results: list[Result], trees: list[Tree], gold: list[Tree]) -> float:
    sure = numpy.array([phrase.probability for result in results for phrase in result.constituents])
    pairs = zip(map(without_functions, trees), map(without_functions, gold), strict=True)
    right = numpy.array([is_right for pair in pairs for is_right in are_right(*pair)])
    gaps = numpy.bincount(numpy.minimum((sure * 10).astype(int), 9), sure - right)
    return float(abs(gaps).sum() / len(sure))


def measure(parser: Parser, gold: list[Tree], *, raw: bool) -> tuple[dict[str, Any], list[Tree]]:
    """Return the scores, and the parser's trees."""
    sentences = (tree.words for tree in gold)
    results = list(parser.parse_many(sentences, function_tags=True, confidence=True))
    trees = list(map(on_gold_words, results, gold))
    pairs = [
        pair
        for result, tree in zip(results, gold, strict=True)
        for pair in zip(result.pos_tags, tree.tags, strict=True)
    ]
    found = {
        "sentences": len(gold),
        "f1": score(gold, trees).f1,
        "tagging": 100 * sum(ours == theirs for ours, theirs in pairs) / len(pairs),
        "calibration_error": calibration_error(results, trees, gold),
    }
    labels = (phrase.label for tree in gold for phrase in tree.brackets)
    counts = Counter(tag for label in labels for tag in functions_of(label))
    for tag, count in counts.most_common():
        if count >= FEWEST_PHRASES:
            found[f"{tag}_f1"] = score(
                [only(tag, tree) for tree in gold], [only(tag, tree) for tree in trees]
            ).f1
    if raw:
        same = [k for k, tree in enumerate(gold) if has_same_words(tree)]
        chosen = [gold[k] for k in same]
        typed = map(on_gold_words, parser.parse_many(map(as_typed, chosen)), chosen)
        found["same_words"] = len(same)
        found["same_words_f1"] = score(chosen, [trees[k] for k in same]).f1
        found["same_words_raw_f1"] = score(chosen, typed).f1
    return found, trees


def by_length(gold: list[Tree], trees: list[Tree]) -> dict[str, Any]:
    found = {}
    for least, most in LENGTHS:
        chosen = [k for k, tree in enumerate(gold) if least <= len(tree.words) <= most]
        if chosen:
            f1 = score([gold[k] for k in chosen], [trees[k] for k in chosen]).f1
            found[f"{least}_to_{most}_words"] = {"sentences": len(chosen), "f1": round(f1, 2)}
    return found


def has_same_words(tree: Tree) -> bool:
    words, _ = find_words(as_typed(tree))
    return list(map(plain_text, words)) == list(map(plain_text, tree.words))


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("model", metavar="MODEL")
    options.add_argument("paths", nargs="+", metavar="TREES")
    options.add_argument("--raw", action="store_true", help="also parse the sentences as typed")
    options.add_argument("--json", action="store_true")
    args = options.parse_args()
    parser = Parser.load(args.model, any_language=True)
    all_gold, all_trees = [], []
    for path in args.paths:
        gold = [without_nml(tree) for tree in read_trees(path, function_tags=True)]
        scores, trees = measure(parser, gold, raw=args.raw)
        report({"trees": path} | scores, args.json)
        all_gold += gold
        all_trees += trees
    report(by_length(all_gold, all_trees), args.json)


if __name__ == "__main__":
    main()
