"""From a tree with crossing branches, as Negra and Alpino have them, to one in plain brackets."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from sapar_allen.corpora.ud.lifting import adjoining
from sapar_allen.errors import InputError
from sapar_allen.trees.tree import ROOT, Bracket, Tree

_HEAD_FUNCTIONS = ("HD", "CMP", "RHD", "WHD", "CD", "CRD")


@dataclass(eq=False)
class Branch:
    """A phrase whose words need not stand side by side, or a word.

    Attributes:
        label: A phrase's label, or a word's POS tag.
        function: Its role in its parent, such as `HD` for the head. It can be empty.
        children: A phrase's words and phrases, in any order.
        position: A word's position in the sentence. A phrase has -1.
    """

    label: str
    function: str = ""
    children: list["Branch"] = field(default_factory=list)
    position: int = -1


def with_branches_raised(root: Branch, words: Sequence[str]) -> tuple[Tree, int]:
    """Return a root's tree with no crossing branches, and how many were raised for that.

    A phrase keeps the children that stand in one row with its head, and the others move up. The
    root's own words are mostly punctuation. They interrupt nothing, and sink into their phrase.
    """
    branches = [root]
    for branch in branches:
        branches += branch.children
    leaves = sorted((one for one in branches if one.position >= 0), key=lambda one: one.position)
    if len(leaves) < len(words):
        raise InputError("some phrases lie within each other in a circle")
    loose = set(root.children)
    content = [leaf for leaf in leaves if leaf not in loose]
    bounds = {leaf: (place, place) for place, leaf in enumerate(content)}
    rising: dict[Branch, list[Branch]] = {}  # what each phrase hands up to its parent
    raised: set[Branch] = set()
    brackets = []
    for phrase in reversed(branches[1:]):
        own = sorted(
            (child for child in phrase.children if child in bounds), key=bounds.__getitem__
        )
        if not own:
            continue
        head = next((child for child in own if child.function in _HEAD_FUNCTIONS), own[0])
        others = [*own, *(risen for child in own for risen in rising.get(child, ()))]
        others.remove(head)
        bounds[phrase], rising[phrase] = adjoining(bounds[head], others, bounds)
        raised.update(rising[phrase])
        first, last = bounds[phrase]
        label = "-".join(filter(None, [phrase.label, phrase.function]))
        brackets.append(Bracket(label, content[first].position, content[last].position + 1))
    brackets.reverse()  # so that of two over the same words, the outer one is first
    brackets.sort(key=lambda bracket: (bracket.start, -bracket.end))
    tags = tuple(leaf.label.replace("(", "[").replace(")", "]") for leaf in leaves)
    return Tree(tuple(words), tags, (Bracket(ROOT, 0, len(words)), *brackets)).escaped(), len(
        raised
    )


def function_tag(edge: str) -> str:
    """Return the function tag for the label of an edge. `--` stands for none."""
    return edge.strip("-").upper()
