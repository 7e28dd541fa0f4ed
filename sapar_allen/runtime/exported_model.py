"""An exported chart parser: its graphs and its vocabulary."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy
from numpy import ndarray

from sapar_allen.archive.configs import read_config, reader_of, splits_words
from sapar_allen.archive.format import kept_temperature, learned_probabilities
from sapar_allen.archive.run_files import encoder_file
from sapar_allen.archive.runtime import (
    FUNCTIONS_HEAD,
    SPANS,
    SPLITTER,
    TABLES,
    TAGS_HEAD,
    Runtime,
    graph_path,
)
from sapar_allen.archive.vocabulary import LABELS, PHRASES, TAGS, UNKNOWN, entries
from sapar_allen.decoding.backend import Abilities, WordEnds
from sapar_allen.decoding.request import Request
from sapar_allen.decoding.stored_grammar import kept_grammar
from sapar_allen.features.letter_case import EDGE, case_of
from sapar_allen.features.ngrams import NAMESPACE, find_ngrams, lexicon_form
from sapar_allen.features.pieces import Framed
from sapar_allen.features.sentence_pieces import load_pieces
from sapar_allen.features.spelling import SPELLINGS
from sapar_allen.runtime.encoder import Encoder, mask_of, padded
from sapar_allen.runtime.session import Session
from sapar_allen.traces.choosing import kept_trace_model

Arrays = dict[str, ndarray]

_EDGE_TAGS = ("@start@", "@end@")  # AllenNLP's
_NO_MATCH = (0, 0, 0)  # a row of padding, since a table cannot be empty
# The tables that have an entry for each n-gram match, and the axis along which they do.
_MATCH_AXES = {"start_terms": 1, "end_terms": 1, "categories": 0, "values": 0}


class MatchColumns(NamedTuple):
    """The n-grams that were found in a sentence, as arrays with an entry for each match."""

    ids: ndarray
    starts: ndarray
    ends: ndarray
    previous: ndarray  # where the same n-gram last began, or -1. A span counts only its first


class Inputs(NamedTuple):
    """One sentence, as numbers."""

    length: int
    framed: Framed
    matches: list[tuple[int, int, int]]  # each n-gram's id, start and end, in that order
    ids: dict[str, list[int]]  # for the embeddings of POS tags and letter case, edges included
    states: ndarray | None = None  # of its pieces, if they were encoded to find its words

    def match_columns(self) -> MatchColumns:
        """Return the matches as arrays, with where each one's n-gram last began."""
        ids, starts, ends = numpy.array(self.matches).T
        previous = numpy.append(-1, numpy.where(ids[1:] == ids[:-1], starts[:-1], -1))
        return MatchColumns(ids, starts, ends, previous)


