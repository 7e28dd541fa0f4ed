"""What goes into a model: a sentence, and what is asked of it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from sapar_allen.errors import InputError
from sapar_allen.inputs.options import Options
from sapar_allen.process import option_name
from sapar_allen.text.sentence import Sentence
from sapar_allen.trees.constraints import Constraints


@dataclass(frozen=True)
class Request:
    """A sentence that has its words, with its tags, its corrections and what else is asked.

    Attributes:
        sentence: What is to be parsed.
        tags: A POS tag for each word, or None in the place of each that the model is to choose.
        gold_tags: A treebank's own tags, which the tree shows in the place of `tags`.
        options: What else is asked, of the options that can be asked of many sentences at once.
        constraints: The phrases that the tree must have, and must not.
        unsplit: If the words are atoms that the model has yet to join, the options that wait for
            the words. Otherwise None.
    """

    sentence: Sentence
    tags: Sequence[Any] | None = None
    gold_tags: Sequence[str] | None = None
    options: Options = field(default_factory=lambda: Options())
    constraints: Constraints | None = None
    unsplit: Options | None = None

    @property
    def words(self) -> Sequence[str]:
        """The sentence's words."""
        return self.sentence.words

    @property
    def has_all_tags(self) -> bool:
        """Whether every word has been given a POS tag."""
        return self.tags is not None and all(self.tags)

    @property
    def has_fixed_tags(self) -> bool:
        """Whether some words have tags, to steer the tree. Tags for all the words steer nothing."""
        return self.tags is not None and any(self.tags) and not all(self.tags)

    @property
    def is_corrected(self) -> bool:
        """Whether a user has required or forbidden a phrase, or fixed a tag."""
        return bool(self.constraints) or self.has_fixed_tags

    @property
    def has_treebank_tags(self) -> bool:
        """Whether the model would be given gold tags, though nobody has asked for that."""
        return self.sentence.has_leaves and self.gold_tags is None


def check_length(length: int, max_words: int) -> None:
    """Raise an `InputError` if a sentence has too many words."""
    if length > max_words:
        raise InputError(
            f"{length} words, over the limit of {max_words}. "
            f"Split the text, or raise {option_name('max_words')}"
        )
