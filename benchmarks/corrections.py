"""Correct parses as a person would, one bracket at a time, until they have the gold brackets.

Each step requires the widest missing gold phrase, or else forbids the widest wrong one.
It also counts the rare chains that a step brings in, though not all their labels were required.
For that, each noun phrase of the first parses is forbidden too, and one word required as an ADVP.
"""

import argparse
import random
from collections import Counter

from common import report

from sapar_allen import Parser, Result
from sapar_allen.corpora.treebank import Treebank
from sapar_allen.trees.tree import Bracket, Tree

MOST_STEPS = 60
RARE = 10  # a chain that the training trees have fewer times


def rare_chains_brought_in(record: dict, result: Result, first: Tree, seen: Counter) -> int:
    required = {Bracket(item["label"], item["start"], item["end"]) for item in record["require"]}
    return sum(
        seen[labels] < RARE and not all(Bracket(label, start, end) in required for label in labels)
        for start, end, labels in set(result.flat_tree().spans()) - set(first.spans())
    )


def single_corrections(first: Tree, chance: random.Random) -> list[dict]:
    word = chance.randrange(len(first.words))
    plain = {"tokens": first.words, "require": [], "forbid": []}
    nouns = (phrase._asdict() for phrase in first.brackets if phrase.label == "NP")
    adverb = Bracket("ADVP", word, word + 1)._asdict()
    return [plain | {"require": [adverb]}, *(plain | {"forbid": [noun]} for noun in nouns)]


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
    seen = parser._engine.backend.models[0].grammar.counts.chains
    results = parser.parse_many(gold.words for gold in golds)
    firsts = {gold.words: one.flat_tree() for gold, one in zip(golds, results, strict=True)}
    chance = random.Random(0)
    for first in firsts.values():
        records = single_corrections(first, chance)
        for record, result in zip(records, parser.parse_many(records), strict=True):
            counts["corrections"] += 1
            counts["rare chains"] += rare_chains_brought_in(record, result, first, seen)
    for step in range(MOST_STEPS + 1):
        results = list(parser.parse_many(record for _, record in going))
        pending, going = going, []
        for (gold, record), result in zip(pending, results, strict=True):
            if result.error:
                counts["refused"] += 1
                continue
            counts["corrections"] += step > 0
            counts["rare chains"] += rare_chains_brought_in(
                record, result, firsts[gold.words], seen
            )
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
    names = ("right at once", "reached", "refused", "corrections", "rare chains")
    figures = {name: counts[name] for name in names}
    figures |= {"sentences": len(golds), "steps a bracket": counts["steps"] / counts["faults"]}
    report(figures, args.json)


if __name__ == "__main__":
    main()
