"""A tree as a sequence of symbols (Vinyals et al. 2015): (S (NP XX )NP (VP XX )VP )S."""

from collections.abc import Iterable

from sapar_allen.trees.tree import UNKNOWN_TAG, Bracket, Span, Tree

LEAF = UNKNOWN_TAG


def linearise(tree: Tree) -> list[str]:
    """Return a tree as a sequence of symbols, without its root. Each word becomes `LEAF`."""
    openings: list[list[str]] = [[] for _ in tree.words]
    closings: list[list[str]] = [[] for _ in tree.words]
    for label, start, end in tree.brackets[1:]:
        openings[start].append(f"({label}")
        closings[end - 1].append(f"){label}")
    return [
        symbol
        for opened, closed in zip(openings, closings, strict=True)
        for symbol in (*opened, LEAF, *reversed(closed))
    ]


def repaired_spans(symbols: Iterable[str], length: int) -> list[Span]:
    """Return the phrases of any sequence of symbols, as a tree over `length` words.

    A bracket that was never opened opens at the start, and one never closed closes at the end. Any
    closing bracket closes the innermost open one. Surplus leaves and empty phrases are dropped.
    Missing leaves join the phrase that covers all the others, if there is one.
    """
    closed: list[Bracket] = []  # inner ones first
    stack: list[tuple[str, int]] = []
    position = 0
    for symbol in symbols:
        if symbol.startswith("("):
            stack.append((symbol[1:], position))
        elif symbol.startswith(")"):
            label, start = stack.pop() if stack else (symbol[1:], 0)
            closed.append(Bracket(label, start, position))
        elif symbol == LEAF:
            position = min(position + 1, length)
    closed += [Bracket(label, start, position) for label, start in reversed(stack)]
    chains: dict[tuple[int, int], tuple[str, ...]] = {}
    for label, start, end in closed:
        if start < end:
            covers_all_leaves = (start, end) == (0, position)
            span = (0, length) if covers_all_leaves else (start, end)
            chains[span] = (label, *chains.get(span, ()))
    return [Span(*span, labels) for span, labels in chains.items()]
