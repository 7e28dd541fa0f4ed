import random

import pytest

from sapar_allen import read_trees
from sapar_allen.training.examples import add_long_trees
from sapar_allen.training.lengthening import LONGEST, SHORTEST, long_trees
from sapar_allen.trees.constraints import keep_labels
from sapar_allen.trees.nodes import to_nodes
from sapar_allen.trees.syntax import parse_trees
from tests.support import PTB

ENGLISH = list(read_trees(f"{PTB}#train", reader="ptb")) * 5
CLAUSES = ["(IP (NP (PN 我)) (VP (VV 看) (NP (NN 书))))", "(IP (NP (PN 他)) (VP (VV 走) (AS 了)))"]
CHINESE = parse_trees("(TOP (IP {} (PU ，) {} (PU 。)))".format(*CLAUSES) * 500)


def neighbours(trees):
    """Return each pair of sisters, and each first child, with its parent's label."""
    pairs = set()
    for phrase in (phrase for tree in trees for phrase in to_nodes(tree).phrases()):
        kinds = [child.kind for child in phrase.children]
        pairs |= {(phrase.kind, *pair) for pair in zip(["", *kinds], kinds, strict=False)}
    return pairs


@pytest.mark.parametrize("trees", [ENGLISH, CHINESE])
def test_grown_trees_are_long_and_keep_to_the_treebanks_own_grammar(trees):
    grown = long_trees(trees, random.Random(0))
    lengths = [len(tree.words) for tree in grown]
    assert min(lengths) >= SHORTEST and 100 < max(lengths) <= LONGEST
    assert 0.05 < sum(lengths) / sum(len(tree.words) for tree in trees) < 0.15
    assert neighbours(grown) <= neighbours(trees)
    assert grown == long_trees(trees, random.Random(0))


def test_partial_and_deep_trees_are_not_grown():
    partial = [keep_labels(tree, ["NP"]) for tree in ENGLISH]
    deep = parse_trees("(TOP " + "(S " * 1200 + "(NN a) " * 9 + ")" * 1201) * 100
    assert long_trees([*partial, *deep], random.Random(0)) == []


def test_they_are_put_beside_each_file(tmp_path):
    (tmp_path / "a.trees").write_text("".join(f"{tree}\n" for tree in ENGLISH))
    add_long_trees(tmp_path)
    found = list(read_trees(tmp_path))
    assert [tree for tree in found if len(tree.words) < SHORTEST] == ENGLISH != found
