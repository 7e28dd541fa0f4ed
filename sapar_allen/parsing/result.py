"""What comes out of the engine, and its forms: brackets, constituents, a record, a drawing."""

from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING, Any, NamedTuple, TypedDict

from sapar_allen.drawing.drawing import Drawing
from sapar_allen.drawing.svg import svg_document
from sapar_allen.errors import InputError, ParseError
from sapar_allen.decoding.backend import Ngram, Parse
from sapar_allen.decoding.request import Refusal, Request
from sapar_allen.grammar.clauses import Clause, clauses_of
from sapar_allen.grammar.conversions import FORMS, IN_BLOCKS, dependencies, written_as
from sapar_allen.trees.functions import bare_label, functions_of, with_functions
from sapar_allen.trees.heads import HeadRules, head_words
from sapar_allen.trees.nested import base_noun_phrases, parents, to_nltk
from sapar_allen.trees.origin import Origin
from sapar_allen.trees.tree import Tree
from sapar_allen.grammar.universal.conversion import Dependency, universal_dependencies

if TYPE_CHECKING:
    import nltk

ANSWER_KEYS = (  # of a record, beside those that are copied from the input
    *("trees", "tokens", "pos_tags", "constituents", "k_best", "hierplane_tree", "attention"),
    *("readings", "sentence_text", "error"),
)


class Constituent(NamedTuple):
    """A phrase: tokens[start:end], which is text[start_char:end_char] of its document."""

    label: str
    start: int
    end: int
    text: str
    start_char: int
    end_char: int
    probability: float | None = None
    ngrams: list[Ngram] | None = None
    functions: list[str] | None = None
    head: int | None = None  # the head word is tokens[head]. None if no head rules fit the tree
    head_word: str | None = None


class ScoredTree(TypedDict):
    tree: str
    score: float


class ReadingRecord(TypedDict):
    tree: str
    probability: float
    difference: str | None  # from the first reading, in words
    constituents: list[dict[str, Any]]


