"""The look of a syntax textbook: slanted lines, triangles, and no root or tags."""

from collections.abc import Iterator
from itertools import accumulate

from sapar_allen.drawing.arrows import arrows_of, height_of, svg_arrows
from sapar_allen.drawing.drawing import Drawing
from sapar_allen.drawing.letters import columns, runs_leftwards
from sapar_allen.drawing.marks import GAP, INK, LETTER, MARGIN, text
from sapar_allen.trees.nested import parents

_LEVEL = 46  # pixels


class TextbookLayout:
    """Where each part of a tree stands, in a textbook's style.

    A phrase stands one level below its parent, and its words one level below it.

    Attributes:
        width: The picture's width in pixels.
        height: Its height.
    """

    def __init__(self, drawing: Drawing) -> None:
        self._tree = tree = drawing.tree
        self._words = drawing.words()
        self._above, self._above_words = parents(tree)
        self._first = drawing.first_shown()
        self._depths = [-self._first]  # a hidden root stands above the picture
        for parent in self._above[1:]:
            self._depths.append(self._depths[parent] + 1)
        sizes = list(map(columns, self._words))
        for label, start, end in tree.brackets[self._first :]:
            if end - start == 1:
                sizes[start] = max(sizes[start], columns(label))
        widths = (size * LETTER + GAP for size in sizes)
        self._edges = list(accumulate(widths, initial=float(MARGIN)))
        self.width = self._edges[-1] + MARGIN
        self._arrows = arrows_of(tree)
        self._floor = self._y(max(self._depths) + 1)
        self.height = self._floor + height_of(self._arrows) + MARGIN
        if runs_leftwards(tree.words):
            self._edges = [self.width - edge for edge in self._edges]

    def parts(self) -> Iterator[str]:
        """Yield the SVG elements: the words, the labels, and then the lines and triangles."""
        # Each bracket's children, by their x.
        children: list[list[float]] = [[] for _ in self._tree.brackets]
        for position, (word, parent) in enumerate(zip(self._words, self._above_words, strict=True)):
            x = (self._edges[position] + self._edges[position + 1]) / 2
            children[parent].append(x)
            yield text(x, self._y(self._depths[parent] + 1), word, INK)
        has_phrases = set(self._above)
        lines = []
        for index in reversed(range(self._first, len(children))):
            label, start, end = self._tree.brackets[index]
            depth = self._depths[index]
            x = (min(children[index]) + max(children[index])) / 2
            top, bottom = self._y(depth) + 6, self._y(depth + 1) - 15
            if index in has_phrases or end - start == 1:
                lines += [f"M{x:.1f} {top}L{child:.1f} {bottom}" for child in children[index]]
            else:  # a triangle, over several words with no phrase among them
                left, right = sorted((self._edges[start], self._edges[end]))
                x = (left + right) / 2
                lines.append(f"M{x:.1f} {top}L{left + 6:.1f} {bottom}H{right - 6:.1f}Z")
            children[self._above[index]].append(x)
            yield text(x, self._y(depth), label, INK, "bold")
        yield f'<path d="{"".join(lines)}" fill="none" stroke="{INK}"/>'
        yield from svg_arrows(self._arrows, self._edges, self._word_y, self._floor)

    def _word_y(self, position: int) -> int:
        return self._y(self._depths[self._above_words[position]] + 1)

    def _y(self, depth: int) -> int:
        """Return the baseline of the text at a depth."""
        return MARGIN + 12 + depth * _LEVEL
