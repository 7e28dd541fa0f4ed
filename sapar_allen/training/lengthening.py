"""Long trees made of a treebank's own phrases, in any language.

A parser that has learned from short sentences alone falls apart on long ones: it has never seen
such positions, nor such wide spans. Treebanks have few long trees, so we grow more. A tree gains
another sentence, a list gains another member, or a phrase gives way to a longer one of its kind.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from copy import deepcopy

from sapar_allen.trees.constraints import is_partial
from sapar_allen.trees.nested import depth
from sapar_allen.trees.nodes import Node, from_nodes, to_nodes
from sapar_allen.trees.tree import ROOT, Tree

SHORTEST, LONGEST = 60, 200  # words, of a grown tree
_SHARE = 0.1  # the grown trees' words, as a share of the treebank's
_LONGEST_SOURCE = 60  # words
_MOST_SOURCES = 10_000  # trees, which bounds the time and memory that a large treebank takes
_DEEPEST = 50  # brackets
_TRIES = 60  # steps for one tree, since many find nothing that fits
_FEWEST_WORDS = 4  # of a phrase that may give way


def worth_learning(trees: Iterable[Tree]) -> list[Tree]:
    """Return the trees without repeated sentences, and without the very long ones.

    Those are seldom one sentence, and cost the most.
    """
    return list({tree.words: tree for tree in trees if len(tree.words) <= LONGEST}.values())


def long_trees(trees: Sequence[Tree], chance: random.Random) -> list[Tree]:
    """Return grown trees with about a tenth as many words as `trees`, or fewer if none grows."""
    sources = [tree for tree in trees if _is_source(tree)]
    stock = _Stock(chance.sample(sources, min(len(sources), _MOST_SOURCES)), chance)
    wanted = _SHARE * sum(len(tree.words) for tree in trees)
    grown = []
    while stock.sentences and wanted >= SHORTEST:
        # Real sentences get rarer as they get longer, and so do these.
        length = round(SHORTEST * (LONGEST / SHORTEST) ** chance.random() ** 1.5)
        wanted -= length
        tree = stock.grow(length)
        if len(tree.words) >= SHORTEST:
            grown.append(tree)
    return grown


def _is_source(tree: Tree) -> bool:
    """Say if a tree may lend its phrases: it is whole, of a modest length, and not too deep."""
    is_small = _FEWEST_WORDS <= len(tree.words) <= _LONGEST_SOURCE and depth(tree) <= _DEEPEST
    return is_small and not is_partial(tree)


class _Stock:
    """A treebank's phrases, sorted by where they fit."""

    def __init__(self, trees: Sequence[Tree], chance: random.Random) -> None:
        self._chance = chance
        self._inner_words = Counter(word for tree in trees for word in tree.words[1:])
        self._by_place: dict[tuple[str, ...], list[Node]] = defaultdict(list)
        self._members: dict[tuple[str, ...], list[Node]] = defaultdict(list)
        self._joints: dict[str, list[list[Node]]] = defaultdict(list)
        self._by_label: dict[str, list[Node]] = defaultdict(list)
        roots = [to_nodes(tree) for tree in trees]
        self.sentences = [root.children[0] for root in roots if len(root.children) == 1]
        for top in self.sentences:
            self._by_label[top.label].append(top)
            if joint := _joint(top):
                self._joints[top.label].append(top.children[joint])
            for parent in top.phrases():
                for child in _inner_phrases(parent):
                    self._by_place[_place(parent, child)].append(child)
                    if child.kind == parent.kind and _joint(parent):
                        self._members[_shape(child)].append(child)

    def grow(self, length: int) -> Tree:
        """Return a tree of `length` words or a few more, unless nothing more fits."""
        top = deepcopy(self._chance.choice(self.sentences))
        tree = from_nodes(Node(ROOT, [top]))
        steps = [self._add_sentence, self._add_member, self._swap_phrase]
        # Some trees are chains of clauses, some are lists, and some are deep.
        weights = [self._chance.random() ** 2 for _ in steps]
        for step in self._chance.choices(steps, weights, k=_TRIES):
            step(top)
            longer = from_nodes(Node(ROOT, [top]))
            if len(longer.words) > LONGEST or depth(longer) > _DEEPEST:
                break
            tree = longer
            if len(tree.words) >= length:
                break
        return tree

    def _add_sentence(self, top: Node) -> None:
        """Join another sentence on, with words by which the treebank joins its own."""
        if not self._joints[top.label]:
            return
        other = deepcopy(self._chance.choice(self._by_label[top.label]))
        stop = _take_stop(top)
        _take_stop(other)
        if not _joint(top):
            top.group(top.label, 0, len(top.children))
        first = other.leaves()[0]
        if self._inner_words[first.word.lower()] > self._inner_words[first.word]:
            first.word = first.word.lower()
        # The commonest joint must not hide the others, such as the semicolon.
        joints = self._chance.choices(self._joints[top.label], k=8)
        joint = self._chance.choice(list({drawn[0].word: drawn for drawn in joints}.values()))
        top.children += [*deepcopy(joint), other, *stop]

    def _add_member(self, top: Node) -> None:
        """Lengthen one of the tree's lists, by a member of the same shape from another list."""
        lists = [(phrase, joint) for phrase in top.phrases() if (joint := _joint(phrase))]
        if lists:
            phrase, joint = self._chance.choice(lists)
            if others := self._members[_shape(phrase.children[joint.stop])]:
                added = [*phrase.children[joint], self._chance.choice(others)]
                phrase.children[joint.start : joint.start] = deepcopy(added)

    def _swap_phrase(self, top: Node) -> None:
        """Replace a phrase by the longest of a few that fit its place, if that is longer."""
        places = [(parent, child) for parent in top.phrases() for child in _inner_phrases(parent)]
        places = [
            (parent, child) for parent, child in places if len(child.leaves()) >= _FEWEST_WORDS
        ]
        if places:
            parent, child = self._chance.choice(places)
            others = self._chance.choices(self._by_place[_place(parent, child)] or [child], k=8)
            longest = max([child, *others], key=lambda phrase: len(phrase.leaves()))
            parent.children[parent.children.index(child)] = deepcopy(longest)


def _inner_phrases(parent: Node) -> list[Node]:
    """Return the children that are phrases, but for the first child.

    A first child may begin its sentence, and so have a capital letter.
    """
    return [child for child in parent.children[1:] if child.children]


def _place(parent: Node, child: Node) -> tuple[str, ...]:
    """Return what two phrases share if they may be swapped: parent, label and first word."""
    return parent.kind, child.label, child.leaves()[0].word


def _shape(member: Node) -> tuple[str, ...]:
    """Return what the members of a list should share: their label, and their first child's."""
    return member.label, member.children[0].label


def _joint(phrase: Node) -> slice | None:
    """Return where the words stand between a list's first two members, as in (S S , and S)."""
    members = [place for place, child in enumerate(phrase.children) if child.children]
    is_list = len(members) > 1 and all(
        phrase.children[member].kind == phrase.kind for member in members
    )
    if is_list and members[0] == 0 and members[1] in (2, 3):
        return slice(1, members[1])
    return None


def _take_stop(phrase: Node) -> list[Node]:
    """Remove the marks that end a sentence, and return them."""
    stop: list[Node] = []
    while len(phrase.children) > 1 and _is_mark(phrase.children[-1]):
        stop.insert(0, phrase.children.pop())
    return stop


def _is_mark(node: Node) -> bool:
    """Say if a node is a word with no letter or digit, such as a full stop."""
    return bool(node.word) and not any(map(str.isalnum, node.word))
