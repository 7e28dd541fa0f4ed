"""What comes out of the engine, and its forms: brackets, constituents, a record, a drawing."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from sapar_allen.decoding.parse import Parse, ReadingRecord, ScoredTree
from sapar_allen.decoding.request import Request
from sapar_allen.drawing.drawing import Drawing
from sapar_allen.drawing.svg import svg_document
from sapar_allen.editing.chunks import Chunk, Limit, chunks_of
from sapar_allen.editing.edits import Stretch, edited
from sapar_allen.errors import InputError, ParseError
from sapar_allen.grammar.clauses import Clause, clauses_of
from sapar_allen.grammar.conversions import FORMS, dependencies, written_as
from sapar_allen.grammar.universal.arcs import Arcs
from sapar_allen.grammar.universal.conversion import (
    Dependency,
    arcs_of,
    check_is_english,
    dependencies_in,
)
from sapar_allen.grammar.universal.features import features_of
from sapar_allen.inputs.items import Refusal, SentenceTree
from sapar_allen.inputs.records import sentence_keys
from sapar_allen.parsing.phrases import Constituent, Trace
from sapar_allen.text.lemmas import lemmas_of
from sapar_allen.text.sentence import Sentence
from sapar_allen.traces.choosing import TraceModel
from sapar_allen.traces.finding import find_gaps
from sapar_allen.traces.writing import with_gaps
from sapar_allen.trees.empty import empty_elements
from sapar_allen.trees.functions import bare_label, functions_of, without_functions
from sapar_allen.trees.heads import HeadRules, head_words
from sapar_allen.trees.nested import base_noun_phrases, parents, to_nltk
from sapar_allen.trees.tree import Bracket, Tree

if TYPE_CHECKING:
    from nltk import Tree as NltkTree
else:
    NltkTree = Any  # importing NLTK would double the time that a first parse takes


class Result:
    """One sentence's parse. If `error` is set, asking for any part of it raises `ParseError`.

    Attributes:
        sentence: The `Sentence` that was parsed, with its `source`.
        error: Why there is no parse, with the file and line, or else None.
        is_blank: Whether there is no parse only because there were no words.
        id: The `id` of its record, or the key of its document, or else None.
        sentence_number: Its number in its document, from 1, or None for a lone sentence.
    """

    def __init__(
        self,
        request: Request,
        parse: Parse | None,
        head_rules: HeadRules | None = None,
        trace_model: TraceModel | None = None,
    ) -> None:
        self._found, self._head_rules, self._trace_model = parse, head_rules, trace_model
        self._shows_traces = request.options.get("traces")
        self._shows_heads = request.options.get("heads")
        self.sentence = request.sentence
        self.error: str | None = None
        self.is_blank = False
        self.id = request.sentence.source.users_id
        self.sentence_number = request.sentence.source.sentence_number

    @classmethod
    def refused(cls, refusal: Refusal) -> "Result":
        """Return the result of a sentence that has no parse."""
        result = cls(Request(refusal.sentence), None)
        result.error, result.is_blank = refusal.message, refusal.is_blank
        return result

    @classmethod
    def of_saved(
        cls, saved: SentenceTree | Refusal, head_rules: HeadRules | None = None
    ) -> "Result":
        """Return the result that a saved record stands for."""
        if isinstance(saved, Refusal):
            return cls.refused(saved)
        parse = Parse(replace(without_functions(saved.tree), words=tuple(saved.sentence.words)))
        if any("probability" in note for note in saved.notes):
            parse.probabilities = [note["probability"] for note in saved.notes]
        if any("functions" in note for note in saved.notes):
            functions = [tuple(note["functions"]) for note in saved.notes]
            parse.functions = dict(zip(parse.tree.brackets[1:], functions, strict=True))
        return cls(Request(saved.sentence), parse, head_rules)

    @cached_property
    def brackets(self) -> str:
        """The tree on one line, with its empty elements if `traces` were asked for."""
        return str(self.flat_tree())

    @cached_property
    def tree(self) -> NltkTree:
        """The tree as an `nltk.Tree`, with the same labels and escaped leaves as `brackets`."""
        return to_nltk(self.flat_tree().escaped())

    @property
    def tokens(self) -> list[str]:
        """The words, as they were given or as they stand in the text."""
        return list(self._parse.tree.words)

    @property
    def pos_tags(self) -> list[str]:
        """Each word's part of speech."""
        return list(self._parse.tree.tags)

    @cached_property
    def lemmas(self) -> list[str]:
        """Each word's form in a dictionary, such as `give` for "gave". It is for English alone."""
        check_is_english(self._parse.tree, "lemmas")
        return lemmas_of(self.tokens, self.pos_tags)

    @cached_property
    def features(self) -> list[str]:
        """Each English word's features in Universal Dependencies, such as `Number=Plur`, or `_`."""
        return features_of(self._arcs)

    @property
    def text(self) -> str:
        """The sentence as given, or its tokens with spaces between."""
        if self.sentence.text is None:
            return " ".join(self.tokens)
        return self.sentence.text

    @cached_property
    def offsets(self) -> list[tuple[int, int]]:
        """Each token's start and end in its document or, for a lone sentence, in `text`."""
        if not self.sentence.in_document:
            self._check_is_parsed()
        return list(self.sentence.offsets)

    @property
    def start_char(self) -> int:
        """Where `text` starts in its document. For a lone sentence it is 0."""
        return self.offsets[0][0] - self.sentence.places[0][0]

    @property
    def end_char(self) -> int:
        """Where `text` ends in its document."""
        return self.offsets[-1][1] + len(self.text) - self.sentence.places[-1][1]

    @cached_property
    def constituents(self) -> list[Constituent]:
        """The phrases below the root, outermost first."""
        words, constituents = self.tokens, []
        for phrase in self._with_heads():
            if "head" in phrase:
                phrase["head_word"] = words[phrase["head"]]
            start, end = self.sentence.characters(phrase["start"], phrase["end"])
            text = self.sentence.text_of(phrase["start"], phrase["end"])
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
        """An English sentence's clauses: one for each verb that is no auxiliary."""
        return clauses_of(self._over_words, self.sentence)

    @cached_property
    def traces(self) -> list[Trace]:
        """An English sentence's empty elements. Ask for `traces`, which makes them better."""
        by_bracket = {phrase[:3]: phrase for phrase in self.constituents}
        traces = []
        for kind, label, position, bracket, *_ in empty_elements(self._traced):
            antecedent = bracket and (by_bracket.get(bracket) or self._empty_phrase(bracket))
            traces.append(Trace(kind, label, position, antecedent))
        return traces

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
        """For each token of an English sentence, its head, relation and universal POS tag.

        A tree whose labels are not the Penn Treebank's raises an `InputError`.
        """
        return dependencies_in(self._arcs)

    def chunks(self, characters: int | None = None, *, words: int | None = None) -> list[Chunk]:
        """Cut the sentence into parts, at the boundaries that break the fewest and largest phrases.

        Punctuation stays with its word, and no typed word is cut, even if it is over the limit.

        Args:
            characters: The most characters in a part. The default is 42.
            words: In the place of that, the most typed words.
        """
        return chunks_of(self._parse.tree, self._typed, Limit.of(characters, words))

    def without(self, *phrases: Stretch | Iterable[Stretch]) -> str:
        """Return the sentence's text without some phrases, and with all else as it was typed.

        A phrase is a constituent, a search's match, a clause or a part of one, or a list of those.
        Spaces, marks that are left with nothing to enclose, and the first capital are put right.
        """
        return edited(
            self._parse.tree,
            self._typed,
            [(one, "") for given in phrases for one in _listed(given)],
        )

    def replaced(self, phrases: Stretch | Iterable[Stretch], words: str | Iterable[str]) -> str:
        """Return the sentence's text with other words in the place of a phrase, or of several.

        Args:
            phrases: A phrase as for `without`, or a list of them.
            words: The new words for each of them, or a list with the words for each.
        """
        listed = _listed(phrases)
        new = [words] * len(listed) if isinstance(words, str) else list(words)
        if len(new) != len(listed):
            raise InputError(f"there are {len(listed)} phrases, and new words for {len(new)}")
        return edited(self._parse.tree, self._typed, zip(listed, new, strict=True))

    def template(self, depth: int = 2) -> str:
        """Return the tree's top levels with no words, such as `(S (NP) (VP) (.))`."""
        return self._parse.tree.template(depth)

    def productions(self) -> list[str]:
        """Return each phrase's label with its children's, such as `S -> NP VP .`, from the top."""
        return self._parse.tree.productions()

    def distance(self, other: "Result | Tree") -> int:
        """Return the edit distance between two trees' shapes, as `Tree.distance` does."""
        return self._parse.tree.distance(other._parse.tree if isinstance(other, Result) else other)

    def written_as(self, form: str) -> str:
        """Return the tree in the format `trees`, `binarised`, `conllu` or `collins`."""
        if form not in FORMS:
            raise InputError(f"{form!r} is none of {', '.join(FORMS)}")
        tree = self.flat_tree() if form == "trees" else self._over_words
        return written_as(form, tree, self.sentence, self._head_rules)

    def flat_tree(self) -> Tree:
        """Return what `brackets` spells out, as one of our own trees."""
        return self._traced if self._shows_traces else self._over_words

    def sentence_tree(self) -> SentenceTree | Refusal:
        """Return the form in which `search`, `measure`, `draw` and `score` take a result."""
        if self.error is not None:
            unplaced = replace(self.sentence.source, number=None, name="")  # `error` has the place
            return Refusal(self.error, replace(self.sentence, source=unplaced), self.is_blank)
        traced = self._traced if self._shows_traces else None
        return SentenceTree(
            self._over_words, self.sentence, True, self._parse.constituents(), traced
        )

    @cached_property
    def k_best(self) -> list[ScoredTree] | None:
        """The best trees with their scores, if `k_best` was asked for."""
        return self._parse.scored_trees(has_leaves=self.sentence.has_leaves)

    @cached_property
    def readings(self) -> list[ReadingRecord] | None:
        """The best trees that differ in structure, if `readings` were asked for."""
        return self._parse.reading_records(has_leaves=self.sentence.has_leaves)

    @cached_property
    def record(self) -> dict[str, Any]:
        """The parse as plain data, ready for JSON. If there is no parse, it has the key `error`."""
        if self.error is not None:
            return {"error": self.error, **sentence_keys(self.sentence)}
        record = self._parse.record(has_leaves=self.sentence.has_leaves)
        if self._shows_heads:
            record["constituents"] = self._with_heads()
        if self._shows_traces:
            record |= {"trees": self.brackets, "traces": list(map(_trace_record, self.traces))}
        return record | sentence_keys(self.sentence)

    @property
    def extras(self) -> dict[str, Any]:
        """The further keys of `record` that the model gives, as for a head of your own."""
        return {} if self._found is None else self._found.extras

    def drawing(self) -> Drawing:
        """Return the tree with what a picture of it shows, such as its confidence."""
        from sapar_allen.drawing.given import drawing_of  # which a plain parse need not import

        found = self.sentence_tree()
        if isinstance(found, Refusal):
            raise ParseError(self.error)
        return drawing_of(found)

    def __str__(self) -> str:
        return self.brackets

    def __repr__(self) -> str:
        if self.error:
            return f"<Result error: {self.error}>"
        return f"<Result {self.brackets}>"

    def _repr_svg_(self) -> str | None:
        return None if self.error else svg_document([self.drawing()])

    def _check_is_parsed(self) -> Parse:
        if self._found is None:
            raise ParseError(self.error)
        return self._found

    @property
    def _parse(self) -> Parse:
        return self._check_is_parsed()

    @property
    def _typed(self) -> Sentence:
        """The sentence, if it has a parse, with no treebank's escapes."""
        self._check_is_parsed()
        return self.sentence.without_escapes() if self.sentence.has_leaves else self.sentence

    @cached_property
    def _over_words(self) -> Tree:
        """The tree with escapes and any function tags, and with no empty elements."""
        return self._parse.finished(self._parse.tree, has_leaves=self.sentence.has_leaves)

    @cached_property
    def _traced(self) -> Tree:
        """The same tree with its empty elements."""
        if self._trace_model is None:
            check_is_english(self._over_words, "traces")
        return with_gaps(self._over_words, find_gaps(self._over_words, self._trace_model))

    @cached_property
    def _arcs(self) -> Arcs:
        return arcs_of(self._over_words)

    def _with_heads(self) -> list[dict[str, Any]]:
        """Return the phrases as a record has them, with their heads if some head rules fit."""
        phrases = self._parse.constituents()
        for phrase, head in zip(phrases, self._heads or (), strict=False):
            phrase["head"] = head
        return phrases

    def _empty_phrase(self, bracket: Bracket) -> Constituent:
        """Return a phrase with no words, which stands just after the word before it."""
        place = self.offsets[bracket.start - 1][1] if bracket.start else self.offsets[0][0]
        return Constituent(*bracket, "", place, place)

    @cached_property
    def _heads(self) -> list[int] | None:
        """The head word of each constituent, or None if no head rules fit the tree."""
        try:
            return head_words(self._parse.tree, self._head_rules)[1:]
        except InputError:
            return None

    @cached_property
    def _parents(self) -> list[int]:
        """The number of the constituent above each, or -1 below the root."""
        return [above - 1 for above in parents(self._parse.tree)[0][1:]]

    def _number(self, constituent: Constituent) -> int:
        """Return a constituent's number. X over X gives two that are equal, so identity wins."""
        for number, other in enumerate(self.constituents):
            if other is constituent:
                return number
        if constituent not in self.constituents:
            raise InputError(
                f"{constituent.label} over {constituent.text!r} is not of this sentence"
            )
        return self.constituents.index(constituent)


class Results(list[Result]):
    """A list of results, which in a notebook draws their trees."""

    def _repr_svg_(self) -> str | None:
        drawings = [result.drawing() for result in self if result.error is None]
        return svg_document(drawings) if 0 < len(drawings) <= _MOST_DRAWN else None


_MOST_DRAWN = 100  # in a notebook. A longer list is printed as text


def _listed(phrases: Any) -> list[Stretch]:
    """Return one phrase, or several, as a list. A constituent is a tuple, and yet one phrase."""
    is_one = hasattr(phrases, "start_char") or not isinstance(phrases, Iterable)
    return [phrases] if is_one or isinstance(phrases, str) else list(phrases)


def _trace_record(trace: Trace) -> dict[str, Any]:
    antecedent = trace.antecedent and Bracket(*trace.antecedent[:3])._asdict()
    return trace._asdict() | {"antecedent": antecedent}


def _has_label(constituent: Constituent, label: str) -> bool:
    wanted = set(functions_of(label))
    if wanted and constituent.functions is None:
        raise InputError(f"to look for {label}, parse with function_tags=True")
    return constituent.label == bare_label(label) and wanted <= set(constituent.functions or ())
