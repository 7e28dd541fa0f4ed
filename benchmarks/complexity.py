"""How far the measures from a model's trees agree with those from gold trees.

The treebank is cut into groups of sentences, which stand for short essays.
"""

import numpy
from common import options, report
from more_itertools import chunked

from sapar_allen import Parser, measure, read_trees
from sapar_allen.grammar.complexity import RATIOS


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--model", default="en")
    parser.add_argument("--group", type=int, default=20, metavar="N", help="default: %(default)s")
    args = parser.parse_args()
    gold = list(read_trees(args.treebank))
    results = Parser.load(args.model, any_language=True).parse_many(tree.words for tree in gold)
    groups = zip(chunked(gold, args.group), chunked(results, args.group), strict=True)
    pairs = [(measure(theirs), measure(ours)) for theirs, ours in groups if len(ours) == args.group]
    found = {}
    for name in (*RATIOS, "depth", "yngve", "frazier"):
        known = [(theirs[name], ours[name]) for theirs, ours in pairs]
        from_gold, from_model = numpy.array([pair for pair in known if None not in pair]).T
        correlation = numpy.corrcoef(from_gold, from_model)[0, 1]
        gap = from_model.mean() / from_gold.mean() - 1
        found[name] = f"r {correlation:.3f}, mean {gap:+.1%}, in {len(from_gold)} groups"
    report(found, args.json)


if __name__ == "__main__":
    main()
