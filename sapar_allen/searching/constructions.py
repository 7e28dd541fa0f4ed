"""The English constructions that can be searched for by name."""

from functools import cache
from pathlib import Path

from sapar_allen.errors import InputError

FILE = Path(__file__).with_name("constructions.txt")


@cache
def constructions() -> dict[str, str]:
    """Return each construction's pattern, by its name."""
    lines = FILE.read_text("utf-8").splitlines()
    rows = (line.split(maxsplit=1) for line in lines if line and not line.startswith("#"))
    return dict(rows)


def construction_pattern(name: str) -> str:
    """Return the pattern of the construction with this name, or raise an error that lists them."""
    pattern = constructions().get(name.lower().replace("_", "-").replace(" ", "-"))
    if pattern is None:
        raise InputError(
            f"there is no construction {name!r}. There are {', '.join(constructions())}. "
            f"Their patterns are in {FILE}"
        )
    return pattern
