"""The parts of a sentence that a `Result` gives, each with its text as it was typed."""

from typing import NamedTuple

from sapar_allen.decoding.parse import Ngram


class Constituent(NamedTuple):
    """A phrase of a parsed sentence.

    Attributes:
        label: Its kind, such as `NP`.
        start: Its first word. It covers `tokens[start:end]`.
        end: The word after its last.
        text: Its words as they were typed.
        start_char: Where that text starts in the document, or in a lone sentence.
        end_char: Where it ends.
        probability: How sure the parser is of it, if `confidence` was asked for.
        ngrams: The n-grams that it attends to, if `explain` was asked for.
        functions: Its function tags, such as `SBJ`, if `function_tags` were asked for.
        head: The position of its head word, or None if no head rules fit the tree.
        head_word: That word.
    """

    label: str
    start: int
    end: int
    text: str
    start_char: int
    end_char: int
    probability: float | None = None
    ngrams: list[Ngram] | None = None
    functions: list[str] | None = None
    head: int | None = None
    head_word: str | None = None


class Trace(NamedTuple):
    """An empty element: a place where the Penn Treebank marks something that is not said there.

    Attributes:
        kind: `*T*`, `*`, `0`, `*U*`, `*EXP*`, `*ICH*` or `*RNR*`.
        label: The kind of phrase that is missing, such as `NP`. It is empty for `*U*`, and for the
            `0` that stands for "that".
        position: How many of the `tokens` stand before it.
        antecedent: The `Constituent` that it stands for, or None. That can be empty itself, as the
            relative pronoun of "the film I saw" is, and then has no text.
    """

    kind: str
    label: str
    position: int
    antecedent: Constituent | None
