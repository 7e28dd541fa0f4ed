"""Trees as SVG. The layout is our own: no library draws missing brackets, or right to left."""

from collections.abc import Iterator, Sequence
from html import escape
from itertools import accumulate, chain
from typing import Any

from sapar_allen.drawing import marks
from sapar_allen.drawing.drawing import WRONG, Drawing
from sapar_allen.drawing.letters import columns, inert, runs_leftwards
from sapar_allen.drawing.marks import FAINT, GAP, INK, LETTER, MARGIN, MISSING, text, title
from sapar_allen.drawing.textbook import TextbookLayout
from sapar_allen.trees.labels import meaning_of
from sapar_allen.trees.nested import parents

_LEVEL, _LINE = 36, 19  # in pixels
_NOTE_COLUMNS, _NOTE_NGRAMS = 44, 6
_DOUBTFUL_BELOW = 0.8


def svg_document(
    drawings: Sequence[Drawing], *, percentages: bool = False, hovers: bool = False
) -> str:
    """Return the trees, one below another. `percentages` writes each phrase's confidence out.

    `hovers` adds a hidden layer of notes, which needs a page's style sheet.
    """
    layouts = [_layout(drawing, percentages, hovers) for drawing in drawings]
    tops = [0, *accumulate(layout.height for layout in layouts)]
    width, height = round(max((layout.width for layout in layouts), default=1)), tops[-1]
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
    layouts = list(map(_layout, drawings))
    return max(layout.width for layout in layouts), sum(layout.height for layout in layouts)


def _layout(
    drawing: Drawing, percentages: bool = False, hovers: bool = False
) -> "_Layout | TextbookLayout":
    return TextbookLayout(drawing) if drawing.is_textbook else _Layout(drawing, percentages, hovers)


class _Layout:
    """Words stand in a row, and a phrase stands one level above its highest child."""

    def __init__(self, drawing: Drawing, percentages: bool, hovers: bool) -> None:
        self.drawing, self.words, self.hovers, tree = drawing, drawing.words(), hovers, drawing.tree
        sure = [drawing.note(k).get("probability") for k in range(len(tree.brackets))]
        self.suffixes = [
            f" {value:.0%}" if percentages and value is not None else "" for value in sure
        ]
        self.missing = drawing.missing()
        sizes = [max(columns(x), columns(y)) for x, y in zip(self.words, tree.tags, strict=True)]
        for label, start, end in (*tree.brackets, *self.missing):
            if end - start == 1:
                sizes[start] = max(sizes[start], columns(label) + 1 + 5 * percentages)
        self.edges = list(
            accumulate((size * LETTER + GAP for size in sizes), initial=float(MARGIN))
        )
        self.notes = [_note_lines(drawing.note(k)) for k in range(len(tree.brackets))]
        self.note_width = hovers * LETTER * max(map(columns, chain(*self.notes)), default=0)
        self.width = max(self.edges[-1], self.note_width + MARGIN) + MARGIN
        if runs_leftwards(tree.words):
            self.edges = [self.width - edge for edge in self.edges]

        # Each bracket's children, as x and level. Tags are at level 0.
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

        self.word_y = self._y(0) + _LINE + 2
        depth = [0] * len(tree.words)  # of the missing brackets under each word, innermost first
        self.lanes: list[int] = []
        for _, start, end in reversed(self.missing):
            self.lanes.insert(0, max(depth[start:end]))
            depth[start:end] = [self.lanes[0] + 1] * (end - start)
        self.note_y = self.word_y + max(depth) * (_LINE + 7) + _LINE + 6
        self.height = self.note_y + (hovers * max(map(len, self.notes)) - 1) * _LINE + MARGIN

    def parts(self) -> Iterator[str]:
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
            (left, right), y = self._extent(start, end), self.word_y + lane * (_LINE + 7) + 7
            bar = f"M{left:.1f} {y}v4H{right:.1f}v-4"
            yield f'<path d="{bar}" fill="none" stroke="{MISSING}" stroke-dasharray="4 2"/>'
            yield text((left + right) / 2, y + 18, label, MISSING)
        for index, right_or_wrong in enumerate(self.drawing.verdicts()):
            yield self._phrase(index, right_or_wrong)

    def _phrase(self, index: int, is_right: bool | None) -> str:
        (label, start, end), (x, level) = self.drawing.tree.brackets[index], self.nodes[index]
        shown = label + WRONG * (is_right is False) + self.suffixes[index]
        colour = {None: INK, True: marks.RIGHT, False: marks.WRONG_RED}[is_right]
        kind, y, box = "phrase", self._y(level), ""
        if self.suffixes[index] and self.drawing.note(index)["probability"] < _DOUBTFUL_BELOW:
            kind, colour, half = "phrase doubtful", marks.DOUBTFUL, columns(shown) * LETTER / 2 + 4
            place = f'x="{x - half:.1f}" y="{y - 15}" width="{2 * half:.1f}" height="20"'
            box = f'<rect {place} rx="4" fill="#ffe2b8" stroke="{colour}"/>'
        name = box + text(x, y, shown, colour, "bold")
        data = f'data-label="{escape(inert(label))}" data-start="{start}" data-end="{end}"'
        if self.hovers:
            about = title(meaning_of(label))
            return f'<g class="{kind}" tabindex="0">{about}{name}{self._hidden_note(index)}</g>'
        return f'<g class="{kind}" {data}>{title(meaning_of(label), *self.notes[index])}{name}</g>'

    def _hidden_note(self, index: int) -> str:
        (_, start, end), (x, _) = self.drawing.tree.brackets[index], self.nodes[index]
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
        return MARGIN + 12 + (self.nodes[0][1] - level) * _LEVEL

    def _middle(self, start: int, end: int) -> float:
        return (self.edges[start] + self.edges[end]) / 2

    def _extent(self, start: int, end: int) -> tuple[float, float]:
        left, right = sorted((self.edges[start], self.edges[end]))
        return left + 3, right - 3


def _note_lines(note: dict[str, Any]) -> list[str]:
    lines = [f"{note['label']}: {note['probability']:.1%} sure"] if "probability" in note else []
    ngrams = note.get("ngrams", [])
    # The marks keep a weight on the right of a right-to-left n-gram.
    items = [
        f"\u200e{ngram['ngram'][:_NOTE_COLUMNS]}\u200e {ngram['weight']:.2f}" for ngram in ngrams
    ]
    items[_NOTE_NGRAMS:] = [f"and {len(items) - _NOTE_NGRAMS} more"] * (len(items) > _NOTE_NGRAMS)
    for index, item in enumerate(items):
        if index and columns(lines[-1] + item) < _NOTE_COLUMNS:
            lines[-1] += f" · {item}"
        else:
            lines.append(item)
    return lines
