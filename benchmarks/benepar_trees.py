"""Hold our trees against benepar's own, in a FOLDER that benepar_models.py wrote, and time ours."""

import argparse
import tempfile
import time
from pathlib import Path

from sapar_allen import Parser
from sapar_allen.exporting.export import export
from sapar_allen.trees.syntax import parse_trees


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("folder", type=Path)
    options.add_argument("--precision", choices=("fp32", "int8"), default="fp32")
    args = options.parse_args()
    for file in sorted(args.folder.glob("*.trees")):
        theirs = parse_trees(file.read_text("utf-8").replace("(UNK ", "(XX "))
        with tempfile.TemporaryDirectory() as folder:
            export(str(file.with_suffix("")), copy := Path(folder, "model.tar.gz"), args.precision)
            parser = Parser.load(copy)
        start = time.perf_counter()
        ours = [result.brackets for result in parser.parse_many(tree.words for tree in theirs)]
        speed = len(ours) / (time.perf_counter() - start)
        same = sum(tree == str(other) for tree, other in zip(ours, theirs, strict=True))
        print(f"{file.stem}: {same} of {len(ours)} are the same; {speed:.1f} sentences a second")


if __name__ == "__main__":
    main()
