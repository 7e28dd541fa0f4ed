"""Find the article of a web page, among its menus, footers and advertisements.

The page itself says which parts are which, by its tags and by the names that it gives to them.
"""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from sapar_allen.patterns import lazy_re

_VOID = (
    "area",
    "base",
    "br",
    "col",
    "embed",
    "hr",
    "img",
    "input",
    "link",
    "meta",
    "source",
    "wbr",
)
_CLOSED_BY_THE_NEXT = ("dd", "dt", "li", "p", "td", "th", "tr")  # their end tags can be left off
_AROUND_TAGS = ("aside", "button", "dialog", "footer", "nav")
_AROUND_NAMES = lazy_re(
    r"(?<![a-z])(ads?|advert\w*|aside|banner|breadcrumbs?|comments?|complementary|contentinfo"
    r"|cookies?|dialog|footer|masthead|menu|modal|nav|navbar|navigation|newsletter|popup|promo"
    r"|recommended|related|share|sharing|sidebar|signup|social|subscribe|tags|toolbar|trending)"
    r"(?![a-z])"
)
_ARTICLE_NAMES = lazy_re(r"(?<![a-z])(article|entry|post|story)[-_ ]*(body|content|text)\b")
_TITLED = lazy_re(r"h\d |.*\b(section|chapter)\b")  # its `id` is made from its title's words
_TOPIC = lazy_re(r" (tag|category)-\S+")  # what a post is about, as WordPress writes it
_LONG = 8  # words that are no link, from which a block's text counts as prose
_MOST = 0.7  # of the page's prose, which an element must have to be taken for the article


@dataclass(eq=False)
class _Block:
    """An element of a page that is laid out as a block, such as a paragraph.

    Attributes:
        parent: The block around it. Only the page itself has none.
        is_around: Whether it is marked as a menu or such.
        is_article: Whether it is marked as an article, or as the page's main part.
        in_article: Whether it is such a block, or lies in one.
        words: How many words of its own it has, less links.
    """

    parent: "_Block | None"
    is_around: bool = False
    is_article: bool = False
    in_article: bool = False
    words: int = 0


class Outline:
    """The blocks of a page, as its reader meets their tags, and the passages in each."""

    def __init__(self, block_tags: Collection[str]) -> None:
        self._block_tags = block_tags
        self._page = _Block(None)
        self._blocks = [self._page]  # parents come before their children
        self._open = [("", self._page)]  # each open tag, with the block that it is or lies in
        self._open_tags: Counter[str] = Counter()
        self._owners: dict[int, _Block] = {}  # by the passages' numbers

    @property
    def innermost(self) -> str:
        """The name of the element that was opened last, of those that are still open."""
        return self._open[-1][0]

    def start(self, tag: str, attributes: Mapping[str, str | None]) -> None:
        """Open an element."""
        if tag in _VOID:
            return
        innermost, block = self._open[-1]
        if tag in self._block_tags:
            if innermost in ("p", tag) and innermost in _CLOSED_BY_THE_NEXT:
                self.end(innermost)
            block = _marked_block(tag, attributes, parent=self._open[-1][1])
            self._blocks.append(block)
        self._open.append((tag, block))
        self._open_tags[tag] += 1

    def end(self, tag: str) -> None:
        """Close an element, and any that were left open within it."""
        closed = None
        while self._open_tags[tag] and closed != tag:
            closed, _ = self._open.pop()
            self._open_tags[closed] -= 1

    def add_words(self, passage: int, count: int) -> None:
        """Note that a passage has so many more words, at the present place."""
        block = self._owners[passage] = self._open[-1][1]
        if not self._open_tags["a"]:
            block.words += count

    def around_the_article(self) -> set[int]:
        """Return the numbers of the passages that lie outside the article."""
        around = self._marked_as_around()
        prose = self._prose(without=around)
        most = _MOST * prose[self._page]
        articles = [block for block in self._blocks if block.is_article and prose[block] > most]
        # The last is the innermost. An article's body leaves its headline and lead to the next.
        inside = {articles[-2:][0] if articles else self._page}
        for block in self._blocks:
            if block.parent in inside and block not in around:
                inside.add(block)
        return {number for number, block in self._owners.items() if block not in inside}

    def _marked_as_around(self) -> set[_Block]:
        """Return the blocks that are menus and such, or lie within those.

        A name such as `with-sidebar` can also be that of a frame around the article. So a block is
        spared if it has half of the prose, or holds an article that has a quarter.
        """
        prose = self._prose(without=())
        total = prose[self._page]
        spared: set[_Block | None] = set()
        for block in reversed(self._blocks):
            if block in spared or prose[block] > total / (4 if block.is_article else 2):
                spared |= {block, block.parent}
        around: set[_Block] = set()
        for block in self._blocks:
            if block.parent in around or (block.is_around and block not in spared):
                around.add(block)
        return around

    def _prose(self, without: Collection[_Block]) -> Counter[_Block]:
        """Return how many words of prose each block has, in itself and below it."""
        prose: Counter[_Block] = Counter()
        for block in reversed(self._blocks):
            if block.words >= _LONG and block not in without:
                prose[block] += block.words
            if block.parent:
                prose[block.parent] += prose[block]
        return prose


def _marked_block(tag: str, attributes: Mapping[str, str | None], parent: _Block) -> _Block:
    """Return a new block, marked as its tag and its names say."""
    names = " ".join([tag, *(attributes.get(key) or "" for key in ("class", "role", "itemprop"))])
    names = _TOPIC.sub("", names[:500])
    name = attributes.get("id") or ""
    # Within an article, an `id` is mostly made from a title's words.
    if not (_TITLED.match(names) or parent.in_article) or name.startswith("comment"):
        names += f" {name[:100]}"
    names = re.sub(r"(?<=[a-z])(?=[A-Z])", "-", names[len(tag) :]).lower()
    is_around = tag in _AROUND_TAGS or bool(_AROUND_NAMES.search(names))
    is_main = tag in ("article", "main") or attributes.get("role") == "main"
    is_article = is_main or bool(_ARTICLE_NAMES.search(names))
    return _Block(parent, is_around, is_article, is_article or parent.in_article)
