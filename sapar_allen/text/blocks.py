"""Group a document's lines into blocks, which no sentence crosses: items, headings, and prose."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sapar_allen.files.lines import LongLine
from sapar_allen.patterns import lazy_re
from sapar_allen.text.english import DANGLING, LEADING, OPENERS
from sapar_allen.text.words import SentenceFinder, find_words

_LONGEST_BLOCK = 1_000_000  # characters. No sentence is so long, and memory must be bounded
_LIST_MARK = lazy_re(
    r"(?:[-*+•‣◦▪▫●○■□·–—☐☑✓✔➢→]|"
    r"\(?(?:\d{1,3}(?:\.\d+)*|[a-z]|[ivx]{2,4})[.)]|\(?[A-Z]\)|\[\d+\])\s|•"
)
# Chinese has no space after an item's number.
_CHINESE_ITEM = lazy_re(
    r"[(（]?(?:\d\d?[.．、)）]|[一二三四五六七八九十]{1,2}[、)）])[\u4e00-\u9fff]"
)
# Outside a list, these could be an initial, a fraction, or a broken word.
_DOUBTFUL_MARK = lazy_re(r"(?:[A-Z]|[IVX]{2,4})\.\s|(?:\d+(?:\.\d+)+\s+|\d\d?[.)]|[-*])[A-Z]")
# A speaker or a header, as in `MARY:`, `[00:12] Speaker 2:` and `Subject:`.
_LABEL = lazy_re(
    r"(?:[\[(]?\d\d?(?::\d\d)+[\])]? )?[A-Z][\w.'-]{0,20}(?: [A-Z\d][\w.'-]{0,20}){0,2}:\s"
)
# A heading, a rule or a table's row, as in Markdown.
_STANDS_ALONE = lazy_re(r"#{1,6}\s|([-=_*~])\1{2,}$|\|.*\|$")
_STOP = lazy_re(r"""(?:\w\.(?:["'”’)]|\[\d+\])*|[?!。？！؟।])$""")
_QUOTED = lazy_re(r"\ufeff?(?: {0,3}>)+")
_COMPARISON = lazy_re(r"\s*> ?[=\d]")
_UNBREAKABLE = lazy_re(r"[^\s\u3000-\u9fff]+")  # Chinese is wrapped at any character
_FITTED = 0.75  # of the width. A line that is shorter even with the next word was not wrapped
_TITLE_WORDS, _TITLE_WIDTH = 6, 40
_GREETING = 20  # characters, at most, in a line such as `Dear Ann,`


class Block(NamedTuple):
    """Some lines in a row that no sentence leaves, such as a heading or an item of a list."""

    text: str  # as saved, with its line ends, and with spaces for the marks of quoted mail
    start: int  # its offset in the document
    line: int  # the number of its first line
    is_too_long: bool = False  # it is one line, which was not read


def split_blocks(lines: Iterable[str], finder: SentenceFinder | None = None) -> Iterator[Block]:
    """Group a document's lines, as they were saved, into blocks.

    A block that plainly ends with its line is yielded at once, since the next may never come.
    With a `finder`, the English rules are not asked what an abbreviation is.
    """
    held: list[str] = []  # the lines of the block so far
    start = size = first_line = 0  # of that block
    width = 0  # of the longest line since a blank one
    before = ""  # the line before
    in_list = False
    depth = 0  # of quotation, in mail
    for number, saved in enumerate(lines, start=1):
        depth_before = depth
        saved, depth = _unquoted(saved, depth_before)
        line = saved.lstrip("\ufeff").strip()
        is_item = _is_item(line, before if held else "", in_list, width)
        is_apart = is_item or depth != depth_before or size > _LONGEST_BLOCK
        if held and (is_apart or _breaks(before, line, len(held), width)):
            yield Block("".join(held), start, first_line)
            start += size
            held, size = [], 0
        if isinstance(saved, LongLine):
            yield Block("", start, number, is_too_long=True)
            start += saved.size
            continue
        if not held:
            first_line = number
        held.append(saved)
        size += len(saved)
        is_last = not saved.endswith(("\n", "\r"))
        if not line or is_last or _STANDS_ALONE.match(line) or _ends_sentence(line, finder):
            yield Block("".join(held), start, first_line)
            start += size
            held, size = [], 0
        before = line
        in_list = bool(line) and (in_list or is_item)
        width = max(width, len(line)) if line else 0
    if held:
        yield Block("".join(held), start, first_line)


def _unquoted(line: str, depth_before: int) -> tuple[str, int]:
    """Return a line of mail with spaces for its marks of quotation, and how many those were."""
    marks = _QUOTED.match(line)
    if not marks or (not depth_before and _COMPARISON.match(line)):
        return line, 0
    return marks[0].replace(">", " ") + line[marks.end() :], marks[0].count(">")


def _ends_sentence(line: str, finder: SentenceFinder | None) -> bool:
    """Say if a line plainly ends a sentence, whatever follows it.

    After a question in quotes, or an abbreviation, it takes the next line to tell.
    """
    if not _STOP.search(line[-10:]):
        return False
    if finder:
        return all(_starts_sentence(finder, line[-80:], after) for after in ("12 a", "Li an"))
    # Before a number or a name, the full stop of an abbreviation stays a part of its word.
    ending = " ".join(line[-40:].split()[-2:])
    words = (word for after in ("1", "Li") for word in find_words(f"{ending} {after}").words[-3:])
    return not any(len(word) > 1 and word.endswith(".") for word in words)


def _starts_sentence(finder: SentenceFinder, before: str, after: str) -> bool:
    """Say if a finder would start a sentence with the two words `after`, if they came next."""
    text = f"{before} {after}"
    found = find_words(text, finder)
    return len(found.words) - 2 in finder.sentence_ends(text, found)


def _is_item(line: str, before: str, in_list: bool, width: int) -> bool:
    """Say if a line starts an item of a list. `before` is the line above it in the block.

    A mark is not enough, since wrapping can bring a dash, or a number that ends a sentence, to the
    start of a line.
    """
    if _CHINESE_ITEM.match(line):
        return True
    expected = in_list or before.endswith(":")
    if _DOUBTFUL_MARK.match(line):
        return expected
    if not _LIST_MARK.match(line):
        return False
    is_bullet = not line[0].isascii() and line[0] not in "–—"
    if expected or is_bullet or not before:
        return True
    return not _runs_on(before) and _is_short(before, line, width)


def _breaks(before: str, line: str, lines_held: int, width: int) -> bool:
    """Say if the writer broke the line, as after a heading, and not the margin."""
    if not line or _STANDS_ALONE.match(line):
        return True
    if _LABEL.match(line) and (not _runs_on(before) or before.endswith(("--", "—"))):
        return True
    first = line.split(maxsplit=1)[0].lstrip("\"'“‘(").rstrip(",")
    could_open = first[:1].isupper() or first[:1].isdigit() or not first.isascii()
    if _runs_on(before) or not could_open:
        return False
    if first.islower() or before[-1] in "\"'”’":
        return False
    words = before.split(maxsplit=_TITLE_WORDS)
    is_title = (
        lines_held == 1
        and len(words) <= _TITLE_WORDS
        and len(before) <= max(_TITLE_WIDTH, _FITTED * len(line))
        and all(word[0].isupper() or word[0].isdigit() or word in DANGLING for word in words)
    )
    is_opener = first[0].isupper() and first.lower() in OPENERS and not before.isupper()
    return is_title or is_opener or (lines_held == 1 and _is_short(before, line, width))


def _runs_on(line: str) -> bool:
    """Say if a line ends in a word or a mark that needs more after it, such as `the` or a dash."""
    last = line.rsplit(maxsplit=1)[-1]
    if last[-1] == ",":
        return len(line) > _GREETING
    return last in DANGLING or last[-1] in "-–—(“‘&/" or last.removesuffix(".") in LEADING


def _is_short(before: str, line: str, width: int) -> bool:
    """Say if the line `before` had ample room for the first word of `line`, so was not wrapped."""
    first = _UNBREAKABLE.match(line)
    first_length = first.end() if first else 1
    return len(before) + 1 + first_length < _FITTED * max(width, len(line))
