"""Check that a treebank is read whole, and time reading, searching and scoring it."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

from common import options, race, read_trees, report

from sapar_allen import search
from sapar_allen.corpora.datapath import DataPath, tree_files
from sapar_allen.corpora.treebank import Treebank
from sapar_allen.trees.tree import Tree

LEAF = re.compile(r"\(([^\s()]+)\s+([^\s()]+)\s*\)", re.ASCII)


def main() -> None:
    args = options(__doc__).parse_args()
    files = tree_files(DataPath.parse(args.treebank).location)
    text = "\n".join(file.read_text(encoding="utf-8") for file in files) + "\n"
    with tempfile.TemporaryDirectory() as folder:
        once, tenfold, thousand = (Path(folder, name) for name in ("1", "10", "1000"))
        once.write_text(text, encoding="utf-8")
        tenfold.write_text(text * 10, encoding="utf-8")
        trees = read_trees(str(once))
        thousand.write_text("".join(f"{tree}\n" for tree in trees[:1000]), encoding="utf-8")
        score = [sys.executable, "-m", "sapar_allen", "score", thousand, thousand]
        times = race(
            {
                "once": lambda: sum(1 for _ in Treebank().read(once)),
                "search": lambda: sum(1 for _ in search("VP < PP", once, exact_labels=True)),
                "tenfold": lambda: sum(1 for _ in Treebank().read(tenfold)),
                "score": lambda: subprocess.run(score, check=True, capture_output=True),
            },
            rounds=3,
        )
    words = [word for tree in trees for word in tree.words]
    results = {
        "trees": len(trees),
        "words": len(words),
        "no_word_lost": words == [word for tag, word in LEAF.findall(text) if tag != "-NONE-"],
        "all_survive_spans": all(Tree.from_spans(t.words, t.tags, t.spans()) == t for t in trees),
        "seconds_once": times["once"],
        "seconds_tenfold": times["tenfold"],
        "time_ratio": times["tenfold"] / times["once"],
        "search_against_reading": times["search"] / times["once"],
        "seconds_to_score_1000_trees": times["score"],
    }
    report(results, args.json)


if __name__ == "__main__":
    main()
