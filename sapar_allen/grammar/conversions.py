"""Other forms of a tree, which follow from its heads: dependencies, and a binary tree."""

from dataclasses import replace

from sapar_allen.errors import InputError
from sapar_allen.grammar.conllu import conllu_block, forms_of
from sapar_allen.grammar.universal.arcs import NO_HEAD
from sapar_allen.grammar.universal.conversion import Dependency, arcs_of, dependencies_in
from sapar_allen.grammar.universal.features import NO_FEATURES, features_of
from sapar_allen.text.lemmas import lemmas_of
from sapar_allen.text.sentence import Sentence
from sapar_allen.trees.functions import bare_label
from sapar_allen.trees.heads import HeadRules, head_children, head_words
from sapar_allen.trees.indexed import IndexedTree
from sapar_allen.trees.tree import Bracket, Tree

FORMS = ("trees", "binarised", "conllu", "collins")
IN_BLOCKS = ("conllu", "collins")  # of several lines


def written_as(form: str, tree: Tree, sentence: Sentence, rules: HeadRules | None = None) -> str:
    """Return a sentence's tree in one of the `FORMS`, less the last line break."""
    if form not in IN_BLOCKS:
        return str(binarised(tree, rules) if form == "binarised" else tree)
    check_rules_suit(form, rules)
    sentence = sentence.without_escapes()
    if form == "conllu":
        arcs = arcs_of(tree)
        found, features = dependencies_in(arcs), features_of(arcs)
        lemmas = lemmas_of(forms_of(sentence), tree.tags)
    else:  # `dep` is CoNLL-U's word for an unlabelled relation
        heads = dependencies(tree, rules)
        found = [Dependency(head, "root" if head == NO_HEAD else "dep", "_") for head in heads]
        lemmas = features = [NO_FEATURES] * len(heads)
    return conllu_block(sentence, tree.tags, found, lemmas, features)


def check_rules_suit(form: str, rules: object) -> None:
    """Raise an `InputError` if head rules, or their name, are given for the form `conllu`."""
    if form == "conllu" and rules is not None:
        raise InputError(
            "`conllu` has Universal Dependencies, which take no head rules. For the dependencies "
            "that follow from your rules, ask for the format `collins`"
        )


def dependencies(tree: Tree, rules: HeadRules | None = None) -> list[int]:
    """Return the position of the word that each word depends on, or NO_HEAD for the root's head."""
    indexed = IndexedTree(tree)
    word_of = [*head_words(tree, rules), *range(len(tree.words))]  # by node
    heads = [NO_HEAD] * len(tree.words)
    for node in range(1, indexed.first_word):
        governor = word_of[indexed.parents[node]]
        if word_of[node] != governor:
            heads[word_of[node]] = governor
    return heads


def binarised(tree: Tree, rules: HeadRules | None = None) -> Tree:
    """Return the tree with at most two children under each phrase. New phrases are `@X` under X.

    A phrase's head takes its right sisters one by one, and then its left ones.
    """
    indexed = IndexedTree(tree)
    added = []
    for phrase, head in enumerate(head_children(indexed, rules)):
        children = indexed.children(phrase)
        label = f"@{bare_label(indexed.labels[phrase])}"
        rank = children.index(head)
        start, end = indexed.bounds(head)
        sisters = [*children[rank + 1 :], *reversed(children[:rank])]
        for sister in sisters[:-1]:  # the phrase itself takes the last
            first, last = indexed.bounds(sister)
            start, end = min(start, first), max(end, last)
            added.append(Bracket(label, start, end))
    brackets = sorted([*tree.brackets, *added], key=lambda bracket: (bracket.start, -bracket.end))
    return replace(tree, brackets=tuple(brackets))
