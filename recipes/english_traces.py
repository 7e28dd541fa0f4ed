"""Build the model that adds traces to English trees, from MASC, CRAFT and a few of our own.

It learns from trees alone, so it serves every English parser. The build takes under a minute.

example:
  python recipes/english_traces.py --corpora corpora
"""

import argparse
from dataclasses import replace
from pathlib import Path

from en_data import CRAFT_TRAIN, craft_trees

from sapar_allen.corpora.masc import Masc
from sapar_allen.corpora.treebank import Treebank
from sapar_allen.traces.finding import ENGLISH_MODEL
from sapar_allen.training.traces import learned_trace_model
from sapar_allen.trees.empty import empty_elements
from sapar_allen.trees.tree import Tree

_CRAFT_STEP = 3  # every third tree, since one genre must not outweigh the others
# Our own sentences, model-labelled, for three kinds that the corpora hardly have.
_RARE, _RARE_REPEATS = Path(__file__).with_name("rare_traces.trees"), 3
_WRAPPERS = ("TITLE", "HEADING", "CAPTION")  # CRAFT's, which no parser of ours gives


def _unwrapped(tree: Tree) -> Tree:
    kept = (bracket for bracket in tree.brackets if bracket.label not in _WRAPPERS)
    return replace(tree, brackets=tuple(kept))


def _quotes_as_the_penn_treebank(tree: Tree) -> bool:
    """Say if a tree gives an empty `that` to reported speech, and to that alone."""
    has_quotes = "``" in tree.tags or "''" in tree.tags
    for element in empty_elements(tree):
        if element.kind == "*T*" and element.label in ("S", "SBAR"):
            is_reported = len(element.brackets) > 1
            if element.label == "SBAR" or not (is_reported or has_quotes):
                return False
    return True


def main() -> None:
    layout = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=layout)
    parser.add_argument("--corpora", type=Path, required=True, metavar="FOLDER")
    parser.add_argument("-o", "--output", type=Path, default=ENGLISH_MODEL)
    args = parser.parse_args()
    masc = Masc(function_tags=True, traces=True).read(f"{args.corpora / 'masc'}#train")
    craft = craft_trees(args.corpora, CRAFT_TRAIN, traces=True)[::_CRAFT_STEP]
    rare = list(Treebank(traces=True).read(_RARE)) * _RARE_REPEATS
    trees = [*masc, *map(_unwrapped, craft), *rare]
    model = learned_trace_model(filter(_quotes_as_the_penn_treebank, trees))
    if model is None:
        parser.error("these trees have too few empty elements")
    model.save(args.output)


if __name__ == "__main__":
    main()
