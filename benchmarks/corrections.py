"""Correct parses as a person would, one bracket at a time, until they have the gold brackets.

Each step requires the widest missing gold phrase, or else forbids the widest wrong one.
"""

import argparse
import random
from collections import Counter

from common import report

from sapar_allen import Parser
from sapar_allen.corpora.treebank import Treebank

MOST_STEPS = 60


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("model")
    options.add_argument("treebank")
    options.add_argument("--sentences", type=int, default=500)
    options.add_argument("--json", action="store_true")
    args = options.parse_args()
    parser = Parser.load(args.model, any_language=True)
    golds = random.Random(0).sample(list(Treebank().read(args.treebank)), args.sentences)
    going = [(gold, {"tokens": gold.words, "require": [], "forbid": []}) for gold in golds]
    counts: Counter[str] = Counter()
    for step in range(MOST_STEPS + 1):
        results = list(parser.parse_many(record for _, record in going))
        pending, going = going, []
        for (gold, record), result in zip(pending, results, strict=True):
            if result.error:
                counts["refused"] += 1
                continue
            ours, right = Counter(result.flat_tree().brackets[1:]), Counter(gold.brackets[1:])
            missing, wrong = right - ours, ours - right
            if not step:
                record["id"] = missing.total() + wrong.total()
                counts["right at once"] += not record["id"]
            if not (missing or wrong):
                counts.update(reached=1, steps=step, faults=record["id"])
                continue
            widest = max(missing or wrong, key=lambda bracket: bracket.end - bracket.start)
            record["require" if missing else "forbid"].append(widest._asdict())
            going.append((gold, record))
    figures = {name: counts[name] for name in ("right at once", "reached", "refused")}
    figures |= {"sentences": len(golds), "steps a bracket": counts["steps"] / counts["faults"]}
    report(figures, args.json)


if __name__ == "__main__":
    main()
