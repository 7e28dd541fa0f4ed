"""The output key `hierplane_tree`, for the viewer that allennlp-models' parser feeds."""

from typing import Any

from allennlp_models.structured_prediction.predictors import ConstituencyParserPredictor

from sapar_allen.trees.nested import check_depth, to_nltk
from sapar_allen.trees.tree import Tree


def hierplane_tree(tree: Tree) -> dict[str, Any]:
    """Return a tree as the nested dictionaries that the Hierplane viewer draws.

    It is built by allennlp-models' own predictor, of which the method needs no other part.
    """
    check_depth(tree)
    stock = object.__new__(ConstituencyParserPredictor)
    root = to_nltk(tree)
    top = root[0] if len(root) == 1 else root  # its trees have no TOP
    return stock._build_hierplane_tree(top, 0, is_root=True)
