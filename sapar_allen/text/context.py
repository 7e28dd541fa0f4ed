"""What stands around a sentence in its document, by which its language is judged."""

import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple, TypeVar

from more_itertools import divide

Element = TypeVar("Element")

_REACH = 5  # sentences on each side of a paragraph
_LONGEST_PARAGRAPH = 10  # sentences. A longer one is taken in parts


class Context(NamedTuple):
    """A sentence's paragraph, and the text around that.

    Attributes:
        paragraph: The text of each of the paragraph's sentences.
        surroundings: Those sentences, with some that come before and after them.
    """

    paragraph: tuple[str, ...]
    surroundings: tuple[str, ...]


def with_contexts(
    paragraphs: Iterable[Sequence[Element]],
    text_of: Callable[[Element], str],
    *,
    reads_ahead: bool = True,
) -> Iterator[tuple[Element, Context]]:
    """Yield each sentence of one document with its context, in bounded memory.

    If reading fails, what was read is yielded before the error is raised.

    Args:
        paragraphs: The sentences of each paragraph.
        text_of: Gives a sentence's text.
        reads_ahead: Whether a paragraph may wait for the text after it. That may never come if
            the writer of a pipe waits for an answer.
    """
    waiting: deque[Sequence[Element]] = deque()
    before: deque[str] = deque(maxlen=_REACH)

    def released(reach: int) -> Iterator[tuple[Element, Context]]:
        """Yield the waiting sentences whose paragraph has so many sentences after it."""
        while waiting and sum(map(len, waiting)) - len(waiting[0]) >= reach:
            sentences = waiting.popleft()
            paragraph = tuple(map(text_of, sentences))
            after = map(text_of, islice(chain.from_iterable(waiting), _REACH))
            context = Context(paragraph, (*before, *paragraph, *after))
            before.extend(paragraph)
            yield from ((sentence, context) for sentence in sentences)

    try:
        for sentences in filter(None, paragraphs):
            parts = divide(math.ceil(len(sentences) / _LONGEST_PARAGRAPH), sentences)
            for part in parts:
                waiting.append(list(part))
                yield from released(_REACH if reads_ahead else 0)
    except Exception:
        yield from released(0)
        raise
    yield from released(0)
