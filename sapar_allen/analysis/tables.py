"""Tables as aligned text, and as CSV."""

from pathlib import Path

from sapar_allen.drawing.letters import columns, inert
from sapar_allen.files.outputs import written_whole
from sapar_allen.files.tables import table_encoding, write_rows
from sapar_allen.scoring.table import Table


def as_text(table: Table, decimals: int = 2) -> str:
    """Return a table in aligned columns under a header, with numbers set to the right."""
    if not table:
        return "(no rows)"
    cells = [
        [f"{cell:.{decimals}f}" if isinstance(cell, float) else inert(str(cell)) for cell in row]
        for row in (table[0], *(row.values() for row in table))
    ]
    widths = [max(map(columns, column)) for column in zip(*cells, strict=True)]
    is_text = [isinstance(value, str) for value in table[0].values()]

    def padded(cell: str, width: int, to_the_left: bool) -> str:
        """Fill a cell with spaces to its column's width on a terminal."""
        space = " " * (width - columns(cell))
        return cell + space if to_the_left else space + cell

    return "\n".join("  ".join(map(padded, row, widths, is_text)).rstrip() for row in cells)


def write_csv(table: Table, path: Path) -> None:
    """Write a table to a CSV file, which appears only when it is whole. No rows give no header."""
    with (
        written_whole(path) as unfinished,
        unfinished.open("w", encoding=table_encoding(path), newline="") as file,
    ):
        if table:
            write_rows(table[0], (row.values() for row in table), file)
