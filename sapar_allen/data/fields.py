"""Fields that hold a sentence's n-grams, spans and tags as one tensor each."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import Field, Token, Vocabulary
from allennlp.data.fields import MetadataField

from sapar_allen.archive.vocabulary import FUNCTIONS, LABELS, PHRASES, TAGS
from sapar_allen.chart.scores import EMPTY
from sapar_allen.features.ngrams import NAMESPACE, find_ngrams, lexicon_form
from sapar_allen.trees.constraints import Constraints
from sapar_allen.trees.functions import bare_label, functions_of
from sapar_allen.trees.tree import Span, Tree

NO_TAG = 0  # as with labels, a tag's id is its index in the vocabulary plus one


class SentenceEdge(Token):
    """A token before the first word or after the last. No word of a user's can pass for one."""

    __slots__ = ()


@dataclass(frozen=True)
class Example:
    """A sentence as a model learns it: its words, and what is known of their tree."""

    words: Sequence[str]
    tags: Sequence[str] | None
    gold: Tree | None
    escaped: bool  # the words are a treebank's leaves, and must stay so to be scored against it
    partial: Constraints | None = None  # in the place of `gold`
    with_functions: Tree | None = None  # `gold` with function tags, if its file has any
    number: int = 0  # its place in the treebank that it was read from

    def whole_gold(self) -> Tree:
        """Return the gold tree, for a model that must refuse a partial one."""
        if self.gold is None:
            raise ConfigurationError("only `chart_parser` can learn from partial trees")
        return self.gold

    def to_json(self) -> dict[str, Any]:
        """Return what AllenNLP writes of the sentence beside a prediction: its gold tree."""
        return {"gold_tree": self.gold and str(self.gold)}


class SentenceField(MetadataField):
    """Holds an `Example`, and brings its labels and function tags into the vocabulary."""

    __slots__ = ()

    def count_vocab_items(self, counter: dict[str, dict[str, int]]) -> None:
        """Count the label and any function tags of each phrase below the root."""
        tree = self.metadata.with_functions or self.metadata.gold
        if not tree:
            return
        for bracket in tree.brackets[1:]:
            counter[PHRASES][bare_label(bracket.label)] += 1
            if self.metadata.with_functions:
                for tag in functions_of(bracket.label):
                    counter[FUNCTIONS][tag] += 1


def longest_ngram(vocab: Vocabulary) -> int:
    """Return the number of words in the lexicon's longest entry, at least 1."""
    if NAMESPACE not in vocab.get_namespaces():
        return 1
    lexicon = vocab.get_token_to_index_vocabulary(NAMESPACE)
    # Kept on the vocabulary, which only ever grows, since every sentence asks.
    size, longest = vars(vocab).get("_longest_ngram", (0, 1))
    if size != len(lexicon):
        longest = max(ngram.count(" ") + 1 for ngram in lexicon)
        vocab._longest_ngram = (len(lexicon), longest)
    return longest


class _RowsField(Field):
    """Rows of integers, known once indexed. A row of zeros pads."""

    columns: int
    rows: list[tuple[int, ...]] = []

    def get_padding_lengths(self) -> dict[str, int]:
        """Ask for at least one row, so that no tensor is empty."""
        return {"rows": max(1, len(self.rows))}

    def as_tensor(self, padding_lengths: dict[str, int]) -> torch.Tensor:
        """Return the padded rows, with the shape (rows, columns)."""
        padding = [(0,) * self.columns] * (padding_lengths["rows"] - len(self.rows))
        return torch.tensor(self.rows + padding)

    def empty_field(self) -> Field:
        """Return a field of the same kind with no rows."""
        return type(self)([])

    def human_readable_repr(self) -> list[tuple[int, ...]]:
        """Return the rows, for AllenNLP's logs."""
        return self.rows

    def __len__(self) -> int:
        return len(self.rows)


class NgramField(_RowsField):
    """The lexicon's n-grams in a sentence: rows of id, start and end, for words[start:end]."""

    columns = 3

    def __init__(self, words: Sequence[str]) -> None:
        self.forms = [lexicon_form(word) for word in words]

    def index(self, vocab: Vocabulary) -> None:
        """Find the lexicon's n-grams. With no lexicon there are no rows."""
        if NAMESPACE in vocab.get_namespaces():
            lexicon = vocab.get_token_to_index_vocabulary(NAMESPACE)
            self.rows = list(find_ngrams(self.forms, lexicon, longest_ngram(vocab)))


class SpansField(_RowsField):
    """A gold tree: rows of start, end and label id. A chain that training never saw is EMPTY."""

    columns = 3

    def __init__(self, spans: Sequence[Span]) -> None:
        self.spans = [(start, end, " ".join(labels)) for start, end, labels in spans]

    def count_vocab_items(self, counter: dict[str, dict[str, int]]) -> None:
        """Count each span's chain of labels, such as `S VP`, as one label."""
        for *_, chain in self.spans:
            counter[LABELS][chain] += 1

    def index(self, vocab: Vocabulary) -> None:
        """Give each chain its index in the vocabulary plus one, since 0 is EMPTY."""
        known = vocab.get_token_to_index_vocabulary(LABELS)
        self.rows = [
            (start, end, known[chain] + 1 if chain in known else EMPTY)
            for start, end, chain in self.spans
        ]


class TagsField(_RowsField):
    """Gold tags, one id a row. None, or a tag that training never saw, is NO_TAG."""

    columns = 1

    def __init__(self, tags: Sequence[str | None]) -> None:
        self.tags = tags

    def count_vocab_items(self, counter: dict[str, dict[str, int]]) -> None:
        """Count the tags that are known."""
        for tag in self.tags:
            if tag is not None:
                counter[TAGS][tag] += 1

    def index(self, vocab: Vocabulary) -> None:
        """Give each tag its index in the vocabulary plus one, since 0 is NO_TAG."""
        known = vocab.get_token_to_index_vocabulary(TAGS)
        self.rows = [(known[tag] + 1 if tag in known else NO_TAG,) for tag in self.tags]
