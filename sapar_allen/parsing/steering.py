"""Let a tag that a user has fixed steer the tree, by turning it into constraints."""

from collections.abc import Iterator, Sequence
from itertools import chain

from sapar_allen.errors import InputError
from sapar_allen.decoding.request import Request
from sapar_allen.trees.constraints import Chain, Constraints
from sapar_allen.trees.grammar import VERBS, Grammar
from sapar_allen.trees.nested import parents
from sapar_allen.trees.tree import Bracket, Tree

_USUAL_PHRASES = {"V": "VP", "N": "NP", "J": "ADJP", "R": "ADVP"}  # by a tag's first letter
_VERBS = frozenset(VERBS.split())


def has_fixed_tags(request: Request) -> bool:
    """Tags for all the words are a tagger's or a treebank's, and steer nothing."""
    return request.tags is not None and any(request.tags) and not all(request.tags)


def steered(
    request: Request, ranked: Iterator[Tree], grammar: Grammar, chains: Sequence[Chain]
) -> Constraints | None:
    """Return constraints that give the first of `ranked` in which the fixed tags fit.

    If there is none, each word that does not fit in the best tree becomes a phrase of its own.
    """
    known, best = request.constraints or Constraints(), next(ranked)
    fixed = [position for position, tag in enumerate(request.tags or ()) if tag]
    unfit = [position for position in fixed if not _fits(best, position, grammar)]
    if not unfit:
        return request.constraints
    elsewhere = {
        one for one in grammar.faults(best) if not any(one.start <= k < one.end for k in unfit)
    }
    fitting = (tree for tree in ranked if all(_fits(tree, word, grammar) for word in fixed))
    first = next(fitting, None)
    sound = (tree for tree in chain([first], fitting) if tree and grammar.faults(tree) <= elsewhere)
    if tree := next(sound, first):
        ours, theirs = set(tree.brackets), set(best.brackets)
        above = {tree.brackets[parents(tree)[1][word]] for word in fixed} - {tree.brackets[0]}
        return known.with_more(sorted(above | (ours - theirs)), sorted(theirs - ours))
    labels = ((_USUAL_PHRASES.get(best.tags[position][0]), position) for position in unfit)
    more = known.with_more([Bracket(label, k, k + 1) for label, k in labels if label], ())
    try:
        more.check(chains)
    except InputError:  # the user's own constraints win
        return request.constraints
    return more


def _fits(tree: Tree, position: int, grammar: Grammar) -> bool:
    of_words, tag = parents(tree)[1], tree.tags[position]
    phrase = tree.brackets[parent := of_words[position]]
    before = [tree.tags[k] for k in range(phrase.start, position) if of_words[k] == parent]
    is_second_verb = tag in _VERBS and "CC" not in before and not _VERBS.isdisjoint(before)
    is_astray = parent == 0 and tag[0] in _USUAL_PHRASES
    is_unfit = grammar.is_barred(tag, phrase) or is_second_verb or is_astray
    return not grammar.needs or not (is_unfit or phrase in grammar.faults(tree))
