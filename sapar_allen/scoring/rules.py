"""What EVALB's parameter files say: which labels count, and which are equal."""

from dataclasses import dataclass, replace
from pathlib import Path

from sapar_allen.errors import InputError
from sapar_allen.files.lines import read_lines

Pairs = frozenset[tuple[str, str]]


@dataclass(frozen=True)
class Rules:
    """The defaults are those of EVALB with no parameter file."""

    deleted: frozenset[str] = frozenset()
    uncounted_in_length: frozenset[str] = frozenset()
    quote_tags: frozenset[str] = frozenset()
    equal_labels: Pairs = frozenset()
    equal_words: Pairs = frozenset()
    labelled: bool = True
    cutoff: int = 40
    spmrl: bool = False  # act as EVALB_SPMRL: delete no leaf, cut at `#` too, and cut tags
    is_strict: bool = False  # beyond EVALB: no root counts, and a missing parse lowers recall


_COLLINS = Rules(
    deleted=frozenset({"TOP", "-NONE-", ",", ":", "``", "''", "."}),
    uncounted_in_length=frozenset({"-NONE-"}),
    equal_labels=frozenset({("ADVP", "PRT")}),
)
_NK = replace(
    _COLLINS,
    deleted=_COLLINS.deleted | {"S1", "?", "!"},
    quote_tags=frozenset({"``", "''", "POS", "NN", "CD", "VBZ", ":"}),
)
_SPMRL = Rules(
    deleted=frozenset({"TOP", "ROOT", "S1", "VROOT", "-NONE-"}),
    uncounted_in_length=frozenset({"-NONE-"}),
    cutoff=70,
    spmrl=True,
)
NAMED_RULES = {
    "collins": _COLLINS,
    "nk": _NK,
    "spmrl": _SPMRL,
    "spmrl_nk": replace(_NK, deleted=_NK.deleted | _SPMRL.deleted, cutoff=70, spmrl=True),
}

_SETS = {
    "DELETE_LABEL": "deleted",
    "DELETE_LABEL_FOR_LENGTH": "uncounted_in_length",
    "QUOTE_LABEL": "quote_tags",
}
_PAIRS = {"EQ_LABEL": "equal_labels", "EQ_WORD": "equal_words"}


def load_rules(name: str | None) -> Rules:
    """Return the rules with this name, those in this parameter file, or with None our own."""
    if name is None:
        return replace(_COLLINS, is_strict=True)
    if name.lower() in NAMED_RULES:
        return NAMED_RULES[name.lower()]
    if not Path(name).is_file():
        raise InputError(f"{name!r} is neither a .prm file nor one of {', '.join(NAMED_RULES)}")
    rules = Rules()
    for number, line in enumerate(read_lines(name), start=1):
        keyword, *values = line.split() or ["#"]
        keyword = keyword.upper()
        if keyword.startswith("#") or keyword in ("DEBUG", "MAX_ERROR"):
            continue
        if (keyword in _SETS and len(values) == 1) or (keyword in _PAIRS and len(values) == 2):
            field = _SETS.get(keyword) or _PAIRS[keyword]
            entry = values[0] if keyword in _SETS else tuple(values)
            rules = replace(rules, **{field: getattr(rules, field) | {entry}})
        elif keyword == "CUTOFF_LEN" and values and values[0].isdecimal():
            rules = replace(rules, cutoff=int(values[0]))
        elif keyword == "LABELED" and values and values[0].isdecimal():
            rules = replace(rules, labelled=bool(int(values[0])))
        else:
            raise InputError(f"{name}, line {number}: {line.strip()[:60]!r} is no EVALB parameter")
    return rules