class Result:
    """One sentence's parse. If `error` is set, asking for any part of it raises `ParseError`."""

    def __init__(
        self,
        request: Request,
        parse: Parse | None,
        error: str | None = None,
        head_rules: HeadRules | None = None,
    ) -> None:
        self._head_rules = head_rules
        self._request, self._found = request, parse
        self.error = error
        self.is_blank = False  # there is no parse only because there were no words
        self.id: Any = request.kept.get("id")
        self.where, self.kept = request.where, request.kept
        self.sentence_number: int | None = request.kept.get("sentence_number")

    @classmethod
    def refused(cls, refusal: Refusal) -> "Result":
        message = f"{refusal.where}: {refusal.problem}" if refusal.where else refusal.problem
        request = Request((), text=refusal.text, where=refusal.where, kept=refusal.kept)
        result = cls(request, None, message)
        result.is_blank = refusal.is_blank
        return result

    @cached_property
    def brackets(self) -> str:
        """The tree on one line."""
        return str(self.flat_tree())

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
    def offsets(self) -> list[tuple[int, int]]:
        """Each token's start and end in its document or, for a lone sentence, in `text`."""
        return [(start, end) for start, end in self._request.kept.get("offsets") or self._places]

    @property
    def start_char(self) -> int:
        """Where `text` starts in its document. For a lone sentence it is 0."""
        return self.offsets[0][0] - self._places[0][0]

    @property
    def end_char(self) -> int:
        return self.offsets[-1][1] + len(self.text) - self._places[-1][1]

    @cached_property
    def origin(self) -> Origin:
        return Origin(self.text, self.offsets, self._places, self.id, self.kept.get("row"))

    @cached_property
    def constituents(self) -> list[Constituent]:
        """The phrases below the root, outermost first."""
        words, constituents = self.tokens, []
        for number, phrase in enumerate(self._phrases()):
            if self._heads is not None:
                phrase |= {"head": self._heads[number], "head_word": words[self._heads[number]]}
            start, end = self.origin.characters(phrase["start"], phrase["end"])
            text = self.origin.text_of(phrase["start"], phrase["end"])
            constituents.append(Constituent(**phrase, text=text, start_char=start, end_char=end))
        return constituents

    def phrases(self, *labels: str) -> list[Constituent]:
        """Return the constituents with any of these labels. NP-SBJ asks for a function tag too."""
        return [
            phrase
            for phrase in self.constituents
            if any(_has_label(phrase, label) for label in labels)
        ]

    @cached_property
    def base_noun_phrases(self) -> list[Constituent]:
        """The noun phrases that hold no other, but for a possessor."""
        return [self.constituents[number - 1] for number in base_noun_phrases(self._parse.tree)]

    @cached_property
    def clauses(self) -> list[Clause]:
        """One for each verb that is no auxiliary. They are for English."""
        return clauses_of(self.flat_tree(), self.origin)

    def parent(self, constituent: Constituent) -> Constituent | None:
        """Return the phrase just above, or None for one just below the root."""
        above = self._parents[self._number(constituent)]
        return self.constituents[above] if above >= 0 else None

    def children(self, constituent: Constituent) -> list[Constituent]:
        """Return the phrases just below. Bare words are no phrases."""
        number = self._number(constituent)
        return [
            phrase
            for phrase, above in zip(self.constituents, self._parents, strict=True)
            if above == number
        ]

    def smallest_phrase(self, start_char: int, end_char: int) -> Constituent | None:
        """Return the lowest phrase over a stretch of the document, less the space at its ends."""
        places = enumerate(self.offsets)
        words = [k for k, (start, end) in places if max(start, start_char) < min(end, end_char)]
        if start_char < self.start_char or end_char > self.end_char or not words:
            raise InputError(f"this sentence has no text from {start_char} to {end_char}")
        around = [one for one in self.constituents if one.start <= words[0] and words[-1] < one.end]
        return around[-1] if around else None

    @cached_property
    def dependencies(self) -> list[int]:
        """For each token, the position of the token that it depends on. The main word has -1."""
        return dependencies(self._parse.tree, self._head_rules)

    @cached_property
    def universal_dependencies(self) -> list[Dependency]:
        """For each token, its head, relation and universal POS tag. They are for English."""
        return universal_dependencies(self.flat_tree())

    def written_as(self, form: str) -> str:
        """Take `trees`, `binarised`, `conllu` or `collins`."""
        if form not in FORMS:
            raise InputError(f"{form!r} is none of {', '.join(FORMS)}")
        if form not in IN_BLOCKS:
            return written_as(form, self.flat_tree(), self._head_rules)
        origin = Origin.of_leaves(self.tokens) if self._request.text is None else self.origin
        sent_id = self._request.sentence_id
        return written_as(form, self.flat_tree(), self._head_rules, origin, sent_id)

    def flat_tree(self) -> Tree:
        """Return what `brackets` spells out, as one of our own trees."""
        return self._finished(self._parse.tree)

    @cached_property
    def k_best(self) -> list[ScoredTree] | None:
        if self._parse.k_best is None:
            return None
        return [
            {"tree": str(self._finished(tree)), "score": score}
            for tree, score in self._parse.k_best
        ]

    @cached_property
    def readings(self) -> list[ReadingRecord] | None:
        """The best trees that differ in structure, if they were asked for."""
        if self._parse.readings is None:
            return None
        return [
            {
                "tree": str(self._finished(tree)),
                "probability": probability,
                "difference": difference,
                "constituents": [bracket._asdict() for bracket in tree.brackets[1:]],
            }
            for tree, probability, difference in self._parse.readings
        ]

    @cached_property
    def record(self) -> dict[str, Any]:
        """The parse as plain data, ready for JSON."""
        record = {
            "trees": self.brackets,
            "tokens": self.tokens,
            "pos_tags": self.pos_tags,
            "constituents": self._phrases(),
        }
        others = {"k_best": self.k_best, "readings": self.readings}
        ranked = {key: trees for key, trees in others.items() if trees is not None}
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
            if self._request.options.get("heads") and self._heads:
                phrase["head"] = self._heads[number]
            phrases.append(phrase)
        return phrases

    def _labelled(self, tree: Tree) -> Tree:
        functions = self._parse.functions
        if functions is None:
            return tree
        return with_functions(tree, [functions[bracket] for bracket in tree.brackets[1:]])

    def _finished(self, tree: Tree) -> Tree:
        tree = self._labelled(tree)
        return tree if self._request.escaped else tree.escaped()

    @cached_property
    def _places(self) -> list[tuple[int, int]]:
        """Each token's start and end in `text`."""
        words = self.tokens
        starts = self._request.offsets or accumulate((len(word) + 1 for word in words), initial=0)
        return [(start, start + len(word)) for start, word in zip(starts, words, strict=False)]

    @cached_property
    def _heads(self) -> list[int] | None:
        try:
            return head_words(self._parse.tree, self._head_rules)[1:]
        except InputError:
            return None

    @cached_property
    def _parents(self) -> list[int]:
        return [above - 1 for above in parents(self._parse.tree)[0][1:]]

    def _number(self, constituent: Constituent) -> int:
        """X over X gives two that are equal, so the very object is looked for first."""
        numbers = [k for k, other in enumerate(self.constituents) if other is constituent]
        if not numbers and constituent not in self.constituents:
            raise InputError(
                f"{constituent.label} over {constituent.text!r} is not of this sentence"
            )
        return numbers[0] if numbers else self.constituents.index(constituent)


def _has_label(constituent: Constituent, label: str) -> bool:
    wanted = set(functions_of(label))
    if wanted and constituent.functions is None:
        raise InputError(f"to look for {label}, parse with function_tags=True")
    return constituent.label == bare_label(label) and wanted <= set(constituent.functions or ())
