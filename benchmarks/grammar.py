"""What a model's grammar costs and mends: it parses the same sentences with it, and without it.

SENTENCES is a treebank, whose trees also give F1, or with --text a file of one sentence a line.
The faults are the matches of three patterns that hardly any tree of a person's has.
"""

import argparse
import time
from functools import partial
from pathlib import Path
from statistics import median

from common import read_trees, report

import sapar_allen
from sapar_allen import Parser, Result

PATTERNS = ("@S < VBD|VBZ|VBP !< @VP", "@S < NN|NNS|NNP|PRP", "@VP < (IN $+ @NP)")
SIDES = ("without", "with")
_TURN = 100  # sentences that one side parses, before the other has its turn


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("model")
    options.add_argument("sentences", metavar="SENTENCES")
    options.add_argument("--text", action="store_true")
    options.add_argument("--rounds", type=int, default=5)
    options.add_argument("--rules", default="collins", help="for F1 (default: %(default)s)")
    options.add_argument("--json", action="store_true")
    args = options.parse_args()
    if args.text:
        gold, sentences = [], Path(args.sentences).read_text("utf-8").splitlines()
    else:
        gold = read_trees(args.sentences)
        sentences = [{"tokens": tree.words, "pos_tags": tree.tags} for tree in gold]
    parser = Parser.load(args.model, any_language=True)
    parser._engine.backend.use_threads(1)
    (model,) = parser._engine.backend.models
    grammars = {"without": None, "with": model.grammar}

    def parse(side: str, some: list) -> tuple[list[Result], float]:
        model.grammar, start = grammars[side], time.process_time()
        results = list(parser.parse_many(some))
        for result in results:
            str(result)  # a user would want the brackets
        return results, time.process_time() - start

    parse("with", sentences[:_TURN])  # warms up
    order = sorted(
        range(len(sentences)), key=lambda k: len(gold[k].words if gold else sentences[k])
    )
    gold, sentences = [gold[k] for k in order if gold], [sentences[k] for k in order]
    seconds: dict[str, list[float]] = {side: [] for side in SIDES}
    parsed: dict[str, list[Result]] = {side: [] for side in SIDES}
    for first in range(0, len(sentences), _TURN):
        turn = partial(parse, some=sentences[first : first + _TURN])
        times: dict[str, list[float]] = {side: [] for side in SIDES}
        for number in range(args.rounds):
            for side in SIDES[:: -1 if number % 2 else 1]:  # so that neither is always first
                results, spent = turn(side)
                times[side].append(spent)
                parsed[side] += results if number == 0 else []
        for side in SIDES:
            seconds[side].append(median(times[side]))

    figures: dict[str, float] = {"sentences": len(sentences)}
    for side in SIDES:
        figures[f"sentences a CPU second, {side}"] = len(sentences) / sum(seconds[side])
        found = [list(sapar_allen.search(pattern, parsed[side])) for pattern in PATTERNS]
        if gold:
            figures[f"F1, {side}"] = sapar_allen.score(gold, parsed[side], rules=args.rules).f1
        else:
            figures[f"faults, {side}"] = sum(map(len, found))
    figures["share of speed lost"] = 1 - sum(seconds["without"]) / sum(seconds["with"])
    pairs = zip(*parsed.values(), strict=True)
    figures["trees changed"] = sum(one.brackets != other.brackets for one, other in pairs)
    report(figures, args.json)


if __name__ == "__main__":
    main()
