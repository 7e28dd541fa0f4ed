"""benepar's attributes of spaCy spans and tokens, read from plain data in `doc.user_data`."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from spacy.tokens import Span, Token

from sapar_allen.trees.tree import ROOT, Bracket, Tree

_KEY = "sapar"
_NO_PARSE = (
    "this doc has no parse, or was retokenised since. Run the `sapar` component on it. "
    "A DocBin needs store_user_data=True"
)


class NonConstituentError(ValueError):
    """A span is no phrase, word or sentence of the parse."""


def store(doc: Any, parsed: Iterable[tuple[tuple[Any, list[Any]], Any]]) -> None:
    """Keep each sentence's span, words and result, in types that `DocBin` can save."""
    sentences = [
        {"tokens": [token.i for token in tokens], "error": result.error}
        | {"offsets": [token.idx for token in tokens], "bounds": [span.start, span.end]}
        | (
            {}
            if result.error
            else {key: result.record[key] for key in ("pos_tags", "constituents")}
        )
        for (span, tokens), result in parsed
    ]
    doc.user_data[_KEY] = {"length": len(doc), "sentences": sentences}


def add_extensions() -> None:
    """The component calls this. Call it yourself to read saved docs without a model."""
    for name, (getter, of_white_space) in _GETTERS.items():
        of_span = _on_spans(getter, of_white_space)
        Span.set_extension(name, getter=of_span, force=True)
        if name not in ("constituents", "children"):
            Token.set_extension(
                name, getter=lambda x, f=of_span: f(x.doc[x.i : x.i + 1]), force=True
            )


class _Node(NamedTuple):
    """A word, a phrase or a whole sentence. `start` and `end` count the sentence's words."""

    doc: Any
    sentence: dict[str, Any]
    start: int
    end: int

    def span(self) -> Any:
        tokens = self.sentence["tokens"]
        if self.end - self.start == len(tokens):  # spaCy's own sentence, with its white space
            return self.doc[slice(*self.sentence["bounds"])]
        return self.doc[tokens[self.start] : tokens[self.end - 1] + 1]

    def phrases(self) -> list[dict[str, Any]]:
        """Return the phrases within, this one's own first."""
        phrases = self.sentence["constituents"]
        return [x for x in phrases if self.start <= x["start"] and x["end"] <= self.end]

    def own(self) -> list[dict[str, Any]]:
        return [x for x in self.phrases() if (x["start"], x["end"]) == self[2:]]

    def places(self) -> list[tuple[int, int]]:
        """Return where each node of the sentence is, parents first."""
        length = len(self.sentence["tokens"])
        places = {(x["start"], x["end"]) for x in self.sentence["constituents"]}
        places |= {(0, length), *((k, k + 1) for k in range(length))}
        return sorted(places, key=lambda place: (place[0], -place[1]))

    def at(self, start: int, end: int) -> "_Node":
        return self._replace(start=start, end=end)

    def descendants(self) -> Iterator["_Node"]:
        return (self.at(*x) for x in self.places() if self.start <= x[0] and x[1] <= self.end)


def _node(span: Any) -> _Node | None:
    """White space at the ends is no part of a node, and a span of it alone is none."""
    saved = span.doc.user_data.get(_KEY)
    if saved is None or saved["length"] != len(span.doc):
        raise ValueError(_NO_PARSE)
    words = [token.i for token in span if not token.is_space]
    if not words:
        return None
    sentences = saved["sentences"]
    sentence = sentences[bisect_right(sentences, words[0], key=lambda x: x["tokens"][0]) - 1]
    if [span.doc[index].idx for index in sentence["tokens"]] != list(sentence["offsets"]):
        raise ValueError(_NO_PARSE)
    if sentence["error"]:
        raise NonConstituentError(f"the sentence has no parse: {sentence['error']}")
    start = bisect_left(sentence["tokens"], words[0])
    node = _Node(span.doc, sentence, start, start + len(words))
    if node[2:] not in node.places():
        raise NonConstituentError(f"{span.text[:60]!r} is not a constituent")
    return node


def _on_spans(getter: Callable[[_Node], Any], of_white_space: Any) -> Callable[[Any], Any]:
    return lambda span: getter(node) if (node := _node(span)) else of_white_space


def _parse_string(node: _Node) -> str:
    _, sentence, start, end = node
    words = tuple(node.doc[index].text for index in sentence["tokens"][start:end])
    tags = tuple(sentence["pos_tags"][start:end])
    brackets = [Bracket(x["label"], x["start"] - start, x["end"] - start) for x in node.phrases()]
    if end - start > 1 and not node.own():  # a sentence of several parts
        brackets.insert(0, Bracket(ROOT, 0, end - start))
    return str(Tree(words, tags, tuple(brackets)).escaped())


def _parent(node: _Node) -> Any:
    around = [x for x in node.places() if x[0] <= node.start and node.end <= x[1]]
    return node.at(*around[-2]).span() if len(around) > 1 else None


def _children(node: _Node) -> Iterator[Any]:
    position = node.start
    for other in node.descendants():
        if other.start == position and other[2:] != node[2:]:
            position = other.end
            yield other.span()


# Each attribute's getter, and its value for white space.
_GETTERS: dict[str, tuple[Callable[[_Node], Any], Any]] = {
    "labels": (lambda node: tuple(x["label"] for x in node.own()), ()),
    "probabilities": (lambda node: tuple(x.get("probability") for x in node.own()), ()),
    "parse_string": (_parse_string, ""),
    "parent": (_parent, None),
    "children": (_children, ()),
    "constituents": (lambda node: (other.span() for other in node.descendants()), ()),
}
