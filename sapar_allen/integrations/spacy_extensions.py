"""benepar's attributes of spaCy spans and tokens, read from plain data in `doc.user_data`."""

import sys
import warnings
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any, NamedTuple

from spacy.tokens import Span, Token

from sapar_allen.errors import InputError, NonConstituentError
from sapar_allen.trees.heads import head_words
from sapar_allen.trees.tree import ROOT, Bracket, Tree

_KEY = "sapar"
_NO_PARSE = (
    "this doc has no parse, or was retokenised since. Run the `sapar` component on it. "
    "A DocBin needs store_user_data=True, and Doc.from_docs and Span.as_doc keep no parse"
)


def store(doc: Any, sentences: list[dict[str, Any]]) -> None:
    doc.user_data[_KEY] = {"length": len(doc), "sentences": sentences}


def add_extensions() -> None:
    """The component calls this. Call it yourself to read saved docs without a model."""
    if not any(isinstance(finder, _RoomForBenepar) for finder in sys.meta_path):
        sys.meta_path.insert(0, _RoomForBenepar())
    taken = []
    for name in _GETTERS:
        for kind in (Span,) if name in ("constituents", "children") else (Span, Token):
            earlier = kind.get_extension(name)
            their_getter = earlier[2] if earlier else None
            if isinstance(their_getter, _Getter):
                continue
            if earlier:
                taken.append(name)
            kind.set_extension(name, getter=_Getter(name, their_getter), force=True)
    if taken:
        warnings.warn(
            f"another library, such as benepar, has set ._.{', ._.'.join(dict.fromkeys(taken))}. "
            "On a doc that the `sapar` component has parsed, these now tell of its parse",
            stacklevel=2,
        )


class _RoomForBenepar:
    """benepar sets the same attributes as it is imported, and fails if they are taken."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name == "benepar" else None
        if spec and spec.origin:
            spec.loader = _WithoutOurAttributes(name, spec.origin)
        return spec


class _WithoutOurAttributes(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        for kind in (Span, Token):
            for name in _GETTERS:
                if (found := kind.get_extension(name)) and isinstance(found[2], _Getter):
                    kind.remove_extension(name)
        try:
            super().exec_module(module)
        finally:
            add_extensions()


class _Getter(NamedTuple):
    """One attribute. On a doc that we have not parsed, an earlier library's getter answers."""

    name: str
    earlier: Callable[[Any], Any] | None

    def __call__(self, item: Any) -> Any:
        if self.earlier is not None and _KEY not in item.doc.user_data:
            return self.earlier(item)
        node = _node(item.doc[item.i : item.i + 1] if isinstance(item, Token) else item)
        getter, of_white_space = _GETTERS[self.name]
        return getter(node) if node else of_white_space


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
        return [
            phrase
            for phrase in phrases
            if self.start <= phrase["start"] and phrase["end"] <= self.end
        ]

    def own(self) -> list[dict[str, Any]]:
        return [phrase for phrase in self.phrases() if (phrase["start"], phrase["end"]) == self[2:]]

    def all_bounds(self) -> list[tuple[int, int]]:
        """Return where each node of the sentence is, parents first."""
        length = len(self.sentence["tokens"])
        found = {(phrase["start"], phrase["end"]) for phrase in self.sentence["constituents"]}
        found |= {(0, length), *((k, k + 1) for k in range(length))}
        return sorted(found, key=lambda bounds: (bounds[0], -bounds[1]))

    def at(self, start: int, end: int) -> "_Node":
        return self._replace(start=start, end=end)

    def descendants(self) -> Iterator["_Node"]:
        return (
            self.at(*bounds)
            for bounds in self.all_bounds()
            if self.start <= bounds[0] and bounds[1] <= self.end
        )


def _node(span: Any) -> _Node | None:
    """White space at the ends is no part of a node, and a span of it alone is none."""
    saved = span.doc.user_data.get(_KEY)
    if saved is None or saved["length"] != len(span.doc):
        raise InputError(_NO_PARSE)
    words = [token.i for token in span if not token.is_space]
    if not words:
        return None
    sentences = saved["sentences"]
    sentence = sentences[
        bisect_right(sentences, words[0], key=lambda sentence: sentence["tokens"][0]) - 1
    ]
    if [span.doc[index].idx for index in sentence["tokens"]] != list(sentence["offsets"]):
        raise InputError(_NO_PARSE)
    if sentence["error"]:
        raise NonConstituentError(f"the sentence has no parse: {sentence['error']}")
    start = bisect_left(sentence["tokens"], words[0])
    node = _Node(span.doc, sentence, start, start + len(words))
    if node[2:] not in node.all_bounds():
        raise NonConstituentError(f"{span.text[:60]!r} is not a constituent")
    return node


def _subtree(node: _Node, *, rooted: bool = False) -> Tree:
    _, sentence, start, end = node
    tokens = [node.doc[index] for index in sentence["tokens"][start:end]]
    words, tags = tuple(token.text for token in tokens), tuple(sentence["pos_tags"][start:end])
    if sentence.get("follows_tokens"):
        tags = tuple(token.tag_ or ours for token, ours in zip(tokens, tags, strict=True))
    brackets = [
        Bracket(_label(phrase), phrase["start"] - start, phrase["end"] - start)
        for phrase in node.phrases()
    ]
    if rooted or (end - start > 1 and not node.own()):  # or a sentence of several parts
        brackets.insert(0, Bracket(ROOT, 0, end - start))
    return Tree(words, tags, tuple(brackets))


def _label(phrase: dict[str, Any]) -> str:
    return "-".join([phrase["label"], *phrase.get("functions", ())])


def _head(node: _Node) -> Any:
    """A word, a sentence of several parts, and a doc of release 0.1.0 have no head stored."""
    sentence, own = node.sentence, node.own()
    if own and "head" in own[0]:
        return node.doc[sentence["tokens"][own[0]["head"]]]
    if node.end - node.start == 1:
        return node.doc[sentence["tokens"][node.start]]
    return node.doc[sentence["tokens"][node.start + head_words(_subtree(node, rooted=True))[0]]]


def _parent(node: _Node) -> Any:
    around = [
        bounds for bounds in node.all_bounds() if bounds[0] <= node.start and node.end <= bounds[1]
    ]
    return node.at(*around[-2]).span() if len(around) > 1 else None


def _children(node: _Node) -> Iterator[Any]:
    position = node.start
    for other in node.descendants():
        if other.start == position and other[2:] != node[2:]:
            position = other.end
            yield other.span()


# Each attribute's getter, and its value for white space.
_GETTERS: dict[str, tuple[Callable[[_Node], Any], Any]] = {
    "labels": (lambda node: tuple(phrase["label"] for phrase in node.own()), ()),
    "probabilities": (lambda node: tuple(phrase.get("probability") for phrase in node.own()), ()),
    "parse_string": (lambda node: str(_subtree(node).escaped()), ""),
    "head": (_head, None),
    "parent": (_parent, None),
    "children": (_children, ()),
    "constituents": (lambda node: (other.span() for other in node.descendants()), ()),
}
