"""Tell a treebank's notation from its opening lines, if it is one that we convert to brackets."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from pkgutil import resolve_name

from sapar_allen.trees.syntax import Entry

Converter = Callable[[str | Path, Iterable[str]], Iterator[Entry]]

# How each notation opens, and the module and function that read it. Few runs need to import one.
_OPENINGS = {
    r"(<\?xml.*?\?>)?\s*<(alpino_ds|alpino)\b": "alpino:alpino_entries",
    r"#(BOS|FORMAT|BOT)\s|%%\s*word": "negra:export_entries",
    r"# ?(sent_id|text|newdoc|global\.columns)\b": "ud.reader:conllu_entries",
    r"1(-\d+)?(\t[^\t]+){9}$": "ud.reader:conllu_entries",
}
_LINES_TO_CHECK = 50  # that are not blank


def converter_for(lines: Iterable[str]) -> Converter | None:
    """Return the function that reads these lines, or None if they are in brackets or unknown."""
    for text in islice(filter(None, map(str.strip, lines)), _LINES_TO_CHECK):
        if text.startswith(("(", "[", "{")):
            break
        for opening, converter in _OPENINGS.items():
            if re.match(opening, text[:2000]):
                return resolve_name(f"{__package__}.{converter}")
    return None
