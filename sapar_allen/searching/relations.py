"""Each relation as a function from a node A to all the nodes B with `A relation B`."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from sapar_allen.errors import InputError
from sapar_allen.text.lemmas import lemmas_of
from sapar_allen.trees.heads import HeadRules, head_children, load_head_rules
from sapar_allen.trees.indexed import NO_PARENT, IndexedTree
from sapar_allen.trees.tree import Tree

# A pattern's names can make a search take exponential time, so one tree's work is bounded.
_MOST_STEPS = 300_000
_STEPS_A_PAIR = 2  # more, for each pair of nodes


class SearchedTree(IndexedTree):
    """A tree with numbered nodes, and what a search keeps while it works on that tree.

    Attributes:
        skips_functions: Whether a label is found without its function tags, as in a model's tree.
        steps_left: How many more nodes may be tried for a pattern's names.
        known: The answers so far, by the `id` of a part of the pattern, and a node.
    """

    def __init__(
        self, tree: Tree, head_rules: HeadRules | None, skips_functions: bool = False
    ) -> None:
        super().__init__(tree)
        self.skips_functions = skips_functions
        self.steps_left = _MOST_STEPS + _STEPS_A_PAIR * len(self.labels) ** 2
        self._head_rules = head_rules
        self.known: dict[tuple[int, int], bool] = {}

    @cached_property
    def heads(self) -> list[int]:
        """The head child of each phrase. Only a pattern that asks for heads needs the rules."""
        return head_children(self, self._head_rules)

    @cached_property
    def lemmas(self) -> list[str]:
        """The lemma of each word. Only a pattern that asks for lemmas needs English."""
        if not load_head_rules("english").knows_tags(self.tree):
            raise InputError(
                "lemmas need the POS tags of the Penn Treebank, and this tree has others"
            )
        return lemmas_of(self.tree.words, self.tree.tags)


Relation = Callable[[SearchedTree, int], Iterable[int]]


def nth_child(number: int) -> Relation:
    """Return the relation to one child, counted from 1 at the left, or from -1 at the right."""
    index = number - 1 if number > 0 else number

    def child(tree: SearchedTree, node: int) -> Iterable[int]:
        children = tree.children(node)
        return (children[index],) if abs(number) <= len(children) else ()

    return child


def nth_word(number: int) -> Relation:
    """Return the relation to one word below a node, counted as `nth_child` counts."""

    def word(tree: SearchedTree, node: int) -> Iterable[int]:
        start, end = tree.bounds(node)
        position = start + number - 1 if number > 0 else end + number
        is_there = start <= position < end and node < tree.first_word
        return (tree.first_word + position,) if is_there else ()

    return word


def _words_below(tree: SearchedTree, node: int) -> Iterable[int]:
    start, end = tree.bounds(node)
    if node >= tree.first_word:
        return ()
    return range(tree.first_word + start, tree.first_word + end)


def upwards(down: Relation) -> Relation:
    """Return the relation from a child to its parent that is the reverse of `down`."""
    return lambda tree, node: [
        parent for parent in _parent(tree, node) if node in down(tree, parent)
    ]


def repeated(
    step: Relation, may_pass: Callable[[SearchedTree, int], bool] | None = None
) -> Relation:
    """Return the relation of one `step` or more. It goes on only from nodes that `may_pass`."""

    def reached(tree: SearchedTree, node: int) -> Iterator[int]:
        waiting, seen = [node], set()
        while waiting:
            for other in step(tree, waiting.pop()):
                if other not in seen:
                    seen.add(other)
                    yield other
                    if may_pass is None or may_pass(tree, other):
                        waiting.append(other)

    return reached


def _parent(tree: SearchedTree, node: int) -> tuple[int, ...]:
    return () if tree.parents[node] == NO_PARENT else (tree.parents[node],)


def _only_child(tree: SearchedTree, node: int) -> Iterable[int]:
    return tree.children(node) if len(tree.children(node)) == 1 else ()


def _head(tree: SearchedTree, node: int) -> Iterable[int]:
    """Return a phrase's head child, or a tag's word."""
    return (tree.heads[node],) if node < tree.first_tag else tree.children(node)


def _left_sisters(tree: SearchedTree, node: int) -> list[int]:
    """Return the sisters before a node, the nearest first."""
    family = [child for parent in _parent(tree, node) for child in tree.children(parent)] or [node]
    return family[: family.index(node)][::-1]


def _right_sisters(tree: SearchedTree, node: int) -> list[int]:
    """Return the sisters after a node, the nearest first."""
    family = [child for parent in _parent(tree, node) for child in tree.children(parent)] or [node]
    return family[family.index(node) + 1 :]


def _beyond(sisters: Relation) -> Relation:
    """Return the relation to all the nodes on the side that `sisters` looks to.

    They are the sisters of A or of an ancestor, and what is below those.
    """

    def nodes(tree: SearchedTree, node: int) -> Iterator[int]:
        for above in (node, *tree.ancestors(node)):
            for sister in sisters(tree, above):
                yield sister
                yield from tree.descendants(sister)

    return nodes


def _touching(sisters: Relation, near_edge: Relation) -> Relation:
    """Return the relation to the nodes whose words come right beside A's, on one side.

    They are the nearest sister of A or of an ancestor, and the nodes down that sister's
    `near_edge`.
    """

    def nodes(tree: SearchedTree, node: int) -> Iterable[int]:
        for above in (node, *tree.ancestors(node)):
            for sister in sisters(tree, above):
                return [sister, *near_edge(tree, sister)]
        return ()

    return nodes


_FIRST, _LAST = nth_child(1), nth_child(-1)
_DOWNWARDS = {",": _FIRST, "-": _LAST, "`": _LAST, ":": _only_child, "#": _head}

RELATIONS: dict[str, Relation] = {
    "<": SearchedTree.children,
    ">": _parent,
    "<<": SearchedTree.descendants,
    "<<<": _words_below,
    ">>": SearchedTree.ancestors,
    "..": _beyond(_right_sisters),
    ",,": _beyond(_left_sisters),
    ".": _touching(_right_sisters, repeated(_FIRST)),
    ",": _touching(_left_sisters, repeated(_LAST)),
    "$": lambda tree, node: _left_sisters(tree, node)[::-1] + _right_sisters(tree, node),
    "$++": _right_sisters,
    "$--": _left_sisters,
    "$+": lambda tree, node: _right_sisters(tree, node)[:1],
    "$-": lambda tree, node: _left_sisters(tree, node)[:1],
    "==": lambda tree, node: (node,),
    "<=": lambda tree, node: (node, *tree.children(node)),
    ":": lambda tree, node: (0, *tree.descendants(0)),
}
for _mark, _down in _DOWNWARDS.items():
    RELATIONS[f"<{_mark}"] = _down
    RELATIONS[f">{_mark}"] = upwards(_down)
    RELATIONS[f"<<{_mark}"] = repeated(_down)
    RELATIONS[f">>{_mark}"] = repeated(upwards(_down))
for _other, _usual in {"$$": "$", "$..": "$++", "$,,": "$--", "$.": "$+", "$,": "$-"}.items():
    RELATIONS[_other] = RELATIONS[_usual]
