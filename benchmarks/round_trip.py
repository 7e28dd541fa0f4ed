"""Turn English trees into Universal Dependencies and back, and score them against the originals.

WH phrases count as plain ones, since the conversion from UD has no labels of their own for them.

example:
  python benchmarks/round_trip.py nltk:treebank#160-179
"""

import argparse
from dataclasses import replace

from sapar_allen import read_trees, score
from sapar_allen.corpora.treebank import Treebank
from sapar_allen.grammar.conversions import written_as
from sapar_allen.text.sentence import Sentence
from sapar_allen.trees.functions import without_functions
from sapar_allen.trees.tree import Tree


def there_and_back(tree: Tree) -> Tree:
    """Return the phrases that come back from a tree's CoNLL-U, over the tree's own leaves."""
    block = written_as("conllu", tree, Sentence(tree.words, has_leaves=True))
    (entry,) = Treebank().entries_in("", block.splitlines())
    if entry.tree is None:
        raise ValueError(entry.problem)
    return replace(tree, brackets=entry.tree.brackets)


def plain(tree: Tree) -> Tree:
    """Return a tree with no function tags, and with NP for WHNP and so on."""
    brackets = without_functions(tree).brackets
    renamed = (bracket._replace(label=bracket.label.removeprefix("WH")) for bracket in brackets)
    return replace(tree, brackets=tuple(renamed))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebank")
    trees = list(read_trees(parser.parse_args().treebank, function_tags=True))
    report = score(list(map(plain, trees)), list(map(there_and_back, trees)))
    print(f"F1 {report.f1:.2f}")


if __name__ == "__main__":
    main()
