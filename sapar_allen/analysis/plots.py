"""The pictures of the analyses. Each function draws a table and saves it as PNG and SVG."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sapar_allen.drawing.letters import inert
from sapar_allen.extras import require
from sapar_allen.files.outputs import written_whole
from sapar_allen.scoring.table import Table

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SETTINGS = {
    "text.parse_math": False,  # a $ is a word
    "svg.fonttype": "none",  # so that the viewer's fonts draw every script
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
}
_MARKERS = "os^Dv"


def f1_by_length(table: Table, path: Path) -> None:
    """Draw a curve for each system, of its F1 on the sentences of at least each length."""
    with _axes(path, "sentences of at least this many words (and how many)", "F1") as axes:
        groups = _groups(table, "system")
        for rows, marker in zip(groups.values(), cycle(_MARKERS)):
            axes.plot(_column(rows, "min_length"), _column(rows, "f1"), marker=marker)
        sizes = {row["min_length"]: row["sentences"] for row in table}
        shown = list(sizes)[:: len(sizes) // 12 + 1]
        axes.set_xticks(shown, [f"{length}\n({sizes[length]})" for length in shown])
        _finish(axes, axes.lines, groups)


def differences(table: Table, path: Path) -> None:
    """Draw each pair of systems' difference in F1 as a dot on its 95% interval."""
    size = (7, 1.2 + 0.35 * len(table))
    with _axes(path, "difference in F1, with its 95% interval", "", size) as axes:
        rows = range(len(table))
        axes.axvline(0, color="grey", linewidth=1)
        axes.hlines(rows, _column(table, "low"), _column(table, "high"))
        axes.plot(_column(table, "f1_gain"), rows, "o")
        axes.set_yticks(rows, [inert(f"{row['system']} − {row['against']}") for row in table])
        axes.set_ylim(len(table) - 0.5, -0.5)


def sweep(table: Table, path: Path) -> None:
    """Draw F1 by the longest n-gram for each series. A system with no setting is a dashed level."""
    with _axes(path, "longest n-gram", "F1") as axes:
        groups = _groups(table, "series")
        curves = []
        for index, (rows, marker) in enumerate(zip(groups.values(), cycle(_MARKERS))):
            numbered = [row for row in rows if row["setting"] != ""]
            settings, scores = _column(numbered, "setting"), _column(numbered, "f1")
            (curve,) = axes.plot(settings, scores, marker=marker, color=f"C{index}")
            levels = [row["f1"] for row in rows if row["setting"] == ""]
            lines = [axes.axhline(f1, linestyle="--", color=f"C{index}") for f1 in levels]
            curves.append(curve if numbered else lines[0])
        axes.set_xticks(sorted(set(_column(table, "setting")) - {""}))
        _finish(axes, curves, groups)


def weight_by_length(table: Table, path: Path) -> None:
    """Draw bars of the mean attention weight of n-grams, by their length and by model."""
    with _axes(path, "words in the n-gram", "mean attention weight") as axes:
        groups = _groups(table, "model")
        for index, rows in enumerate(groups.values()):
            width = 0.8 / len(groups)
            places = [length - 0.4 + (index + 0.5) * width for length in _column(rows, "length")]
            axes.bar_label(axes.bar(places, _column(rows, "mean_weight"), width), fmt="%.2f")
        axes.set_xticks(sorted(set(_column(table, "length"))))
        _finish(axes, axes.containers, groups)


def attention(
    words: Sequence[str], symbols: Sequence[str], weights: list[list[float]], path: Path
) -> None:
    """Draw a sequence parser's attention, with a row for each symbol and a column for each word."""
    size = (min(60, 2.5 + 0.27 * len(words)), min(60, 1.8 + 0.19 * len(symbols)))
    with _axes(path, "", "symbol written", size) as axes:
        image = axes.imshow(weights, cmap="Blues", vmin=0, vmax=1, aspect="auto")
        axes.set_xticks(range(len(words)), [inert(word)[:30] for word in words], rotation=90)
        axes.set_yticks(range(len(symbols)), symbols, fontsize=8)
        axes.xaxis.tick_top()
        axes.figure.colorbar(image, label="attention", shrink=0.5)


@contextmanager
def _axes(
    path: Path, x_label: str, y_label: str, size: tuple[float, float] = (7, 4)
) -> Iterator["Axes"]:
    """Yield labelled axes to draw on, then save the figure as PNG and SVG. `size` is in inches."""
    with require("matplotlib", extra="plots").rc_context(_SETTINGS):
        figure = require("matplotlib.figure", extra="plots").Figure(size, layout="constrained")
        yield figure.add_subplot(xlabel=x_label, ylabel=y_label)
        for suffix in (".png", ".svg"):
            with written_whole(path.with_suffix(suffix)) as unfinished:
                figure.savefig(unfinished, format=suffix[1:], dpi=120)


def _finish(axes: "Axes", marks: Sequence[Any], groups: dict[str, Table]) -> None:
    """Add the grid, and a legend that has one of the marks for each group."""
    axes.grid(axis="y", alpha=0.3)
    axes.set_axisbelow(True)
    # The space keeps matplotlib from hiding a name that starts with an underscore.
    names = [f" {inert(name)}" for name in groups]
    axes.legend(marks, names, loc="upper left", bbox_to_anchor=(1, 1))


def _groups(table: Table, key: str) -> dict[str, Table]:
    """Return a table's rows by their value in one column, in order of first appearance."""
    return {name: [row for row in table if row[key] == name] for name in _column(table, key)}


def _column(table: Table, key: str) -> list[Any]:
    return [row[key] for row in table]
