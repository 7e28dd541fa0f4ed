"""A pattern, and what it finds in one tree."""

from collections.abc import Iterable, Iterator

from sapar_allen.errors import InputError, PatternError
from sapar_allen.inputs.items import SentenceTree
from sapar_allen.process import option_name
from sapar_allen.searching.conditions import All, Bound, Condition, Either, Label
from sapar_allen.searching.match import Match
from sapar_allen.searching.pattern_reader import PatternReader
from sapar_allen.searching.relations import SearchedTree
from sapar_allen.trees.functions import bare_label
from sapar_allen.trees.heads import HeadRules


class Pattern:
    """A Tregex pattern that is ready to search trees. A wrong one raises a `PatternError`.

    Args:
        text: The pattern as the user wrote it.
        head_rules: The rules for relations to heads, or None to let each tree choose.
        exact_labels: Whether `NP` never finds `NP-SBJ`, as in Tregex. Otherwise it does in a
            model's trees, and a treebank's tree in which that would matter raises an error.

    Attributes:
        names: The names that it gives to nodes.
    """

    def __init__(
        self, text: str, head_rules: HeadRules | None = None, *, exact_labels: bool = False
    ) -> None:
        reader = PatternReader(text)
        self._condition = reader.read()
        self.names = reader.names
        self._has_names = reader.mentions > 0
        self._head_rules = head_rules
        self._exact_labels = exact_labels
        self._labels = reader.labels
        self._first_labels = _first_labels(self._condition)

    def find(self, given: SentenceTree, file: str = "", sentence: int = 1) -> list[Match]:
        """Return each node that fits once, parents first, with the first way to name the others.

        `file` and `sentence`, the tree's number there, go into the matches.
        """
        skips_functions = given.is_parsed and not self._exact_labels
        searched = SearchedTree(given.tree, self._head_rules, skips_functions)
        try:
            fits = list(self.nodes(searched))
            if not (given.is_parsed or self._exact_labels):
                self._check_that_rules_agree(searched, fits)
        except InputError as error:
            where = f"{file}, sentence {sentence}" if file else f"sentence {sentence}"
            raise type(error)(f"the pattern, at {where}: {error}") from None
        if not fits:
            return []
        text = given.sentence.without_escapes() if given.sentence.has_leaves else given.sentence

        def match(node: int, bound: Bound) -> Match:
            nodes = {name: value for name, value in bound.items() if isinstance(value, int)}
            named = {name: match(value, {}) for name, value in nodes.items()}
            label = searched.labels[node]
            start, end = searched.bounds(node)
            return Match(label, start, end, file, sentence, named, searched, node, text)

        matches = [match(node, bound) for node, bound in fits]
        return sorted(matches, key=lambda one: (one.start, -one.end))

    def nodes(self, tree: SearchedTree) -> Iterator[tuple[int, Bound]]:
        """Yield the number of each node that fits, with the first way to bind the names."""
        for node in self._candidates(tree):
            if not self._has_names:
                if self._condition.fits(tree, node):
                    yield node, {}
            elif (bound := next(self._condition.ways(tree, node, {}), None)) is not None:
                yield node, bound

    def _check_that_rules_agree(self, tree: SearchedTree, fits: list[tuple[int, Bound]]) -> None:
        """Raise a `PatternError` if the same tree would give other matches as a model's result."""
        tagged = [label for label in tree.labels[: tree.first_tag] if label != bare_label(label)]
        missed = [one for one in tagged if any(test.depends_on_rule(one) for test in self._labels)]
        if not (missed or (tagged and self._has_names)):  # `~name` compares labels too
            return
        if fits != list(self.nodes(SearchedTree(tree.tree, self._head_rules, True))):
            label = (missed or tagged)[0]
            bare = bare_label(label)
            raise PatternError(
                f"its matches depend on whether {bare} finds {label}. Write @{bare} to find it, "
                f"or give {option_name('exact_labels')} for Tregex's rule, by which it does not"
            )

    def _candidates(self, tree: SearchedTree) -> Iterable[int]:
        """Return the nodes that are worth trying. A bare word's empty tag is no node."""
        wanted = self._first_labels
        labels = enumerate(tree.labels)
        if not wanted or tree.skips_functions:
            return [node for node, label in labels if label or node < tree.first_tag]
        return [node for node, label in labels if label in wanted or node == 0]


def _first_labels(condition: Condition) -> frozenset[str]:
    """Return the few labels of which a match must have one, or none if it could have any.

    Most nodes then cost nothing to rule out.
    """
    if isinstance(condition, All):
        return _first_labels(condition.parts[0])
    if isinstance(condition, Either):
        choices = list(map(_first_labels, condition.parts))
        return frozenset().union(*choices) if all(choices) else frozenset()
    if isinstance(condition, Label) and not (condition.is_bare or condition.is_negated):
        return condition.labels
    return frozenset()
