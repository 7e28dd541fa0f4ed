"""Lay out systems' scores as Table 2 of Tian et al. (2020), in text, Markdown or LaTeX."""

import re
from collections.abc import Sequence
from statistics import fmean, stdev
from typing import NamedTuple

from sapar_allen.analysis.run_scores import SCORES, System
from sapar_allen.drawing.latex import escaped
from sapar_allen.drawing.letters import columns, inert

_TITLES = ("runs", "parameters", *SCORES)  # of the figures that each system has


class TableEntry(NamedTuple):
    """What stands in one place of the table."""

    text: str
    is_best: bool = False  # among the systems of its group


class Layout(NamedTuple):
    """A table in no format. Each row has its labels, and then the figures of each column."""

    label_count: int  # how many entries of each row are labels
    column_names: list[str]  # each stands over one set of _TITLES
    rows: list[list[TableEntry]]

    def titles(self) -> list[str]:
        """Return the title over each entry of a row."""
        return ["system", *[""] * (self.label_count - 1), *_TITLES * len(self.column_names)]


def as_text(systems: Sequence[System]) -> str:
    """Return the table with its columns aligned by spaces."""
    layout = _lay_out(systems)
    lines = [layout.titles(), *([inert(entry.text) for entry in row] for row in layout.rows)]
    if any(layout.column_names):
        names = [""] * layout.label_count
        for name in layout.column_names:
            names += [inert(name), *[""] * (len(_TITLES) - 1)]
        lines.insert(0, names)
    widths = [max(map(columns, texts)) for texts in zip(*lines, strict=True)]
    aligned = []
    for line in lines:
        padded = (
            text + " " * (width - columns(text)) for text, width in zip(line, widths, strict=True)
        )
        aligned.append("  ".join(padded).rstrip())
    return "\n".join(aligned)


def as_markdown(systems: Sequence[System]) -> str:
    """Return the table in Markdown, with the best scores of each group in bold."""
    layout = _lay_out(systems)
    names = [""] * layout.label_count + [name for name in layout.column_names for _ in _TITLES]
    pairs = zip(names, layout.titles(), strict=True)
    titles = [_markdown(TableEntry(": ".join(filter(None, pair)))) for pair in pairs]
    alignments = ["---"] * layout.label_count + ["---:"] * (len(titles) - layout.label_count)
    lines = [titles, alignments, *(list(map(_markdown, row)) for row in layout.rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def as_latex(systems: Sequence[System]) -> str:
    """Return a `tabular` that needs no package, with the best scores of each group in bold."""
    layout = _lay_out(systems)
    alignments = "l" * layout.label_count + f"|{'r' * len(_TITLES)}" * len(layout.column_names)
    lines = [rf"\begin{{tabular}}{{{alignments}}}", r"\hline"]
    if any(layout.column_names):
        spans = [
            rf"\multicolumn{{{len(_TITLES)}}}{{c}}{{{escaped(name)}}}"
            for name in layout.column_names
        ]
        lines.append(" & ".join([""] * layout.label_count + spans) + r" \\")
    lines += [" & ".join(layout.titles()) + r" \\", r"\hline"]
    lines += [" & ".join(map(_latex, row)) + r" \\" for row in layout.rows]
    return "\n".join([*lines, r"\hline", r"\end{tabular}"])


FORMATS = {"text": as_text, "markdown": as_markdown, "latex": as_latex}


def _markdown(entry: TableEntry) -> str:
    """Return an entry escaped for a Markdown table, and in bold if it is the best."""
    text = re.sub(r"[\\`*_\[\]<>|~&$]", r"\\\g<0>", inert(entry.text))
    return f"**{text}**" if entry.is_best else text


def _latex(entry: TableEntry) -> str:
    """Return an entry escaped for a `tabular`, and in bold if it is the best."""
    text = escaped(entry.text).replace("±", r"$\pm$")
    if text.startswith(("[", "*")):  # the `\\` before it would take this for its own
        text = "{}" + text
    return rf"\textbf{{{text}}}" if entry.is_best else text


def _lay_out(systems: Sequence[System]) -> Layout:
    """Arrange systems in rows and columns, with blank entries where a grid has no system."""
    by_labels = {(system.row, system.column): system for system in systems}
    row_names = list(dict.fromkeys(system.row for system in systems))
    column_names = list(dict.fromkeys(system.column for system in systems))
    label_count = max(map(len, row_names))
    rows = []
    for name, name_above in zip(row_names, [(), *row_names], strict=False):
        row = _labels(name, name_above) + [TableEntry("")] * (label_count - len(name))
        for column in column_names:
            if system := by_labels.get((name, column)):
                row += _figures(system, systems)
            else:
                row += [TableEntry("")] * len(_TITLES)
        rows.append(row)
    return Layout(label_count, column_names, rows)


def _labels(name: tuple[str, ...], name_above: tuple[str, ...]) -> list[TableEntry]:
    """Return a row's labels. That of a group stands in its first row alone."""
    labels = []
    for depth, label in enumerate(name, start=1):
        is_repeated = name[:depth] == name_above[:depth]
        labels.append(TableEntry("" if is_repeated else label))
    return labels


def _figures(system: System, systems: Sequence[System]) -> list[TableEntry]:
    """Return a system's figures. Its group is those whose labels differ in the last one alone."""
    group = [
        other
        for other in systems
        if other.row[:-1] == system.row[:-1] and other.column == system.column
    ]
    entries = [TableEntry(str(len(system.runs))), TableEntry(_parameters(system))]
    for score in SCORES:
        mean = _mean(system, score)
        text = f"{mean:.2f}"
        if len(system.runs) > 1:
            text += f" ± {stdev(run.scores[score] for run in system.runs):.2f}"
        is_best = len(group) > 1 and mean == max(_mean(other, score) for other in group)
        entries.append(TableEntry(text, is_best))
    return entries


def _mean(system: System, score: str) -> float:
    """Return a score's mean over a system's runs, rounded as it is shown, so that ties are ties."""
    return round(fmean(run.scores[score] for run in system.runs), 2)


def _parameters(system: System) -> str:
    """Return a system's number of parameters as the paper writes it, such as 350M."""
    known = [run.parameters for run in system.runs if run.parameters]
    if not known:
        return ""
    millions = fmean(known) / 1e6
    if millions >= 100:
        return f"{millions:.0f}M"
    return f"{millions:.3g}M"
