"""Score the confidence and the k best trees of each model, and of their ensemble, on a treebank.

The calibration error is the mean gap between probability and accuracy over the best trees'
brackets, in ten bins of equal width, each weighted by its brackets. The oracle takes the tree with
the highest F1 from each sentence's k best.
"""

from functools import reduce

import numpy
from common import options, read_trees, report

from sapar_allen import Parser
from sapar_allen.scoring.evalb import compare
from sapar_allen.scoring.rules import load_rules
from sapar_allen.scoring.totals import Totals
from sapar_allen.trees.syntax import parse_trees
from sapar_allen.trees.tree import Tree, are_right

BINS, K = 10, 10
RULES = load_rules("nk")


def measure(parser: Parser, trees: list[Tree]) -> dict[str, float]:
    records = ({"tokens": tree.words, "pos_tags": tree.tags} for tree in trees)
    results = parser.parse_many(records, confidence=True, k_best=K)
    sure, right, best, oracle = [], [], [], []
    for gold, result in zip(trees, results, strict=True):
        sure += [phrase.probability for phrase in result.constituents]
        (tree,) = parse_trees(result.brackets)
        right += are_right(tree, gold)
        best.append(compare(gold, tree, RULES).totals)
        ranked = [compare(gold, *parse_trees(x["tree"]), RULES).totals for x in result.k_best]
        oracle.append(max(ranked, key=lambda totals: totals.scores()["f1"]))
    bins = numpy.minimum((numpy.array(sure) * BINS).astype(int), BINS - 1)
    gaps = numpy.bincount(bins, numpy.subtract(sure, right))
    return {
        "f1": reduce(Totals.plus, best).scores()["f1"],
        f"oracle_f1_of_{K}": reduce(Totals.plus, oracle).scores()["f1"],
        "calibration_error": float(abs(gaps).sum() / len(sure)),
    }


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--model", required=True, nargs="+", help="one archive, or several")
    args = parser.parse_args()
    trees = read_trees(args.treebank)
    groups = {f"model_{number}": [model] for number, model in enumerate(args.model, start=1)}
    groups |= {"ensemble": args.model} if len(args.model) > 1 else {}
    results = {
        f"{name}_{key}": value
        for name, models in groups.items()
        for key, value in measure(Parser.load(*models), trees).items()
    }
    report(results, args.json)


if __name__ == "__main__":
    main()
