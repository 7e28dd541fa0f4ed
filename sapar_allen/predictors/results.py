"""Other forms of the predictor's results."""

from typing import Any

from sapar_allen.trees.nested import check_depth, to_nltk
from sapar_allen.trees.tree import ROOT, Bracket, Tree


def result_tree(result: dict[str, Any]) -> Tree:
    """Return the tree over the words as they were given, with no escapes."""
    phrases = (Bracket(x["label"], x["start"], x["end"]) for x in result["constituents"])
    words = tuple(result["tokens"])
    return Tree(words, tuple(result["pos_tags"]), (Bracket(ROOT, 0, len(words)), *phrases))


def with_hierplane(result: dict[str, Any]) -> dict[str, Any]:
    """Add `hierplane_tree`, built by allennlp-models' own predictor, which it needs no part of."""
    from allennlp_models.structured_prediction.predictors import ConstituencyParserPredictor

    tree = result_tree(result)
    check_depth(tree)
    stock, root = object.__new__(ConstituencyParserPredictor), to_nltk(tree)
    top = root[0] if len(root) == 1 else root  # its trees have no TOP
    return result | {"hierplane_tree": stock._build_hierplane_tree(top, 0, is_root=True)}
