"""What a record asks for beyond the best tree."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from sapar_allen.trees.constraints import ANY, Constraints
from sapar_allen.trees.textfile import InputError
from sapar_allen.trees.tree import Bracket

MAX_K_BEST = 1000
SWITCHES = ("confidence", "explain", "hierplane")
KEYS = ("k_best", *SWITCHES, "require", "forbid")


class Request(NamedTuple):
    k_best: int = 0
    confidence: bool = False
    explain: bool = False
    hierplane: bool = False
    constraints: Constraints | None = None

    @classmethod
    def of(cls, record: Mapping[str, Any], length: int) -> "Request":
        given = {key: record[key] for key in KEYS if record.get(key) is not None}
        k_best = given.get("k_best", 0)
        if type(k_best) is not int or not 0 <= k_best <= MAX_K_BEST:
            raise InputError(f"`k_best` must be a whole number, at most {MAX_K_BEST}")
        switches = {key: given.get(key, False) for key in SWITCHES}
        for key, value in switches.items():
            if not isinstance(value, bool):
                raise InputError(f"`{key}` must be true or false")
        require, forbid = (_brackets(given.get(x, []), x, length) for x in ("require", "forbid"))
        constraints = Constraints.of_brackets(require, forbid) if require or forbid else None
        return cls(k_best, constraints=constraints, **switches)


def _brackets(items: Any, key: str, length: int) -> list[Bracket]:
    if not isinstance(items, (list, tuple)) or not all(isinstance(x, Mapping) for x in items):
        raise InputError(
            f'`{key}` must be a list, such as [{{"start": 0, "end": 2, "label": "NP"}}]'
        )
    brackets = []
    for number, item in enumerate(items, start=1):
        where = f"`{key}`, item {number}"
        # A result's constituents can be given back as they are. Any other key is a slip.
        if unknown := item.keys() - {"start", "end", "label", "probability", "ngrams"}:
            raise InputError(f"{where}: its keys are start, end and label, not {unknown.pop()!r}")
        start, end, label = item.get("start"), item.get("end"), item.get("label")
        if type(start) is not int or type(end) is not int or not 0 <= start < end <= length:
            raise InputError(
                f"{where}: `start` and `end` must be whole numbers, with 0 <= start < end <= "
                f"{length}. They count words, and `end` is the word after the phrase"
            )
        if not isinstance(label, str | None):
            raise InputError(f"{where}: `label` must be a string")
        brackets.append(Bracket(ANY if label is None else label, start, end))
    return brackets
