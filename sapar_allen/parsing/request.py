"""What goes into the engine: a sentence, and what is asked of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from sapar_allen.errors import InputError
from sapar_allen.parsing.options import Options
from sapar_allen.process import option_name
from sapar_allen.trees.conllu import sentence_id
from sapar_allen.trees.constraints import Constraints


@dataclass(frozen=True)
class Request:
    words: Sequence[str]
    tags: Sequence[Any] | None = None  # a string for each word, or None where the model chooses
    text: str | None = None  # the sentence that the words were found in
    offsets: Sequence[int] = ()  # where each word starts in `text`
    escaped: bool = False  # the words are a treebank's leaves, and go into the tree unchanged
    gold_tags: Sequence[str] | None = None  # for the tree, in the place of `tags`

    options: Options = field(default_factory=lambda: Options())  # those that can be asked of many
    constraints: Constraints | None = None
    # If `words` are atoms that the model has yet to join: the record's keys, which count words.
    unsplit: Mapping[str, Any] | None = None

    where: str = ""  # the file and line, for messages
    kept: Mapping[str, Any] = field(default_factory=dict)  # keys to copy to the output, as `id`

    @property
    def has_all_tags(self) -> bool:
        return self.tags is not None and all(self.tags)

    @property
    def has_fixed_tags(self) -> bool:
        """Say if some words have tags, to steer the tree. Tags for all the words steer nothing."""
        return self.tags is not None and any(self.tags) and not all(self.tags)

    @property
    def is_corrected(self) -> bool:
        return bool(self.constraints) or self.has_fixed_tags

    @property
    def has_treebank_tags(self) -> bool:
        """Say if the model would be given gold tags, though nobody has asked for that."""
        return self.escaped and self.gold_tags is None

    @property
    def sentence_id(self) -> str:
        """As in reviews.csv:row3:id=a17:s2. It leads back to the input, and no other has it."""
        kept = self.kept
        file, _, number = self.where.rpartition(", ")
        parts = [file, f"row{kept['row']}" if "row" in kept else number.replace(" ", "")]
        if kept.get("id") is not None:
            parts.append(f"id={kept['id']}")
        if "sentence_number" in kept:
            parts.append(f"s{kept['sentence_number']}")
        return sentence_id(*filter(None, parts)) or "1"


@dataclass(frozen=True)
class Refusal:
    """Holds the place of an input that could not be made into a request."""

    problem: str
    where: str = ""
    kept: Mapping[str, Any] = field(default_factory=dict)
    text: str | None = None
    is_blank: bool = False  # it had no words, so nothing is lost


def check_length(length: int, max_words: int) -> None:
    if length > max_words:
        raise InputError(
            f"{length} words, over the limit of {max_words}. "
            f"Split the text, or raise {option_name('max_words')}"
        )
