"""What a record asks for beyond the best tree."""

from collections.abc import Mapping
from numbers import Integral
from typing import Any, NamedTuple

from sapar_allen.trees.constraints import ANY, Constraints
from sapar_allen.trees.textfile import InputError
from sapar_allen.trees.tree import Bracket

MAX_K_BEST = 1000
SWITCHES = ("confidence", "explain", "hierplane")
KEYS = ("k_best", *SWITCHES, "require", "forbid")
_EXAMPLE = '{"start": 0, "end": 2, "label": "NP"}'
# A result's constituents can be given back as they are.
_OF_A_CONSTITUENT = ("probability", "ngrams", "text", "start_char", "end_char")


class Request(NamedTuple):
    k_best: int = 0
    confidence: bool = False
    explain: bool = False
    hierplane: bool = False
    constraints: Constraints | None = None

    @classmethod
    def of(cls, record: Mapping[str, Any], length: int) -> "Request":
        given = {key: record[key] for key in KEYS if record.get(key) is not None}
        # An earlier result's list, and a score of the user's own, are data and no request.
        for key, kind in (("k_best", list), ("confidence", float)):
            if isinstance(given.get(key), kind):
                del given[key]
        k_best = given.get("k_best", 0)
        if not _is_whole(k_best) or not 0 <= k_best <= MAX_K_BEST:
            raise InputError(f"`k_best` must be a whole number, at most {MAX_K_BEST}")
        switches = {key: given.get(key, False) for key in SWITCHES}
        for key, value in switches.items():
            if not isinstance(value, bool):
                raise InputError(f"`{key}` must be true or false")
        require, forbid = (_items(given.get(x, []), x, length) for x in ("require", "forbid"))
        alone = [bracket[1:] for bracket, is_alone in require if is_alone]
        constraints = Constraints.of_brackets(dict(require), dict(forbid), alone)
        return cls(int(k_best), constraints=constraints if require or forbid else None, **switches)


def _items(items: Any, key: str, length: int) -> list[tuple[Bracket, bool]]:
    if not isinstance(items, (list, tuple)):
        raise InputError(f"`{key}` must be a list, such as [{_EXAMPLE}]")
    return [_item(x, f"`{key}`, item {number}", length) for number, x in enumerate(items, start=1)]


def _item(item: Any, where: str, length: int) -> tuple[Bracket, bool]:
    """Return the bracket, and whether it must stand alone."""
    item = item._asdict() if hasattr(item, "_asdict") else item
    if not isinstance(item, Mapping):
        raise InputError(f"{where} must be an object, such as {_EXAMPLE}")
    if unknown := item.keys() - {"start", "end", "label", "alone", *_OF_A_CONSTITUENT}:
        raise InputError(
            f"{where}: its keys are start, end, label and alone, not {unknown.pop()!r}"
        )
    start, end, label = item.get("start", -1), item.get("end", -1), item.get("label")
    if not (_is_whole(start) and _is_whole(end) and 0 <= start < end <= length):
        raise InputError(
            f"{where}: `start` and `end` must be whole numbers, with 0 <= start < end <= "
            f"{length}. They count words, and `end` is the word after the phrase"
        )
    if not isinstance(label, str | None) or not isinstance(item.get("alone", False), bool):
        raise InputError(f"{where}: `label` must be a string, and `alone` true or false")
    return Bracket(ANY if label is None else label, int(start), int(end)), item.get("alone", False)


def _is_whole(number: Any) -> bool:
    return isinstance(number, Integral) and not isinstance(number, bool)
