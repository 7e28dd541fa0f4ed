"""Each phrase's head: the child, and so the word, that it is built around."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from sapar_allen.errors import InputError
from sapar_allen.files.lines import place, read_lines
from sapar_allen.process import option_name
from sapar_allen.trees.functions import bare_label
from sapar_allen.trees.indexed import IndexedTree
from sapar_allen.trees.tree import UNKNOWN_TAG, Tree

_TABLES = Path(__file__).with_name("head_tables")
_SHIPPED = ("english", "chinese", "universal", "nltk")
_DIRECTIONS = ("left", "right", "left-any", "right-any")
_DEFAULTS = ("english", "chinese", "universal")
_LISTS = ("conjunctions", "punctuation", "tags")


class _Rule(NamedTuple):
    """One line of a table: the side to search from, and the labels of children to look for.

    `left` and `right` try the labels one by one, and the `-any` forms try them all at once.
    """

    direction: str
    labels: Sequence[str]


@dataclass(frozen=True)
class HeadRules:
    """A table that says which child is the head of each kind of phrase.

    Attributes:
        by_label: Each label's rules, in the order to try them. The key * is for all other labels.
        conjunctions: The labels of children that join others, as `and` does.
        punctuation: The tags that are passed over when no rule matches, and around a conjunction.
        tags: The POS tags of the treebank that the rules are for.
    """

    by_label: Mapping[str, Sequence[_Rule]]
    conjunctions: frozenset[str]
    punctuation: frozenset[str]
    tags: frozenset[str]

    def knows_tags(self, tree: Tree) -> bool:
        """Say if all of a tree's POS tags are those of this table's treebank.

        A tag can be several, as in VBG|NN. A tree from a model that gives no tags has all XX, and
        is not known.
        """
        tags = set(tree.tags)
        is_untagged = tags == {UNKNOWN_TAG} and len(tree.words) > 1
        parts = (part for tag in tags - self.tags for part in tag.lstrip("^").split("|"))
        return all(bare_label(part) in self.tags for part in parts) and not is_untagged

    def unknown_labels(self, tree: Tree) -> list[str]:
        """Return the labels of a tree's phrases that no rule covers, in sorted order."""
        if "*" in self.by_label:
            return []
        labels = {bare_label(bracket.label) for bracket in tree.brackets[1:]}
        return sorted(labels - self.by_label.keys())

    def head_of(self, label: str, children: Sequence[str]) -> int:
        """Return the head's place among the children. All labels are without function tags."""
        if len(children) == 1:
            return 0
        rules = self.by_label.get(label) or self.by_label.get("*") or [_Rule("left", ())]  # a root
        places = [k for k, child in enumerate(children) if child not in self.punctuation]
        places = places or list(range(len(children)))
        head = _first_match(rules, children, places)
        # The head of `X and Y` is X.
        rank = places.index(head) if head in places else 0
        is_conjunct = rank >= 2 and children[places[rank - 1]] in self.conjunctions
        return places[rank - 2] if is_conjunct else head


def _first_match(rules: Sequence[_Rule], children: Sequence[str], places: list[int]) -> int:
    """Return the place of the child that the first matching rule finds.

    If no rule matches, the last one's side gives its first child among `places`, which are those
    that are no punctuation.
    """
    for direction, labels in rules:
        from_left = direction.startswith("left")
        in_order = children if from_left else children[::-1]
        sought, among = (in_order, labels) if direction.endswith("any") else (labels, children)
        for label in sought:
            if label in among:
                place = in_order.index(label)
                return place if from_left else len(children) - 1 - place
    return places[0] if rules[-1].direction.startswith("left") else places[-1]


def load_head_rules(name: str) -> HeadRules:
    """Return the head rules with this name such as `english`, or those at this path."""
    if name.lower() in _SHIPPED:
        return _shipped(name.lower())
    return _read(name)


def is_english(tree: Tree) -> bool:
    """Say if a tree has the POS tags and phrase labels of the Penn Treebank."""
    rules = _shipped("english")
    return rules.knows_tags(tree) and not rules.unknown_labels(tree)


def rules_for(tree: Tree, chosen: HeadRules | None) -> HeadRules:
    """Return the chosen rules, or the shipped ones for this tree's treebank, if they cover it."""
    option = option_name("head_rules")
    fitting = (table for table in map(_shipped, _DEFAULTS) if table.knows_tags(tree))
    rules = chosen or next(fitting, None)
    if rules is None:
        raise InputError(
            "the head rules need the POS tags of the Penn or the Chinese Treebank, or the "
            f"universal ones, and this tree has others. Give {option} a table of your own, or "
            "english or chinese if one fits"
        )
    if unknown := rules.unknown_labels(tree):
        raise InputError(
            f"the head rules have none for {', '.join(unknown[:5])}. Give {option} a table that has"
        )
    return rules


def head_children(tree: IndexedTree, rules: HeadRules | None = None) -> list[int]:
    """Return the node of each phrase's head child. With no rules, the tree's tags choose them."""
    rules = rules_for(tree.tree, rules)
    kinds = [bare_label(label) for label in tree.labels[: tree.first_word]]
    heads = []
    for phrase in range(tree.first_tag):
        children = tree.children(phrase)
        heads.append(children[rules.head_of(kinds[phrase], [kinds[child] for child in children])])
    return heads


def head_words(tree: Tree, rules: HeadRules | None = None) -> list[int]:
    """Return the position of each bracket's head word."""
    indexed = IndexedTree(tree)
    words = [0] * indexed.first_tag + list(range(len(tree.words)))  # by node
    for phrase, child in reversed(list(enumerate(head_children(indexed, rules)))):
        words[phrase] = words[child]
    return words[: indexed.first_tag]


@cache
def _shipped(name: str) -> HeadRules:
    """Read one of the tables that come with the package, once."""
    return _read(_TABLES / f"{name}.txt")


def _read(path: str | Path) -> HeadRules:
    """Read a table of head rules, in the format that docs/guides/trees.md explains."""
    if not Path(path).is_file():
        raise InputError(f"{str(path)!r} is neither a file nor one of {', '.join(_SHIPPED)}")
    by_label: dict[str, list[_Rule]] = {}
    sets: dict[str, frozenset[str]] = dict.fromkeys(_LISTS, frozenset())
    for number, line in enumerate(read_lines(path), start=1):
        first, *rest = line.split() or ["#"]
        if first.startswith("#"):
            continue
        if first.lower() in sets:
            sets[first.lower()] |= set(rest)
        elif rest and rest[0].lower() in _DIRECTIONS:
            for label in first.split(","):
                by_label.setdefault(label, []).append(_Rule(rest[0].lower(), rest[1:]))
        else:
            raise InputError(
                f"{place(path, number)}: a rule is a label, one of {', '.join(_DIRECTIONS)}, "
                "and then the children to look for"
            )
    if not by_label:
        raise InputError(f"{path} has no head rules")
    return HeadRules(by_label, **sets)
