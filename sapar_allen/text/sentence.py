"""A sentence and its source: the one form in which input travels from a reader to a result."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate
from typing import Any

from sapar_allen.files.lines import file_name
from sapar_allen.trees.escapes import unescaped

Offsets = Sequence[tuple[int, int]]  # the start and end of each word, in characters


@dataclass(frozen=True)
class Source:
    """Where a sentence came from. Messages, sentence ids and a record's keys are made from this.

    Attributes:
        file: The file that it was read from. Standard input is `-`.
        unit: What `number` counts, such as `line`, `paragraph`, `page`, `row` or `tree`.
        number: Its place in the file, from 1.
        sheet: In a workbook, its sheet.
        has_other_sheets: Whether that workbook has several sheets.
        name: What messages call an input that is no file, such as `the request`.
        input_path: If several inputs are read together, the one that it belongs to.
        id: The `id` of its record, or the key of its document.
        has_id: Whether such an `id` was given, since it may be null.
        columns: In a table, the other cells of its row, by the names of their columns.
        row: In a table, the number of its row among those that hold data, from 1.
        sentence_number: In a document or a cell, its number, from 1.
    """

    file: str | None = None
    unit: str = "line"
    number: int | None = None
    sheet: str | None = None
    has_other_sheets: bool = False
    name: str = ""
    input_path: str | None = None
    id: Any = None
    has_id: bool = False
    columns: Mapping[str, Any] = field(default_factory=dict)
    row: int | None = None
    sentence_number: int | None = None

    @property
    def where(self) -> str:
        """The place as a message names it, such as `story.txt, line 3`. It can be empty."""
        if self.number is None:
            return self.name
        return ", ".join(filter(None, [self.container, f"{self.unit} {self.number}"]))

    @property
    def container(self) -> str:
        """The file as a message names it, with the sheet if there is one."""
        if self.file is None:
            return ""
        if self.sheet is None:
            return file_name(self.file)
        return f"{file_name(self.file)}, sheet {self.sheet}"

    @property
    def users_id(self) -> Any:
        """The `id` that the user gave: in a record, as a document's key, or in a table's column."""
        return self.columns.get("id", self.id)

    def message(self, problem: str) -> str:
        """Return a problem's description, with the place before it."""
        return f"{self.where}: {problem}" if self.where else problem


NO_SOURCE = Source()


@dataclass(frozen=True)
class Sentence:
    """A sentence's words and text, and where they stand.

    Attributes:
        words: Its words. A sentence that has `text` has none until that has been split.
        text: The sentence as it was typed, or None if it was given as words.
        starts: Where each word starts in `text`.
        in_document: Where each word stands in the document that the sentence was cut from.
            A document can have markup, which `text` has not.
        source: Where it came from.
        has_leaves: Whether the words are a treebank's leaves, with escapes such as `-LRB-`.
        spaces: Whether a space follows each word, if it came as words and that is known.
    """

    words: Sequence[str] = ()
    text: str | None = None
    starts: Sequence[int] = ()
    in_document: Offsets | None = None
    source: Source = NO_SOURCE
    has_leaves: bool = False
    spaces: Sequence[bool] | None = None

    @cached_property
    def full_text(self) -> str:
        """The text as it was typed, or else the words with spaces between them."""
        return " ".join(self.words) if self.text is None else self.text

    @cached_property
    def places(self) -> Offsets:
        """Each word's start and end in `full_text`."""
        starts = self.starts or accumulate((len(word) + 1 for word in self.words), initial=0)
        pairs = zip(starts, self.words, strict=False)
        return [(start, start + len(word)) for start, word in pairs]

    @property
    def offsets(self) -> Offsets:
        """Each word's start and end in the document or, for a lone sentence, in `full_text`."""
        return self.in_document or self.places

    def characters(self, start: int, end: int) -> tuple[int, int]:
        """Return where `words[start:end]` start and end, as `offsets` count."""
        return self.offsets[start][0], self.offsets[end - 1][1]

    def text_of(self, start: int, end: int) -> str:
        """Return `words[start:end]` as they were typed."""
        return self.full_text[self.places[start][0] : self.places[end - 1][1]]

    def without_escapes(self) -> "Sentence":
        """Return the sentence with `(` for `-LRB-` and so on. One that was typed stays as it is."""
        if self.text is not None:
            return self
        return replace(self, words=list(map(unescaped, self.words)), has_leaves=False)
