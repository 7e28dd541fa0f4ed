"""Trees as SVG. The layout is our own: no library draws missing brackets, or right to left."""

from collections.abc import Iterator, Sequence
from html import escape
from itertools import accumulate, chain
from typing import Any

from sapar_allen.drawing import marks
from sapar_allen.drawing.arrows import arrows_of, height_of, svg_arrows
from sapar_allen.drawing.drawing import WRONG, Drawing
from sapar_allen.drawing.letters import columns, inert, runs_leftwards
from sapar_allen.drawing.marks import FAINT, GAP, INK, LETTER, MARGIN, MISSING, text, title
from sapar_allen.drawing.textbook import TextbookLayout
from sapar_allen.trees.labels import meaning_of
from sapar_allen.trees.nested import parents

_LEVEL, _LINE = 36, 19  # in pixels
_LANE = _LINE + 7  # the height of a row of missing brackets
_NOTE_COLUMNS, _NOTE_NGRAMS = 44, 6
_PERCENTAGE_COLUMNS = len(" 100%")
_DOUBTFUL_BELOW = 0.8


def svg_document(
    drawings: Sequence[Drawing], *, percentages: bool = False, hovers: bool = False
) -> str:
    """Return one SVG image of some trees, one below another.

    Args:
        drawings: The trees.
        percentages: Whether to write each phrase's confidence beside its label.
        hovers: Whether to add a hidden layer of notes, which needs a page's style sheet.
    """
    layouts = [_layout(drawing, percentages, hovers) for drawing in drawings]
    tops = [0, *accumulate(layout.height for layout in layouts)]
    width = round(max((layout.width for layout in layouts), default=1))
    height = tops[-1]
    parts = "".join(
        f'<g transform="translate(0 {top})">{"".join(layout.parts())}</g>'
        for top, layout in zip(tops, layouts, strict=False)
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" style="max-width:100%;height:auto" '
        'font-family="DejaVu Sans Mono, monospace" font-size="14" direction="ltr">'
        f'<rect class="paper" width="{width}" height="{height}" fill="white" stroke="white"/>'
        f"{parts}</svg>"
    )


def size_of(drawings: Sequence[Drawing]) -> tuple[float, int]:
    """Return the width and the height, in pixels, of `svg_document(drawings)`."""
    layouts = list(map(_layout, drawings))
    return max(layout.width for layout in layouts), sum(layout.height for layout in layouts)


def _layout(
    drawing: Drawing, percentages: bool = False, hovers: bool = False
) -> "_Layout | TextbookLayout":
    """Lay a tree out in the style that its drawing asks for."""
    if drawing.is_textbook:
        return TextbookLayout(drawing)
    return _Layout(drawing, percentages, hovers)


