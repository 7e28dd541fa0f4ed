"""Give the share of the sentences in constructions.txt whose trees match their patterns."""

import argparse
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from sapar_allen import Parser, search

SUITE = Path(__file__).with_suffix(".txt")


class Case(NamedTuple):
    kind: str
    sentence: str
    pattern: str


def cases() -> Iterator[Case]:
    _, *blocks = SUITE.read_text("utf-8").split("\n\n")
    for block in blocks:
        title, pattern, *lines = block.strip().splitlines()
        for line in lines:
            sentence, words = line.split(" | ")
            quoted = [f'"{word}"' for word in words.split()]
            yield Case(title.strip("[]"), sentence, pattern.format(*quoted))


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("model", metavar="MODEL")
    options.add_argument("--failures", action="store_true", help="also print the wrong trees")
    args = options.parse_args()
    suite, right = list(cases()), Counter[str]()
    sentences = [case.sentence for case in suite]
    results = Parser.load(args.model).parse_many(sentences, function_tags=True)
    for case, result in zip(suite, results, strict=True):
        if any(search(case.pattern, [result])):
            right[case.kind] += 1
        elif args.failures:
            print(f"{case.kind}\t{result}")
    for kind, count in Counter(case.kind for case in suite).items():
        print(f"{kind}\t{right[kind]} of {count}")
    print(f"all\t{right.total()} of {len(suite)}, {right.total() / len(suite):.1%}")


if __name__ == "__main__":
    main()
