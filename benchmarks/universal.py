"""Score a model on each treebank of a folder of CoNLL-U: with gold words, and from the typed text.

The gold trees are those that the reader converts. Punctuation counts, and the root does not.
"""

import argparse
import json
import statistics
from collections.abc import Sequence

from sapar_allen import Parser, score
from sapar_allen.corpora.converted import UniversalDependencies
from sapar_allen.corpora.datapath import DataPath
from sapar_allen.trees.syntax import Entry, Typed


def places(typed: Typed) -> set[tuple[int, int]]:
    pairs = zip(typed.starts(), typed.words, strict=True)
    return {(start, start + len(word)) for start, word in pairs}


def figures(parser: Parser, entries: Sequence[Entry]) -> dict[str, float]:
    gold = [entry.tree for entry in entries]
    typed = [entry.typed for entry in entries if entry.typed]
    given = list(parser.parse_many(sentence.words for sentence in typed))
    raw = list(parser.parse_many(sentence.text for sentence in typed))
    right = sum(
        len(places(one) & set(other.offsets)) for one, other in zip(typed, raw, strict=True)
    )
    words = sum(len(one.words) for one in typed) + sum(len(result.tokens) for result in raw)
    with_gold_words = score(gold, given)
    return {
        "F1": with_gold_words.f1,
        "tags": with_gold_words.everything.scores()["tagging_accuracy"],
        "word F1": 200 * right / words,
        "F1 from text": score(gold, raw, align=True).f1,
    }


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("model")
    options.add_argument("treebanks")
    options.add_argument("--json", action="store_true")
    args = options.parse_args()
    parser, reader = Parser.load(args.model), UniversalDependencies()
    table = {}
    for file in reader.some_files(DataPath.parse(args.treebanks)):
        entries = [entry for entry, _ in reader.read_with_entries(file)]
        table[file.name.partition(".")[0]] = row = figures(parser, entries)
    table["mean"] = {name: statistics.mean(row[name] for row in table.values()) for name in row}
    if args.json:
        print(json.dumps(table, indent=2))
        return
    print(f"{'':14}", *(f"{name:>12}" for name in row))
    for treebank, row in table.items():
        print(f"{treebank:14}", *(f"{figure:12.1f}" for figure in row.values()))


if __name__ == "__main__":
    main()