class _Layout:
    """Where each part of a tree stands, in the treebank's style.

    Words stand in a row, and a phrase stands one level above its highest child.

    Attributes:
        suffixes: What follows each bracket's label: its confidence, or nothing.
        notes: The lines of each bracket's note.
        edges: The x at which each word's column starts, and then that at which the last one ends.
        nodes: Each bracket's x and level. Tags are at level 0.
        children: Each bracket's children, as x and level.
        lanes: For each missing bracket, the row below the words in which it stands.
    """

    def __init__(self, drawing: Drawing, percentages: bool, hovers: bool) -> None:
        self.drawing = drawing
        self.words = drawing.words()
        self.hovers = hovers
        self.missing = drawing.missing()
        notes = [drawing.note(index) for index in range(len(drawing.tree.brackets))]
        self.suffixes = [_percentage(note) if percentages else "" for note in notes]
        self.notes = list(map(_note_lines, notes))
        self._place_words(percentages)
        self._place_phrases()
        self._place_what_is_below()

    def _place_words(self, percentages: bool) -> None:
        """Give each word a column that fits it, its tag, and each label over it alone."""
        tree = self.drawing.tree
        tagged = zip(self.words, tree.tags, strict=True)
        sizes = [max(columns(word), columns(tag)) for word, tag in tagged]
        after_label = len(WRONG) + (_PERCENTAGE_COLUMNS if percentages else 0)
        for label, start, end in (*tree.brackets, *self.missing):
            if end - start == 1:
                sizes[start] = max(sizes[start], columns(label) + after_label)
        widths = (size * LETTER + GAP for size in sizes)
        self.edges = list(accumulate(widths, initial=float(MARGIN)))
        self.note_width = 0.0
        if self.hovers:
            self.note_width = LETTER * max(map(columns, chain(*self.notes)), default=0)
        self.width = max(self.edges[-1], self.note_width + MARGIN) + MARGIN
        if runs_leftwards(tree.words):
            self.edges = [self.width - edge for edge in self.edges]

    def _place_phrases(self) -> None:
        """Put each phrase midway between its outermost children, from the lowest up."""
        tree = self.drawing.tree
        self.children: list[list[tuple[float, int]]] = [[] for _ in tree.brackets]
        of_brackets, of_words = parents(tree)
        for position, parent in enumerate(of_words):
            self.children[parent].append((self._middle(position, position + 1), 0))
        self.nodes = [(0.0, 0)] * len(tree.brackets)
        for index in reversed(range(len(tree.brackets))):
            xs, levels = zip(*self.children[index], strict=True)
            self.nodes[index] = (min(xs) + max(xs)) / 2, max(levels) + 1
            if index:
                self.children[of_brackets[index]].append(self.nodes[index])

    def _place_what_is_below(self) -> None:
        """Below the tags come the words, the missing brackets, innermost first, and the notes."""
        self.word_y = self._y(0) + _LINE + 2
        depth = [0] * len(self.words)  # the lanes that are taken under each word
        self.lanes: list[int] = []
        for _, start, end in reversed(self.missing):
            self.lanes.insert(0, max(depth[start:end]))
            depth[start:end] = [self.lanes[0] + 1] * (end - start)
        self.arrows = arrows_of(self.drawing.tree)
        self.note_y = self.word_y + max(depth) * _LANE + height_of(self.arrows) + _LINE + 6
        note_lines = max(map(len, self.notes)) if self.hovers else 0
        self.height = self.note_y + (note_lines - 1) * _LINE + MARGIN

    def parts(self) -> Iterator[str]:
        """Yield the SVG elements: the lines, the tags and words, missing brackets, and phrases."""
        tree = self.drawing.tree
        lines = (
            f"M{x:.1f} {self._y(level) + 5}v5H{child_x:.1f}V{self._y(child_level) - 14}"
            for (x, level), children in zip(self.nodes, self.children, strict=True)
            for child_x, child_level in children
        )
        yield f'<path d="{"".join(lines)}" fill="none" stroke="#999"/>'
        for position, (word, tag) in enumerate(zip(self.words, tree.tags, strict=True)):
            x = self._middle(position, position + 1)
            yield f'<g class="tag">{title(meaning_of(tag))}{text(x, self._y(0), tag, FAINT)}</g>'
            shown = text(x, self.word_y, word, INK)
            yield f'<g class="word" data-position="{position}">{shown}</g>'
        for (label, start, end), lane in zip(self.missing, self.lanes, strict=True):
            left, right = self._extent(start, end)
            y = self.word_y + lane * _LANE + 7
            bar = f"M{left:.1f} {y}v4H{right:.1f}v-4"
            yield f'<path d="{bar}" fill="none" stroke="{MISSING}" stroke-dasharray="4 2"/>'
            yield text((left + right) / 2, y + 18, label, MISSING)
        yield from svg_arrows(self.arrows, self.edges, lambda _: self.word_y, self.word_y)
        for index, right_or_wrong in enumerate(self.drawing.verdicts()):
            yield self._phrase(index, right_or_wrong)

    def _phrase(self, index: int, is_right: bool | None) -> str:
        """Return the SVG group of one bracket's label, with its tooltip or its hidden note."""
        label, start, end = self.drawing.tree.brackets[index]
        x, level = self.nodes[index]
        y = self._y(level)
        verdict = WRONG if is_right is False else ""
        shown = label + verdict + self.suffixes[index]
        colour = {None: INK, True: marks.RIGHT, False: marks.WRONG_RED}[is_right]
        kind = "phrase"
        box = ""
        if self.suffixes[index] and self.drawing.note(index)["probability"] < _DOUBTFUL_BELOW:
            kind = "phrase doubtful"
            colour = marks.DOUBTFUL
            half = columns(shown) * LETTER / 2 + 4
            place = f'x="{x - half:.1f}" y="{y - 15}" width="{2 * half:.1f}" height="20"'
            box = f'<rect {place} rx="4" fill="#ffe2b8" stroke="{colour}"/>'
        name = box + text(x, y, shown, colour, "bold")
        data = f'data-label="{escape(inert(label))}" data-start="{start}" data-end="{end}"'
        if self.hovers:
            about = title(meaning_of(label))
            return f'<g class="{kind}" tabindex="0">{about}{name}{self._hidden_note(index)}</g>'
        return f'<g class="{kind}" {data}>{title(meaning_of(label), *self.notes[index])}{name}</g>'

    def _hidden_note(self, index: int) -> str:
        """Return what pointing at a phrase reveals: a band over its words, and its note."""
        _, start, end = self.drawing.tree.brackets[index]
        x, _ = self.nodes[index]
        left, right = self._extent(start, end)
        half = self.note_width / 2 + MARGIN
        note_x = min(max(x, half), self.width - half)
        note = "".join(
            text(note_x, self.note_y + row * _LINE, line, INK)
            for row, line in enumerate(self.notes[index])
        )
        return (
            '<g class="note" visibility="hidden" pointer-events="none">'
            f'<rect x="{left:.1f}" y="{self.word_y - 16}" width="{right - left:.1f}" height="22" '
            f'rx="4" fill="#ffc800" opacity="0.3"/>{note}</g>'
        )

    def _y(self, level: int) -> int:
        """Return the baseline of the labels at a level. The root's is at the top."""
        return MARGIN + 12 + (self.nodes[0][1] - level) * _LEVEL

    def _middle(self, start: int, end: int) -> float:
        """Return the x of the middle of words[start:end]."""
        return (self.edges[start] + self.edges[end]) / 2

    def _extent(self, start: int, end: int) -> tuple[float, float]:
        """Return the left and right x of a mark under words[start:end], clear of its neighbours."""
        left, right = sorted((self.edges[start], self.edges[end]))
        return left + 3, right - 3


def _percentage(note: dict[str, Any]) -> str:
    """Return a phrase's confidence as it follows its label, or nothing if it has none."""
    probability = note.get("probability")
    return "" if probability is None else f" {probability:.0%}"


def _note_lines(note: dict[str, Any]) -> list[str]:
    """Return the lines that give a phrase's confidence, and its first n-grams with weights."""
    lines = []
    if "probability" in note:
        lines.append(f"{note['label']}: {note['probability']:.1%} sure")
    ngrams = note.get("ngrams", [])
    # The marks keep a weight on the right of a right-to-left n-gram.
    items = [
        f"\u200e{ngram['ngram'][:_NOTE_COLUMNS]}\u200e {ngram['weight']:.2f}" for ngram in ngrams
    ]
    if len(items) > _NOTE_NGRAMS:
        items[_NOTE_NGRAMS:] = [f"and {len(items) - _NOTE_NGRAMS} more"]
    for index, item in enumerate(items):
        if index and columns(lines[-1] + item) < _NOTE_COLUMNS:
            lines[-1] += f" · {item}"
        else:
            lines.append(item)
    return lines
