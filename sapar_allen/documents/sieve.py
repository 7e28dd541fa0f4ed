"""Keep count of the text that is left out of documents, so that none goes in silence."""

import logging
from collections import Counter

from sapar_allen.patterns import lazy_re

logger = logging.getLogger(__name__)

# The kinds of text that a file itself marks as no prose.
CODE = "code and formulas"
HIDDEN = "hidden or deleted text"
NOTE_MARKS = "the numbers of notes"
CONTENTS = "tables of contents"
SETTINGS = "front matter"
AROUND_THE_ARTICLE = "menus and other text around the article"
MARGINS = "running heads, and numbers of pages or lines"

_WORD = lazy_re(r"[\u3040-\u9fff]|[^\s\u3040-\u9fff]+")  # a Chinese character counts as one


def count_words(text: str) -> int:
    """Return about how many words a text has, in any script."""
    return len(text.split()) if text.isascii() else len(_WORD.findall(text))


class Sieve:
    """Goes with the readers through one run's documents, and counts what they leave out.

    Attributes:
        whole_page: Whether to read all of a web page, and not only its article.
        words: How many words have been left out, by their kind.
        picture_pages: How many pages of PDFs had a picture and no text.
    """

    def __init__(self, *, whole_page: bool = False) -> None:
        self.whole_page = whole_page
        self.words: Counter[str] = Counter()
        self.picture_pages = 0

    def leave_out(self, kind: str, text: str) -> None:
        """Count a piece of text as left out."""
        if count := count_words(text):
            self.words[kind] += count

    def report(self, whole_page_option: str) -> None:
        """Log one line on what was left out, if anything was.

        `whole_page_option` is how this user asks for all of a web page.
        """
        parts = [f"{kind} ({_so_many(count, 'word')})" for kind, count in self.words.most_common()]
        if self.picture_pages:
            parts.append(f"pictures with no text ({_so_many(self.picture_pages, 'page')})")
        if not parts:
            return
        message = f"left out as no prose: {'; '.join(parts)}"
        if self.words[AROUND_THE_ARTICLE]:
            message += f". To read all of a web page, give {whole_page_option}"
        logger.warning("%s", message)


def _so_many(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"
