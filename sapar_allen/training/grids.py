"""A grid: the configs that are to be compared, each with its place in the table of results."""

import itertools
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from allennlp.common import params
from allennlp.common.checks import ConfigurationError

from sapar_allen.archive.configs import is_our_config
from sapar_allen.errors import InputError
from sapar_allen.training.config_checks import Config, prepare_config
from sapar_allen.training.shipped_configs import config_folder, find_config, unset_variable_advice

# Jsonnet evaluates only what is asked for. So a cell that is not chosen needs none of its corpora.
_LABELS = """
if std.isArray(file) then
  [{row: cell.row, column: if 'column' in cell then cell.column else ''} for cell in file]
"""


@dataclass(frozen=True)
class Cell:
    """One config of a grid. It is trained once for each seed."""

    row: tuple[str, ...]  # its labels, from the widest group to its own name
    column: str
    file: str  # a config, or a grid file
    index: int | None = None  # in a grid file
    overrides: tuple[tuple[str, Any], ...] = ()

    @property
    def name(self) -> str:
        """Return the labels as the name of a folder."""
        labels = (re.sub(r"[^\w.=]+", "-", label).strip("-.") for label in (*self.row, self.column))
        return "_".join(filter(None, labels))

    def config(self) -> Config:
        """Return the cell's whole config, checked, and with its overrides."""
        expression = "file" if self.index is None else f"file[{self.index}].config"
        config = _evaluate(self.file, expression, self.name)
        try:
            config = params.with_overrides(config, dict(self.overrides))
            if not is_our_config(config):
                raise InputError("its model is no parser of this package's")
            prepare_config(config)
        except (ValueError, ConfigurationError) as error:
            raise InputError(f"{self.name}: {error}") from None
        return config


def grid_cells(
    files: Sequence[str], overrides: str = "", varied: Sequence[Sequence[str]] = ()
) -> list[Cell]:
    """Return the cells of some configs and grid files.

    Args:
        files: Paths, or the bare names of shipped files.
        overrides: JSON for all the cells, as `allennlp train` takes it.
        varied: Lists of a key and then its values. Each cell is repeated for every combination.
    """
    try:
        shared = params.parse_overrides(overrides)
    except RuntimeError as error:
        raise InputError(f"the overrides cannot be read: {error}") from None
    choices = [[(key, value) for value in values] for key, *values in varied]
    cells = []
    for cell in itertools.chain.from_iterable(map(_cells_of, files)):
        for chosen in itertools.product(*choices):
            labels = [f"{key.rpartition('.')[2]}={value}" for key, value in chosen]
            own = shared | {key: _json_or_text(value) for key, value in chosen}
            cells.append(replace(cell, row=(*cell.row, *labels), overrides=tuple(own.items())))
    _refuse_repeats(cells)
    return cells


def _cells_of(name: str) -> list[Cell]:
    """Return a grid file's cells, or the one cell of a config."""
    file = find_config(name)
    if not Path(file).is_file():
        raise InputError(f"{name}: no such file, here or among the shipped configs")
    listed = _evaluate(file, _LABELS, name)
    if listed is None:
        return [Cell((Path(file).stem,), "", file)]
    cells = []
    for index, labels in enumerate(listed):
        row, column = labels["row"], labels["column"]
        is_list = row and isinstance(row, list)
        if not (is_list and all(isinstance(label, str) for label in (*row, column))):
            raise InputError(f"{name}, cell {index + 1}: `row` is a list of strings, `column` one")
        cells.append(Cell(tuple(row), column, file, index))
    return cells


def _evaluate(file: str, expression: str, subject: str) -> Any:
    """Return the value of a jsonnet expression, in which `file` stands for the file's content."""
    source = f"local file = import {json.dumps(str(Path(file).absolute()))}; {expression}"
    try:
        evaluated = params.evaluate_snippet(
            "grid",
            source,
            ext_vars=params._environment_variables(),
            jpathdir=[str(config_folder())],
        )
    except RuntimeError as error:
        advice = unset_variable_advice(error) or f"cannot be read: {str(error).strip()}"
        raise InputError(f"{subject} {advice}") from None
    return json.loads(evaluated)


def _json_or_text(value: str) -> Any:
    """Return a value of `--vary` as JSON reads it, or as a string if it is no JSON."""
    try:
        return json.loads(value)
    except ValueError:
        return value


def _refuse_repeats(cells: Sequence[Cell]) -> None:
    """Raise an error unless each cell has a name of its own, whatever the letter case."""
    seen = set()
    for cell in cells:
        if cell.name.lower() in seen or not cell.name:
            raise InputError(f"each cell needs a name of its own, and {cell.name!r} is none")
        seen.add(cell.name.lower())
