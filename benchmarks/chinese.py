"""Score a Chinese model with gold words, on raw text, and behind jieba if it is installed."""

import argparse
from importlib.util import find_spec
from itertools import accumulate, pairwise

from common import report

from sapar_allen import Parser, read_trees, score
from sapar_allen.trees.escapes import unescaped

RULES = "spmrl_nk"


def places(words: list[str]) -> set[tuple[int, int]]:
    return set(pairwise(accumulate(map(len, words), initial=0)))


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("model")
    options.add_argument("treebank")
    options.add_argument("--json", action="store_true")
    args = options.parse_args()
    gold = list(read_trees(args.treebank))
    words = [list(map(unescaped, tree.words)) for tree in gold]
    parser = Parser.load(args.model, any_language=True)
    given = parser.parse_many({"tokens": tree.words, "pos_tags": tree.tags} for tree in gold)
    figures = {"sentences": len(gold), "F1, gold words": score(gold, list(given), rules=RULES).f1}
    segmenters = ["model", "jieba"] if find_spec("jieba") else ["model"]
    for name in segmenters:
        parser = Parser.load(args.model, segmenter=name, any_language=True)
        results = list(parser.parse_many(map("".join, words)))
        found = [[] if result.error else result.tokens for result in results]
        right = sum(len(places(a) & places(b)) for a, b in zip(words, found, strict=True))
        figures[f"word F1, {name}"] = 200 * right / sum(map(len, [*words, *found]))
        figures[f"F1, {name}"] = score(gold, results, rules=RULES, align=True).f1
    report(figures, args.json)


if __name__ == "__main__":
    main()
