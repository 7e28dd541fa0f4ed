"""Tell running text from a list of sentences, one a line."""

from collections.abc import Sequence

from sapar_allen.text.sentences import is_plainly_several
from sapar_allen.text.words import Segmenter, SentenceFinder, find_words

SAMPLE_LINES = 200  # are enough to tell by
_LONGEST_SAMPLE = 2000  # characters of a line
_SHARE = 0.2  # of the lines. A list of sentences has a few odd ones too
_NARROWEST = 25  # characters, of a line that was wrapped
_STOPS = (".", "?", "!")
_CLOSERS = "\"'”’)] "


def is_running_text(lines: Sequence[str], segmenter: Segmenter | None = None) -> bool:
    """Say if many lines hold several sentences, or only a part of one."""
    lines = [line.strip() for line in lines]
    finder = segmenter if isinstance(segmenter, SentenceFinder) else None
    odd = _wrapped_lines(lines)
    for number, line in enumerate(lines):
        start = line[:_LONGEST_SAMPLE]
        if is_plainly_several(start, find_words(start, finder), finder):
            odd.add(number)
    return bool(odd) and len(odd) >= _SHARE * sum(map(bool, lines))


def _wrapped_lines(lines: Sequence[str]) -> set[int]:
    """Return the numbers of the lines that break off in the middle of a sentence.

    Unpunctuated or lower-case lines, such as search queries, are no sign of wrapping. So a broken
    sentence counts only if it begins with a capital and ends with a stop.
    """
    wrapped: set[int] = set()
    unfinished: list[int] = []
    for number, line in enumerate(lines):
        if line.rstrip(_CLOSERS).endswith(_STOPS):
            wrapped.update(above for above in unfinished if lines[above + 1][0].islower())
            unfinished = []
        elif len(line) < _NARROWEST:
            unfinished = []
        elif unfinished or not line[0].islower():
            unfinished.append(number)
    return wrapped
