"""Fill a doc's dependencies, POS tags, lemmas, features and noun chunks, where it has none."""

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy

from sapar_allen.errors import SaparError
from sapar_allen.grammar.universal.arcs import NO_HEAD
from sapar_allen.grammar.universal.features import NO_FEATURES
from sapar_allen.integrations.spacy_words import LINKS, Word
from sapar_allen.trees.nested import base_noun_phrases

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span

    from sapar_allen.parsing.result import Result

_CHUNKS = "sapar_noun_chunks"  # in `doc.user_data`


class NounChunks(NamedTuple):
    """What `doc.noun_chunks` calls: it gives the base noun phrases of a doc that we filled.

    spaCy's own function, `earlier`, knows only its own relations, and answers for the other docs.
    """

    earlier: Callable[[Any], Iterator[tuple[int, int, int]]] | None

    def __call__(self, part: "Doc | Span") -> Iterator[tuple[int, int, int]]:
        """Return the start, end and label of each of the whole doc's noun chunks."""
        doc = part.doc
        saved = doc.user_data.get(_CHUNKS)
        if saved is not None and saved["length"] == len(doc):
            label = doc.vocab.strings.add("NP")
            return ((start, end, label) for start, end in saved["chunks"])
        if self.earlier is None:
            raise NotImplementedError("spaCy has no noun chunks for this language")
        return self.earlier(part)


def offer_noun_chunks(vocab: Any) -> None:
    """Put our noun chunks in front of the language's own, unless they are there already."""
    if not isinstance(vocab.get_noun_chunks, NounChunks):
        vocab.get_noun_chunks = NounChunks(vocab.get_noun_chunks)


def fill(doc: "Doc", sentences: Sequence[tuple[list[Word], "Result"]]) -> None:
    """Give a doc the arcs, POS tags, lemmas, features and noun chunks that its trees imply.

    `sentences` has each sentence's words and its result. A doc with no English tree is left as it
    is.
    """
    arcs: dict[int, tuple[int, str]] = {}
    chunks = []
    for words, result in sentences:
        try:
            dependencies = result.universal_dependencies
        except SaparError:
            continue
        for word, lemma, features in zip(words, result.lemmas, result.features, strict=True):
            _set_forms(word, lemma, features)
        for word, (head, relation, upos) in zip(words, dependencies, strict=True):
            last = word[-1]
            if head == NO_HEAD:
                arcs[last.i] = (last.i, "ROOT")
            else:
                arcs[last.i] = (words[head][-1].i, relation)
            for token in word:  # `well-known` is three tokens and one word
                is_link = token is not last and token.text in LINKS
                arcs.setdefault(token.i, (last.i, "punct" if is_link else "compound"))
                if not token.pos:
                    token.pos_ = "PUNCT" if is_link else upos
        tree = result.flat_tree()
        for _, start, end in (tree.brackets[number] for number in base_noun_phrases(tree)):
            chunks.append([words[start][0].i, words[end - 1][-1].i + 1])
    is_blank = len(doc) > 0 and not sentences
    has_others_arcs = _CHUNKS not in doc.user_data and doc.has_annotation("DEP")
    if (arcs or is_blank) and not has_others_arcs:
        _set_arcs(doc, arcs)
        doc.user_data[_CHUNKS] = {"length": len(doc), "chunks": chunks}
        offer_noun_chunks(doc.vocab)
        doc.noun_chunks_iterator = doc.vocab.get_noun_chunks


def _set_forms(word: Word, lemma: str, features: str) -> None:
    """Give a word's tokens their lemmas, and its last one its features, where they have none."""
    *earlier, last = word
    for token in earlier:  # `well-known` is three tokens and one word
        token.lemma_ = token.lemma_ or token.lower_
    if not last.lemma:
        last.lemma_ = lemma[sum(map(len, earlier)) :] or last.lower_
    if features != NO_FEATURES and not last.has_morph():
        last.set_morph(features)


def _set_arcs(doc: "Doc", arcs: dict[int, tuple[int, str]]) -> None:
    """Set each token's head and relation, from `arcs` or else to its sentence's root.

    spaCy finds sentences by their arcs, so white space and unparsed words need some too.
    """
    rows = []
    for sentence in doc.sents:
        inside = range(sentence.start, sentence.end)
        root = next((token for token in inside if arcs.get(token) == (token, "ROOT")), inside[0])
        for token in inside:
            head, relation = arcs.get(token, (root, "ROOT" if token == root else "dep"))
            distance = (head - token) % 2**64  # spaCy's arrays have no sign
            rows.append((distance, doc.vocab.strings.add(relation)))
    doc.from_array(["HEAD", "DEP"], numpy.array(rows, dtype="uint64"))
