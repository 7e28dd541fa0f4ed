"""Trees as SVG, or as one HTML page, with no script and no other file.

The layout is our own, since no tree library draws missing brackets, notes, or right to left.
"""

from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import accumulate, chain
from typing import Any

from sapar_allen.drawing.drawing import WRONG, Drawing
from sapar_allen.drawing.letters import columns, inert, runs_leftwards
from sapar_allen.trees.nested import parents

_LETTER, _GAP, _LEVEL, _LINE, _MARGIN = 8.5, 14, 36, 19, 12  # in pixels, for a 14-pixel font
_NOTE_COLUMNS, _NOTE_NGRAMS = 44, 6
_INK, _FAINT, _RIGHT, _WRONG, _MISSING = "#1a1a1a", "#707070", "#007a4d", "#c81e1e", "#1f5fbf"
_STYLE = (
    "<style>.sapar-phrase{cursor:default;outline:none}"
    ".sapar-phrase:hover .sapar-note,svg:not(:has(.sapar-phrase:hover))>.sapar-phrase:focus "
    ".sapar-note{visibility:visible}</style>"
)
_PAGE = """<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><title>Trees</title>
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>body{font:15px sans-serif;margin:16px}figure{margin:0;padding:8px 0;overflow-x:auto;
border-top:1px solid #ddd}figcaption{color:#707070}</style></head><body>
"""
_KEY = (
    f'<p><b style="color:{_RIGHT}">Right</b>, <b style="color:{_WRONG}">wrong {WRONG}</b> and '
    f'<b style="color:{_MISSING}">missing</b> brackets, against the gold trees.</p>\n'
)


def html_page(drawings: Iterable[Drawing], *, gold: bool, notes: bool) -> Iterator[str]:
    yield _PAGE + _KEY * gold + "<p>Point at a phrase for its details.</p>\n" * notes
    for drawing in drawings:
        caption = f"<figcaption>{escape(inert(drawing.caption))}</figcaption>"
        direction = "rtl" if runs_leftwards(drawing.tree.words) else "ltr"
        yield f'<figure dir="{direction}">{caption}{svg_document([drawing])}</figure>\n'
    yield "</body></html>\n"


def svg_document(drawings: Sequence[Drawing], *, percentages: bool = False) -> str:
    """Return the trees, one below another. `percentages` writes each phrase's confidence out."""
    layouts = [_Layout(drawing, percentages) for drawing in drawings]
    tops = [0, *accumulate(layout.height for layout in layouts)]
    width = max((layout.width for layout in layouts), default=1)
    parts = "".join(
        f'<svg y="{top}" overflow="visible">{"".join(layout.parts())}</svg>'
        for top, layout in zip(tops, layouts, strict=False)
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{tops[-1]}" '
        f'viewBox="0 0 {width:.0f} {tops[-1]}" font-family="monospace" font-size="14" '
        f'text-anchor="middle" direction="ltr">{_STYLE}'
        f'<rect width="100%" height="100%" fill="white"/>{parts}</svg>'
    )


class _Layout:
    """Words stand in a row, and a phrase stands one level above its highest child."""

    def __init__(self, drawing: Drawing, percentages: bool) -> None:
        self.drawing, tree = drawing, drawing.tree
        sure = [drawing.note(k).get("probability") for k in range(len(tree.brackets))]
        self.suffixes = [
            f" {value:.0%}" if percentages and value is not None else "" for value in sure
        ]
        self.missing = drawing.missing()
        sizes = [max(columns(x), columns(y)) for x, y in zip(tree.words, tree.tags, strict=True)]
        for label, start, end in (*tree.brackets, *self.missing):
            if end - start == 1:
                sizes[start] = max(sizes[start], columns(label) + 1 + 5 * percentages)
        self.edges = list(
            accumulate((size * _LETTER + _GAP for size in sizes), initial=float(_MARGIN))
        )
        self.notes = [_note_lines(drawing.note(k)) for k in range(len(tree.brackets))]
        self.note_width = _LETTER * max(map(columns, chain(*self.notes)), default=0)
        self.width = max(self.edges[-1], self.note_width + _MARGIN) + _MARGIN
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
        self.height = self.note_y + (max(map(len, self.notes)) - 1) * _LINE + _MARGIN

    def parts(self) -> Iterator[str]:
        tree = self.drawing.tree
        lines = (
            f"M{x:.1f} {self._y(level) + 5}v5H{child_x:.1f}V{self._y(child_level) - 14}"
            for (x, level), children in zip(self.nodes, self.children, strict=True)
            for child_x, child_level in children
        )
        yield f'<path d="{"".join(lines)}" fill="none" stroke="#999"/>'
        for position, (word, tag) in enumerate(zip(tree.words, tree.tags, strict=True)):
            x = self._middle(position, position + 1)
            yield _text(x, self._y(0), tag, _FAINT) + _text(x, self.word_y, word, _INK)
        for (label, start, end), lane in zip(self.missing, self.lanes, strict=True):
            (left, right), y = self._extent(start, end), self.word_y + lane * (_LINE + 7) + 7
            bar = f"M{left:.1f} {y}v4H{right:.1f}v-4"
            yield f'<path d="{bar}" fill="none" stroke="{_MISSING}" stroke-dasharray="4 2"/>'
            yield _text((left + right) / 2, y + 18, label, _MISSING)
        for index, right_or_wrong in enumerate(self.drawing.verdicts()):
            yield self._phrase(index, right_or_wrong)

    def _phrase(self, index: int, is_right: bool | None) -> str:
        (label, start, end), (x, level) = self.drawing.tree.brackets[index], self.nodes[index]
        colour = {None: _INK, True: _RIGHT, False: _WRONG}[is_right]
        label += WRONG * (is_right is False) + self.suffixes[index]
        name = _text(x, self._y(level), label, colour, "bold")
        left, right = self._extent(start, end)
        half = self.note_width / 2 + _MARGIN
        note_x = min(max(x, half), self.width - half)
        note = "".join(
            _text(note_x, self.note_y + row * _LINE, line, _INK)
            for row, line in enumerate(self.notes[index])
        )
        return (
            f'<g class="sapar-phrase" tabindex="0">{name}'
            '<g class="sapar-note" visibility="hidden" pointer-events="none">'
            f'<rect x="{left:.1f}" y="{self.word_y - 16}" width="{right - left:.1f}" height="22" '
            f'rx="4" fill="#ffc800" opacity="0.3"/>{note}</g></g>'
        )

    def _y(self, level: int) -> int:
        return _MARGIN + 12 + (self.nodes[0][1] - level) * _LEVEL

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


def _text(x: float, y: int, text: str, colour: str, weight: str = "normal") -> str:
    style = f'fill="{colour}" font-weight="{weight}"'
    return f'<text x="{x:.1f}" y="{y}" {style}>{escape(inert(text))}</text>'
