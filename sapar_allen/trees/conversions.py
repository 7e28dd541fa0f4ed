"""Other forms of a tree, which follow from its heads: dependencies, and a binary tree."""

from dataclasses import replace

from sapar_allen.trees.escapes import unescaped
from sapar_allen.trees.functions import bare_label
from sapar_allen.trees.heads import HeadRules, head_children, head_words
from sapar_allen.trees.indexed import IndexedTree
from sapar_allen.trees.tree import Bracket, Tree

NO_HEAD = -1
FORMS = ("trees", "binarised", "conllu")


def written_as(form: str, tree: Tree, rules: HeadRules | None = None) -> str:
    """Return one of the `FORMS`, less its last line break."""
    if form == "conllu":
        return conllu(tree, rules)
    return str(binarised(tree, rules) if form == "binarised" else tree)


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


def conllu(tree: Tree, rules: HeadRules | None = None) -> str:
    """The relations are `root` and `dep`, which is CoNLL-U's word for an unlabelled one."""
    words = [unescaped(word) for word in tree.words]
    lines = [f"# text = {' '.join(words)}"]
    for position, head in enumerate(dependencies(tree, rules)):
        relation = "root" if head == NO_HEAD else "dep"
        columns = (position + 1, words[position], "_", "_", tree.tags[position], "_", head + 1)
        lines.append("\t".join(map(str, (*columns, relation, "_", "_"))))
    return "\n".join(lines) + "\n"


def binarised(tree: Tree, rules: HeadRules | None = None) -> Tree:
    """The head takes its right sisters one by one, and then its left ones. New phrases are @X."""
    indexed, added = IndexedTree(tree), []
    for phrase, head in enumerate(head_children(indexed, rules)):
        children, label = indexed.children(phrase), f"@{bare_label(indexed.labels[phrase])}"
        rank = children.index(head)
        start, end = indexed.bounds(head)
        for sister in [*children[rank + 1 :], *reversed(children[:rank])][:-1]:
            first, last = indexed.bounds(sister)
            start, end = min(start, first), max(end, last)
            added.append(Bracket(label, start, end))
    brackets = sorted([*tree.brackets, *added], key=lambda bracket: (bracket.start, -bracket.end))
    return replace(tree, brackets=tuple(brackets))
