"""benepar's attributes of spaCy spans and tokens, read from plain data in `doc.user_data`."""

import sys
import warnings
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span, Token

from sapar_allen.errors import InputError, NonConstituentError
from sapar_allen.trees.heads import head_words
from sapar_allen.trees.tree import ROOT, Bracket, Tree

_KEY = "sapar"
_NO_PARSE = (
    "this doc has no parse, or was retokenised since. Run the `sapar` component on it. "
    "A DocBin needs store_user_data=True, and Doc.from_docs and Span.as_doc keep no parse"
)


def store(doc: Doc, sentences: list[dict[str, Any]]) -> None:
    """Keep the parses of a doc's sentences in it, with its length, to detect retokenising."""
    doc.user_data[_KEY] = {"length": len(doc), "sentences": sentences}


def add_extensions() -> None:
    """Give spaCy's spans and tokens the attributes of a parse, such as `._.labels`.

    The component calls this. Call it yourself to read saved docs without a model.
    """
    if not any(isinstance(finder, _RoomForBenepar) for finder in sys.meta_path):
        sys.meta_path.insert(0, _RoomForBenepar())
    taken = []
    for name in _GETTERS:
        kinds = (Span,) if name in ("constituents", "children") else (Span, Token)
        for kind in kinds:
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
    """An import hook that lets benepar be imported after our attributes are set.

    benepar sets the same attributes as it is imported, and fails if they are taken.
    """

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        """Give benepar a loader that makes room for it. Other modules are left alone."""
        spec = PathFinder.find_spec(name, path) if name == "benepar" else None
        if spec and spec.origin:
            spec.loader = _WithoutOurAttributes(name, spec.origin)
        return spec


class _WithoutOurAttributes(SourceFileLoader):
    """Loads a module while our attributes are out of its way."""

    def exec_module(self, module: ModuleType) -> None:
        """Remove our attributes, run the module, and set them again."""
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

    def __call__(self, item: Span | Token) -> Any:
        """Return the attribute's value for a span or a token."""
        if self.earlier is not None and _KEY not in item.doc.user_data:
            return self.earlier(item)
        node = _node(item.doc[item.i : item.i + 1] if isinstance(item, Token) else item)
        getter, of_white_space = _GETTERS[self.name]
        return getter(node) if node else of_white_space


class _Node(NamedTuple):
    """A word, a phrase or a whole sentence. `start` and `end` count the sentence's words."""

    doc: Doc
    sentence: dict[str, Any]
    start: int
    end: int

    def span(self) -> Span:
        """Return the node as a span of its doc."""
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
        """Return the phrases over exactly this node's words, outermost first."""
        return [phrase for phrase in self.phrases() if (phrase["start"], phrase["end"]) == self[2:]]

    def all_bounds(self) -> list[tuple[int, int]]:
        """Return where each node of the sentence is, parents first."""
        length = len(self.sentence["tokens"])
        found = {(phrase["start"], phrase["end"]) for phrase in self.sentence["constituents"]}
        found |= {(0, length), *((k, k + 1) for k in range(length))}
        return sorted(found, key=lambda bounds: (bounds[0], -bounds[1]))

    def at(self, start: int, end: int) -> "_Node":
        """Return another node of the same sentence."""
        return self._replace(start=start, end=end)

    def descendants(self) -> Iterator["_Node"]:
        """Return this node and all that are within it, parents first."""
        return (
            self.at(*bounds)
            for bounds in self.all_bounds()
            if self.start <= bounds[0] and bounds[1] <= self.end
        )


def _node(span: Span) -> _Node | None:
    """Return the node that a span is, or raise an error if it is no constituent.

    White space at the ends is no part of a node, and a span of it alone is none.
    """
    saved = span.doc.user_data.get(_KEY)
    if saved is None or saved["length"] != len(span.doc):
        raise InputError(_NO_PARSE)
    words = [token.i for token in span if not token.is_space]
    if not words:
        return None
    sentences = saved["sentences"]
    following = bisect_right(sentences, words[0], key=lambda sentence: sentence["tokens"][0])
    sentence = sentences[following - 1]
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
    """Return the tree under a node. With `rooted`, it has the root above it."""
    _, sentence, start, end = node
    tokens = [node.doc[index] for index in sentence["tokens"][start:end]]
    words = tuple(token.text for token in tokens)
    tags = tuple(sentence["pos_tags"][start:end])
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
    """Return a phrase's label with its function tags, as in NP-SBJ."""
    return "-".join([phrase["label"], *phrase.get("functions", ())])


def _head(node: _Node) -> Token:
    """Return the token that is a node's head word.

    A word, a sentence of several parts, and a doc of release 0.1.0 have no head stored.
    """
    sentence, own = node.sentence, node.own()
    if own and "head" in own[0]:
        return node.doc[sentence["tokens"][own[0]["head"]]]
    if node.end - node.start == 1:
        return node.doc[sentence["tokens"][node.start]]
    head = head_words(_subtree(node, rooted=True))[0]
    return node.doc[sentence["tokens"][node.start + head]]


def _parent(node: _Node) -> Span | None:
    """Return the smallest larger node around this one, or None for a whole sentence."""
    around = [
        bounds for bounds in node.all_bounds() if bounds[0] <= node.start and node.end <= bounds[1]
    ]
    return node.at(*around[-2]).span() if len(around) > 1 else None


def _children(node: _Node) -> Iterator[Span]:
    """Yield the phrases and words just below a node, from left to right."""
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
