"""Read a file of CoNLL-U as trees of phrases."""

import logging
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

from sapar_allen.corpora.ud.columns import COLUMNS, read_words
from sapar_allen.corpora.ud.lifting import without_crossings
from sapar_allen.corpora.ud.phrases import phrase_structure
from sapar_allen.corpora.ud.words import typed_text
from sapar_allen.errors import InputError
from sapar_allen.files.lines import file_name, is_undecodable, wrong_encoding
from sapar_allen.trees.syntax import Entry, Typed

logger = logging.getLogger(__name__)

MAX_WORDS = 5000  # in a sentence. The longest in any treebank of UD has a tenth of that


def conllu_entries(file: str | Path, lines: Iterable[str]) -> Iterator[Entry]:
    """Yield each sentence's tree, or why it has none. Then report the arcs that were lifted."""
    lifted_arcs = lifted_sentences = 0
    numbered = ((number, line.rstrip("\r\n")) for number, line in enumerate(lines, start=1))
    for is_sentence, group in groupby(numbered, key=lambda pair: _is_a_word(pair[1])):
        if not is_sentence:
            continue
        rows = [(number, line.rstrip("\t ").split("\t")) for number, line in group]
        line = rows[0][0]
        try:
            for line, columns in rows:  # noqa: B007 (the message names this line)
                _check_row(columns)
            line = rows[0][0]
            if len(rows) > MAX_WORDS:
                raise InputError(
                    f"{len(rows):,} words in a sentence, over the limit of {MAX_WORDS:,}"
                )
            words, lifted = without_crossings(read_words([columns for _, columns in rows]))
            tree = phrase_structure(words)
        except InputError as error:
            yield Entry(file, line, None, str(error), malformed=True)
            continue
        lifted_arcs += lifted
        lifted_sentences += bool(lifted)
        yield Entry(file, line, tree, typed=Typed(typed_text(words), [word.form for word in words]))
    if lifted_arcs:
        message = "%s: lifted %d crossing arcs in %d sentences"
        logger.warning(message, file_name(file), lifted_arcs, lifted_sentences)


def _is_a_word(line: str) -> bool:
    """Say if a line is neither blank nor a comment. Either of those ends a sentence."""
    return bool(line.strip()) and not line.startswith("#")


def _check_row(columns: list[str]) -> None:
    if is_undecodable("".join(columns)):
        raise InputError(wrong_encoding())
    if len(columns) != COLUMNS:
        raise InputError(
            f"a line of CoNLL-U has {COLUMNS} columns with tabs between them, not {len(columns)}"
        )
