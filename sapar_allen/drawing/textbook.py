"""The look of a syntax textbook: slanted lines, triangles, and no root or tags."""

from collections.abc import Iterator
from itertools import accumulate

from sapar_allen.drawing.drawing import Drawing
from sapar_allen.drawing.letters import columns, runs_leftwards
from sapar_allen.drawing.marks import GAP, INK, LETTER, MARGIN, text
from sapar_allen.trees.nested import parents

_LEVEL = 46  # pixels


class TextbookLayout:
    """A phrase stands one level below its parent, and its words one level below it."""

    def __init__(self, drawing: Drawing) -> None:
        self._tree, self._words = drawing.tree, drawing.words()
        self._above, self._above_words = parents(tree := drawing.tree)
        self._first = int(drawing.hides_root())
        self._depths = [-self._first]
        for parent in self._above[1:]:
            self._depths.append(self._depths[parent] + 1)
        sizes = list(map(columns, self._words))
        for label, start, end in tree.brackets[self._first :]:
            if end - start == 1:
                sizes[start] = max(sizes[start], columns(label))
        self._edges = list(
            accumulate((size * LETTER + GAP for size in sizes), initial=1.0 * MARGIN)
        )
        self.width = self._edges[-1] + MARGIN
        self.height = self._y(max(self._depths) + 1) + MARGIN
        if runs_leftwards(tree.words):
            self._edges = [self.width - edge for edge in self._edges]

    def parts(self) -> Iterator[str]:
        # Each bracket's children, by their x.
        children: list[list[float]] = [[] for _ in self._tree.brackets]
        for position, (word, parent) in enumerate(zip(self._words, self._above_words, strict=True)):
            children[parent].append(x := (self._edges[position] + self._edges[position + 1]) / 2)
            yield text(x, self._y(self._depths[parent] + 1), word, INK)
        has_phrases, lines = set(self._above), []
        for index in reversed(range(self._first, len(children))):
            (label, start, end), depth = self._tree.brackets[index], self._depths[index]
            x = (min(children[index]) + max(children[index])) / 2
            top, bottom = self._y(depth) + 6, self._y(depth + 1) - 15
            if index in has_phrases or end - start == 1:
                lines += [f"M{x:.1f} {top}L{child:.1f} {bottom}" for child in children[index]]
            else:
                left, right = sorted((self._edges[start], self._edges[end]))
                x = (left + right) / 2
                lines.append(f"M{x:.1f} {top}L{left + 6:.1f} {bottom}H{right - 6:.1f}Z")
            children[self._above[index]].append(x)
            yield text(x, self._y(depth), label, INK, "bold")
        yield f'<path d="{"".join(lines)}" fill="none" stroke="{INK}"/>'

    def _y(self, depth: int) -> int:
        return MARGIN + 12 + depth * _LEVEL