class ExportedModel:
    """A chart parser that runs on ONNX Runtime, from the folder of an exported archive.

    The encoder's graph gives the states of word pieces. The next graph turns those into tables, in
    time that is linear in a sentence's length, and the others score spans from the tables. The
    graphs are joined by the names of their inputs and outputs.

    Attributes:
        heads: The labels of each head, such as the POS tagger, by its key.
        graphs: Every graph but the encoder's, by name.
        chains: The labels that a span can take, by id. The first is that of no phrase.
        ngrams: The lexicon's entries, by id.
        phrase_ids: The id of each single label, as a head for phrases takes it.
        forces_root: Whether the whole sentence must be a phrase.
    """

    def __init__(self, folder: Path, runtime: Runtime, cuda_device: int = -1) -> None:
        self.runtime = runtime
        self.heads = runtime.heads or {}
        tokenizer = encoder_file(str(folder), runtime.tokenizer, "pieces.json")
        self._pieces = load_pieces(tokenizer.read_text("utf-8"))
        config = read_config(folder)
        self._spell = SPELLINGS[reader_of(config).get("spelling", "plain")]
        self.forces_root = config["model"].get("force_root", False)
        graph = encoder_file(str(folder), runtime.encoder, f"{runtime.precision}.onnx")
        self.encoder = Encoder(Session(graph, cuda_device), self._pieces, runtime.window)
        tables = Session(graph_path(folder, TABLES), cuda_device)
        # A head for words is one of the tables, and a head for phrases has a graph of its own.
        others = [SPANS, *(key for key in self.heads if key not in tables.outputs)]
        if splits_words(config):
            others.append(SPLITTER)
        self.graphs = {TABLES: tables} | {key: Session(graph_path(folder, key)) for key in others}

        self.temperature = kept_temperature(str(folder))
        self.grammar = kept_grammar(folder)
        self.ngrams = entries(folder, NAMESPACE, needed="ngrams" in tables.inputs)
        self._longest_ngram = 1 + max(ngram.count(" ") for ngram in self.ngrams)
        self._lexicon = _ids(self.ngrams)
        self._input_tags = _ids(entries(folder, "pos", needed="pos" in tables.inputs))
        self.phrase_ids = _ids(entries(folder, PHRASES, needed=FUNCTIONS_HEAD in self.heads))
        chains = entries(folder, LABELS, needed=True)
        self.chains = [(), *(tuple(chain.split(" ")) for chain in chains)]
        self.abilities = Abilities(
            needs_tags="pos" in tables.inputs,
            gives_tags=TAGS_HEAD in self.heads,
            gives_functions=FUNCTIONS_HEAD in self.heads,
            gives_probabilities=bool(self.temperature) or learned_probabilities(folder),
            splits_hyphens="HYPH" in entries(folder, TAGS),
            splits_words=SPLITTER in self.graphs,
            tags=frozenset(self.heads.get(TAGS_HEAD, ())),
            chains=self.chains,
            trace_model=kept_trace_model(folder),
            explanation="ngrams" if "ngrams" in tables.inputs else None,
        )

    def all_graphs(self) -> list[Session]:
        """Return the encoder's graph, and then the others."""
        return [self.encoder.session, *self.graphs.values()]

    def close(self) -> None:
        """Let go of the files of weights, which are mapped into memory."""
        for session in self.all_graphs():
            session.close()

    def inputs(self, request: Request) -> Inputs:
        """Turn a request into numbers: its pieces, its n-grams, and any tags and letter case."""
        words = request.words
        ids = {}
        matches = []
        texts = list(map(self._spell, words))
        if self.abilities.needs_tags:
            tags = [_EDGE_TAGS[0], *(request.tags or ()), _EDGE_TAGS[1]]
            ids["pos"] = [self._input_tags.get(tag, self._input_tags[UNKNOWN]) for tag in tags]
        if "case" in self.graphs[TABLES].inputs:
            ids["case"] = [EDGE, *map(case_of, texts), EDGE]
        if self.abilities.explanation:
            forms = list(map(lexicon_form, texts))
            matches = sorted(find_ngrams(forms, self._lexicon, self._longest_ngram))
        framed = self._pieces.framed(texts, request.sentence.spaces)
        return Inputs(len(words), framed, matches or [_NO_MATCH], ids)

    def word_ends(self, batch: Sequence[Inputs]) -> list[WordEnds]:
        """Say after which atoms of each sentence a word ends, and keep its states for parsing."""
        states = self._states(batch)
        scores = self.graphs[SPLITTER]({"states": states})["scores"]
        return [
            WordEnds((row[inputs.framed.lasts[1:-2]] > 0).tolist(), inputs._replace(states=own))
            for inputs, row, own in zip(batch, scores, states, strict=True)
        ]

    def _states(self, batch: Sequence[Inputs]) -> ndarray:
        """Return the states of a batch's pieces. The encoder runs unless all are known."""
        known = [inputs.states for inputs in batch if inputs.states is not None]
        if len(known) == len(batch):
            return numpy.stack(known)
        return self.encoder([inputs.framed.pieces for inputs in batch])

    def tables(self, batch: Sequence[Inputs]) -> list[Arrays]:
        """Encode a batch, and return each sentence's tables, from which its spans are scored.

        This is all the work that is linear in a sentence's length.
        """
        _, firsts, lasts = zip(*(inputs.framed for inputs in batch), strict=True)
        states = self._states(batch)
        rows = numpy.arange(len(batch))[:, None]
        arrays = {name: padded([inputs.ids[name] for inputs in batch]) for name in batch[0].ids}
        arrays |= {"mask": mask_of(lasts), "ngrams": padded([inputs.matches for inputs in batch])}
        arrays |= self._word_vectors(states[rows, padded(firsts)], states[rows, padded(lasts)])
        return self._tables(arrays, batch)

    def score_spans(self, tables: Arrays, starts: ndarray, ends: ndarray) -> Arrays:
        """Return the `scores` of some spans of one sentence and, with attention, `weights`."""
        return self.graphs[SPANS](tables | {"starts": starts, "ends": ends})

    def _word_vectors(self, firsts: ndarray, lasts: ndarray) -> Arrays:
        """Return the words' vectors, from the states of their first and their last pieces."""
        if not self.runtime.both_ends:
            return {"vectors": lasts}
        return {"vectors": numpy.stack([lasts, firsts], axis=-1).reshape(*lasts.shape[:2], -1)}

    def _tables(self, arrays: Arrays, batch: Sequence[Inputs]) -> list[Arrays]:
        """Run the graph of tables, and return each sentence's own.

        The padding of its matches is left out, since that costs time.
        """
        tables = self.graphs[TABLES](arrays)
        rows = ({name: table[row] for name, table in tables.items()} for row in range(len(batch)))
        kept = (numpy.arange(len(inputs.matches)) for inputs in batch)
        return list(map(with_matches, rows, kept))


def with_matches(tables: Arrays, kept: ndarray) -> Arrays:
    """Return a sentence's tables, with only these of its n-gram matches."""
    names = tables.keys() & _MATCH_AXES
    return tables | {name: tables[name].take(kept, _MATCH_AXES[name]) for name in names}


def _ids(names: Sequence[str]) -> dict[str, int]:
    return {name: index for index, name in enumerate(names)}
