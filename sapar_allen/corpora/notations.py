"""Tell a treebank's notation from its opening lines, if it is one that we convert to brackets."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path

from sapar_allen.corpora.alpino import alpino_entries
from sapar_allen.corpora.negra import export_entries
from sapar_allen.corpora.ud.reader import conllu_entries
from sapar_allen.trees.syntax import Entry

Converter = Callable[[str | Path, Iterable[str]], Iterator[Entry]]

_OPENINGS: dict[str, Converter] = {
    r"(<\?xml.*?\?>)?\s*<(alpino_ds|alpino)\b": alpino_entries,
    r"#(BOS|FORMAT|BOT)\s|%%\s*word": export_entries,
    r"# ?(sent_id|text|newdoc|global\.columns)\b|1(-\d+)?(\t[^\t]+){9}$": conllu_entries,
}
_LINES_TO_CHECK = 50  # that are not blank


def converter_for(lines: Iterable[str]) -> Converter | None:
    """Return the function that reads these lines, or None if they are in brackets or unknown."""
    for text in islice(filter(None, map(str.strip, lines)), _LINES_TO_CHECK):
        if text.startswith(("(", "[", "{")):
            break
        for opening, converter in _OPENINGS.items():
            if re.match(opening, text[:2000]):
                return converter
    return None
