"""What EVALB's parameter files say: which labels count, and which are equal."""

from dataclasses import dataclass, replace
from pathlib import Path

from sapar_allen.errors import InputError
from sapar_allen.files.lines import read_lines

Pairs = frozenset[tuple[str, str]]


@dataclass(frozen=True)
class Rules:
    """The settings of a scoring. The defaults are those of EVALB with no parameter file.

    Attributes:
        deleted: The labels of brackets, and the tags of words, that are not scored.
        uncounted_in_length: The tags of words that do not add to a sentence's length.
        quote_tags: The tags under which a quote is put back if only one of the trees deletes it.
        equal_labels: The pairs of labels or tags that match each other.
        equal_words: The pairs of words that do.
        labelled: Whether brackets must have the same label to match, and not just the same words.
        cutoff: The most words in a sentence that counts as short.
        spmrl: Whether to act as EVALB_SPMRL: delete no leaf, cut labels at `#` too, and cut tags.
        is_strict: Whether to go beyond EVALB: no root counts, and a missing parse lowers recall.
    """

    deleted: frozenset[str] = frozenset()
    uncounted_in_length: frozenset[str] = frozenset()
    quote_tags: frozenset[str] = frozenset()
    equal_labels: Pairs = frozenset()
    equal_words: Pairs = frozenset()
    labelled: bool = True
    cutoff: int = 40
    spmrl: bool = False
    is_strict: bool = False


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
        if keyword in _SETS and len(values) == 1:
            rules = _with_entry(rules, _SETS[keyword], values[0])
        elif keyword in _PAIRS and len(values) == 2:
            rules = _with_entry(rules, _PAIRS[keyword], tuple(values))
        elif keyword == "CUTOFF_LEN" and values and values[0].isdecimal():
            rules = replace(rules, cutoff=int(values[0]))
        elif keyword == "LABELED" and values and values[0].isdecimal():
            rules = replace(rules, labelled=bool(int(values[0])))
        else:
            raise InputError(f"{name}, line {number}: {line.strip()[:60]!r} is no EVALB parameter")
    return rules


def _with_entry(rules: Rules, field: str, entry: str | tuple[str, ...]) -> Rules:
    """Return the rules with one more entry in the set that has this name."""
    return replace(rules, **{field: getattr(rules, field) | {entry}})
