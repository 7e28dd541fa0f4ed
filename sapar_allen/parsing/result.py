"""What comes out of the engine, and its forms: brackets, constituents, a record, a drawing."""

from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING, Any, NamedTuple, TypedDict

from sapar_allen.drawing.drawing import Drawing
from sapar_allen.drawing.svg import svg_document
from sapar_allen.errors import ParseError
from sapar_allen.parsing.backend import Ngram, Parse
from sapar_allen.parsing.request import Refusal, Request
from sapar_allen.trees.functions import with_functions
from sapar_allen.trees.nested import to_nltk
from sapar_allen.trees.tree import Tree

if TYPE_CHECKING:
    import nltk


class Constituent(NamedTuple):
    """A phrase: tokens[start:end], which is text[start_char:end_char] of its sentence."""

    label: str
    start: int
    end: int
    text: str
    start_char: int
    end_char: int
    probability: float | None = None
    ngrams: list[Ngram] | None = None
    functions: list[str] | None = None


class ScoredTree(TypedDict):
    tree: str
    score: float


class Result:
    """One sentence's parse. If `error` is set, asking for any part of it raises `ParseError`."""

    def __init__(self, request: Request, parse: Parse | None, error: str | None = None) -> None:
        self._request, self._found = request, parse
        self.error = error
        self.id: Any = request.kept.get("id")
        self.where = request.where

    @classmethod
    def refused(cls, refusal: Refusal) -> "Result":
        message = f"{refusal.where}: {refusal.problem}" if refusal.where else refusal.problem
        return cls(Request((), where=refusal.where, kept=refusal.kept), None, message)

    @cached_property
    def brackets(self) -> str:
        """The tree on one line."""
        return self._written(self._parse.tree)

    @cached_property
    def tree(self) -> "nltk.Tree":
        """With the same labels and escaped leaves as `brackets`."""
        return to_nltk(self._labelled(self._parse.tree).escaped())

    @property
    def tokens(self) -> list[str]:
        return list(self._parse.tree.words)

    @property
    def pos_tags(self) -> list[str]:
        return list(self._parse.tree.tags)

    @property
    def text(self) -> str:
        """The sentence as given, or its tokens with spaces between."""
        return " ".join(self.tokens) if self._request.text is None else self._request.text

    @cached_property
    def constituents(self) -> list[Constituent]:
        """The phrases below the root, outermost first."""
        text, words = self.text, self.tokens
        offsets: Sequence[int] = self._request.offsets
        if self._request.text is None:
            offsets = list(accumulate((len(word) + 1 for word in words), initial=0))
        constituents = []
        for phrase in self._phrases():
            last = phrase["end"] - 1
            start, end = offsets[phrase["start"]], offsets[last] + len(words[last])
            constituents.append(
                Constituent(**phrase, text=text[start:end], start_char=start, end_char=end)
            )
        return constituents

    @cached_property
    def k_best(self) -> list[ScoredTree] | None:
        if self._parse.k_best is None:
            return None
        return [{"tree": self._written(tree), "score": x} for tree, x in self._parse.k_best]

    @cached_property
    def record(self) -> dict[str, Any]:
        """The parse as plain data, ready for JSON."""
        record = {
            "trees": self.brackets,
            "tokens": self.tokens,
            "pos_tags": self.pos_tags,
            "constituents": self._phrases(),
        }
        ranked = {} if self.k_best is None else {"k_best": self.k_best}
        return {**record, **ranked, **self._parse.extras, **self._request.kept}

    def to_json(self) -> dict[str, Any]:
        """Return `record` or, if there is no parse, a record with the key `error`."""
        return self.record if self.error is None else {"error": self.error, **self._request.kept}

    def drawing(self) -> Drawing:
        return Drawing(self._labelled(self._parse.tree), self._phrases())

    def __str__(self) -> str:
        return self.brackets

    def __repr__(self) -> str:
        return f"<Result {f'error: {self.error}' if self.error else self.brackets}>"

    def _repr_svg_(self) -> str | None:
        return None if self.error else svg_document([self.drawing()])

    @property
    def _parse(self) -> Parse:
        if self._found is None:
            raise ParseError(self.error)
        return self._found

    def _phrases(self) -> list[dict[str, Any]]:
        parse = self._parse
        phrases = []
        for number, bracket in enumerate(parse.tree.brackets[1:]):
            phrase = bracket._asdict()
            if parse.probabilities is not None:
                phrase["probability"] = parse.probabilities[number]
            if parse.ngrams is not None:
                phrase["ngrams"] = parse.ngrams[number]
            if parse.functions is not None:
                phrase["functions"] = list(parse.functions[bracket])
            phrases.append(phrase)
        return phrases

    def _labelled(self, tree: Tree) -> Tree:
        functions = self._parse.functions
        if functions is None:
            return tree
        return with_functions(tree, [functions[bracket] for bracket in tree.brackets[1:]])

    def _written(self, tree: Tree) -> str:
        tree = self._labelled(tree)
        return str(tree if self._request.escaped else tree.escaped())
