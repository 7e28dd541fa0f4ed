"""Bring English treebanks to one style: that of the Penn Treebank's Wall Street Journal.

MASC and CRAFT follow later guidelines, each with habits of its own. The rules here follow the
bracketing guidelines of Treebank II (Bies et al. 1995). docs/reference/english.md lists them.
"""

from penn_style.adverbs import place_adverbs
from penn_style.asides import mark_asides
from penn_style.phrases import drop_wrappers, restyle_phrases
from penn_style.punctuation import place_punctuation
from penn_style.quantities import restyle_quantities
from penn_style.questions import restyle_questions
from penn_style.slips import mend_slips
from penn_style.words import join_hyphens, penn_tags
from sapar_allen.trees.nodes import from_nodes, to_nodes
from sapar_allen.trees.tree import Tree


def from_revised(tree: Tree, *, whole_words: bool = True) -> Tree:
    """Restyle a clean tree of MASC or CRAFT. `whole_words` joins what was split at hyphens."""
    if whole_words:
        tree = join_hyphens(tree)
    root = to_nodes(mark_asides(penn_tags(tree)))
    drop_wrappers(root)
    place_punctuation(root)
    restyle_quantities(root)
    restyle_phrases(root)
    place_adverbs(root)
    return from_nodes(root)


def with_regular_questions(tree: Tree) -> Tree:
    root = to_nodes(tree)
    restyle_questions(root)
    return from_nodes(root)


def from_mctb(tree: Tree) -> Tree:
    """The MCTB has the Penn style already, but for slips that recur."""
    root = to_nodes(mark_asides(tree))
    mend_slips(root)
    place_punctuation(root)
    return from_nodes(root)
