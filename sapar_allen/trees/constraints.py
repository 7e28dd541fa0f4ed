"""What is known of a tree before it is parsed: from a record, or from a partial tree."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from sapar_allen.errors import InputError
from sapar_allen.patterns import lazy_re
from sapar_allen.trees.tree import Bracket, Span, Tree

ANY = "?"  # in the place of a label
PARTIAL = "PARTIAL"
_MARK = lazy_re(f"{PARTIAL}(:|$)", re.IGNORECASE)

Chain = tuple[str, ...]  # the labels of one span, outermost first
Bounds = tuple[int, int]  # a span's start and end


@dataclass(frozen=True)
class Constraints:
    """The phrases that a sentence's tree must have, and those that it must not.

    The label `ANY` stands for any phrase.

    Attributes:
        required: By span, the chains whose labels must stand there in that order, among any others.
        forbidden: By span, the labels that may not stand there.
        exhaustive: The labels that stand nowhere but where they are required.
        alone: The spans where nothing stands but what is required.
    """

    required: Mapping[Bounds, Sequence[Chain]] = field(default_factory=dict)
    forbidden: Mapping[Bounds, Sequence[str]] = field(default_factory=dict)
    exhaustive: frozenset[str] = frozenset()
    alone: frozenset[Bounds] = frozenset()

    @classmethod
    def of_brackets(
        cls, require: Iterable[Bracket], forbid: Iterable[Bracket], alone: Iterable[Bounds]
    ) -> "Constraints":
        """Build the constraints that require some brackets and forbid others."""
        return cls(alone=frozenset(alone)).with_more(require, forbid)

    def with_more(self, require: Iterable[Bracket], forbid: Iterable[Bracket]) -> "Constraints":
        """Return a copy that also requires and forbids these brackets."""
        required = {bounds: list(parts) for bounds, parts in self.required.items()}
        forbidden = {bounds: list(labels) for bounds, labels in self.forbidden.items()}
        for label, start, end in dict.fromkeys(require):
            required.setdefault((start, end), []).append((label,))
        for label, start, end in dict.fromkeys(forbid):
            forbidden.setdefault((start, end), []).append(label)
        return replace(self, required=required, forbidden=forbidden)

    def labelled_spans(self) -> list[Span]:
        """Return the required chains, less their unknown labels."""
        spans = [
            Span(*bounds, tuple(label for label in part if label != ANY))
            for bounds, parts in self.required.items()
            for part in parts
        ]
        return [span for span in spans if span.labels]

    def allows(self, bounds: Bounds | None, chain: Chain) -> bool:
        """Say if a chain of labels may stand at a span. An empty chain means no phrase.

        With no bounds, the answer is for every span that no constraint names.
        """
        required = self.required.get(bounds, ()) if bounds else ()
        forbidden = self.forbidden.get(bounds, ()) if bounds else ()
        marked = [label for part in required for label in part if label in self.exhaustive]
        if not all(_stands_in(part, chain) for part in required):
            return False
        if any(_stands_in((label,), chain) for label in forbidden):
            return False
        if marked != [label for label in chain if label in self.exhaustive]:
            return False
        if bounds in self.alone:
            named = set(required) - {(ANY,)}
            return len(chain) == max(1, len(named))
        return True

    def check(self, chains: Sequence[Chain]) -> None:
        """Raise an `InputError` that names the clash, if no tree over a model's chains can obey."""
        known = {label for chain in chains for label in chain}
        named = [label for parts in self.required.values() for part in parts for label in part]
        named += [label for labels in self.forbidden.values() for label in labels]
        for label in named:
            if label != ANY and label not in known:
                labels = " ".join(sorted(known))
                raise InputError(f"the model has no label {label[:40]!r}. It has: {labels}")
        enclosing: list[Bounds] = []
        for bounds in sorted(self.required, key=lambda span: (span[0], -span[1])):
            while enclosing and enclosing[-1][1] <= bounds[0]:
                enclosing.pop()
            if enclosing and enclosing[-1][1] < bounds[1]:
                first, second = self._name(enclosing[-1]), self._name(bounds)
                raise InputError(f"`require`: {first} crosses {second}, so no tree has both")
            enclosing.append(bounds)
            if any(self.allows(bounds, chain) for chain in chains):
                continue
            if barred := self.forbidden.get(bounds):
                what = " and ".join("any phrase" if label == ANY else label for label in barred)
                raise InputError(f"`require`: {self._name(bounds)} clashes with `forbid` of {what}")
            raise InputError(f"`require`: {self._name(bounds)}: the model has no such chain")

    def _name(self, bounds: Bounds) -> str:
        """Return what a message calls a required span, such as `NP from 0 to 2`."""
        labels = [label for part in self.required[bounds] for label in part if label != ANY]
        return f"{' and '.join(labels) or 'a phrase'} from {bounds[0]} to {bounds[1]}"


def _stands_in(part: Chain, chain: Chain) -> bool:
    """Say if the labels of `part` are in `chain` in that order, with or without gaps."""
    rest = iter(chain)
    return all(any(label in (ANY, other) for other in rest) for label in part)


def is_partial(tree: Tree) -> bool:
    """Say if a tree is marked PARTIAL, and so shows only some of its phrases.

    The tree can be clean or raw, and so may have a root or two above its mark.
    """
    return any(_MARK.match(bracket.label) for bracket in tree.brackets[:3])


def check_listed(labels: str) -> None:
    """Refuse a list of labels, such as `NP,PP`, if one has a function tag or an index."""
    if re.search("[-=]", labels):
        raise InputError(f"{labels}: list plain labels, since the clean-up cuts NP-SBJ to NP")


def check_marks(raw: Tree, cleaned: Tree) -> None:
    """Refuse a partial tree whose PARTIAL mark is wrong, or would be cut by the clean-up."""
    if partial_marks(cleaned):
        labels = (bracket.label for bracket in raw.brackets)
        mark = next(label for label in labels if label.upper().startswith(PARTIAL))
        check_listed(mark)


def partial_marks(tree: Tree) -> Constraints | None:
    """Return what a clean partial tree says of its sentence, or None for any other tree.

    A partial tree's top bracket is PARTIAL, or as in PARTIAL:NP,PP, which says that all the phrases
    with those labels are marked.
    """
    marks = [bracket for bracket in tree.brackets if _MARK.match(bracket.label)]
    if not marks:
        return None
    if marks != [tree.brackets[1]] or marks[0][1:] != (0, len(tree.words)):
        raise InputError(f"{PARTIAL} must be the outermost bracket, around the whole sentence")
    phrases = Tree(tree.words, tree.tags, tree.brackets[:1] + tree.brackets[2:]).spans()
    exhaustive = frozenset(marks[0].label.partition(":")[2].split(",")) - {""}
    for label in {bracket.label for bracket in tree.brackets} - exhaustive:
        if label.upper() in map(str.upper, exhaustive):
            raise InputError(f"{marks[0].label} and the bracket {label} differ in letter case")
    return Constraints({(start, end): [labels] for start, end, labels in phrases}, {}, exhaustive)


def keep_labels(tree: Tree, labels: Sequence[str]) -> Tree:
    """Return the partial tree that marks all the phrases with these labels, and nothing else."""
    root, *phrases = tree.brackets
    mark = root._replace(label=f"{PARTIAL}:{','.join(labels)}")
    return Tree(
        tree.words,
        tree.tags,
        (root, mark, *(phrase for phrase in phrases if phrase.label in labels)),
    )
