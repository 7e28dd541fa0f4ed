"""Count the sentences that the language check refuses, and time it.

A file of `.txt` has a sentence on each line. Any other is a treebank.

    python benchmarks/languages.py masc#test german.txt
"""

import argparse
import time

from sapar_allen.corpora.masc import Masc
from sapar_allen.corpora.treebank import Treebank
from sapar_allen.files.lines import read_lines
from sapar_allen.text.language import other_language
from sapar_allen.text.words import find_words


def sentences_in(path: str) -> list[list[str]]:
    if path.endswith(".txt"):
        return [find_words(line).words for line in read_lines(path) if line.strip()]
    treebank = (Masc if "masc" in path else Treebank)(skip_bad_trees=True)
    return [list(tree.words) for tree in treebank.read(path)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+")
    parser.add_argument("--language", default="en", help="the model's")
    parser.add_argument("--show", action="store_true", help="print the rarer outcome's sentences")
    args = parser.parse_args()
    for path in args.paths:
        sentences, start = sentences_in(path), time.process_time()
        found = [other_language(words, args.language) for words in sentences]
        each = 1e6 * (time.process_time() - start) / len(sentences)
        refused = sum(map(bool, found))
        share = f"{refused} of {len(found)} refused ({refused / len(found):.2%})"
        print(f"{path}: {share}, {each:.0f} microseconds each")
        for words, other in zip(sentences, found, strict=True):
            if args.show and bool(other) == (2 * refused < len(found)):
                print(f"    {other}: {' '.join(words)[:150]}")


if __name__ == "__main__":
    main()
