"""An exported chart parser: its graphs, its vocabulary, and its reading of a batch."""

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
from sapar_allen.chart.masks import rooted
from sapar_allen.chart.scores import SpanScores
from sapar_allen.parsing.backend import Abilities, WordEnds
from sapar_allen.parsing.explanations import Attention
from sapar_allen.parsing.request import Request
from sapar_allen.parsing.tagging import TagScores
from sapar_allen.runtime.encoder import Encoder, mask_of, padded
from sapar_allen.runtime.session import Session
from sapar_allen.text.letter_case import EDGE, case_of
from sapar_allen.text.ngrams import NAMESPACE, find_ngrams, lexicon_form
from sapar_allen.text.pieces import Framed
from sapar_allen.text.sentence_pieces import load_pieces
from sapar_allen.text.spelling import SPELLINGS
from sapar_allen.trees.functions import bare_label, in_written_order
from sapar_allen.trees.tree import Bracket

Arrays = dict[str, ndarray]

_SPANS_AT_ONCE = 2**13  # of a batch. A sentence's share should stay in a CPU's cache
_EDGE_TAGS = ("@start@", "@end@")  # AllenNLP's
_NO_MATCH = (0, 0, 0)  # a row of padding, since a table cannot be empty
_MATCH_AXES = {"start_terms": 1, "end_terms": 1, "categories": 0, "values": 0}


class Inputs(NamedTuple):
    """One sentence, as numbers."""

    length: int
    framed: Framed
    matches: list[tuple[int, int, int]]  # each n-gram's id, start and end, in that order
    ids: dict[str, list[int]]  # for the embeddings of POS tags and letter case, edges included
    states: ndarray | None = None  # of its pieces, if they were encoded to find its words


class ExportedModel:
    """The graphs are joined by the names of their inputs and outputs."""

    def __init__(self, folder: Path, runtime: Runtime, cuda_device: int = -1) -> None:
        self.runtime, self.heads = runtime, runtime.heads or {}
        tokenizer = encoder_file(str(folder), runtime.tokenizer, "pieces.json")
        self._pieces, config = load_pieces(tokenizer.read_text("utf-8")), read_config(folder)
        self._spell = SPELLINGS[reader_of(config).get("spelling", "plain")]
        self.forces_root = config["model"].get("force_root", False)
        graph = encoder_file(str(folder), runtime.encoder, f"{runtime.precision}.onnx")
        self.encoder = Encoder(Session(graph, cuda_device), self._pieces, runtime.window)
        tables = Session(graph_path(folder, TABLES), cuda_device)
        # A head for words is one of the tables, and a head for phrases has a graph of its own.
        others = [SPANS, *(key for key in self.heads if key not in tables.outputs)]
        others += [SPLITTER] if splits_words(config) else []
        self.graphs = {TABLES: tables} | {key: Session(graph_path(folder, key)) for key in others}

        self.temperature = kept_temperature(str(folder))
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
            chains=self.chains,
            explanation="ngrams" if "ngrams" in tables.inputs else None,
        )

    def close(self) -> None:
        """Let go of the files of weights, which are mapped into memory."""
        for session in (self.encoder.session, *self.graphs.values()):
            session.close()

    def inputs(self, request: Request) -> Inputs:
        words, ids, matches = request.words, {}, []
        texts = list(map(self._spell, words))
        if self.abilities.needs_tags:
            tags = [_EDGE_TAGS[0], *(request.tags or ()), _EDGE_TAGS[1]]
            ids["pos"] = [self._input_tags.get(tag, self._input_tags[UNKNOWN]) for tag in tags]
        if "case" in self.graphs[TABLES].inputs:
            ids["case"] = [EDGE, *map(case_of, texts), EDGE]
        if self.abilities.explanation:
            forms = list(map(lexicon_form, texts))
            matches = sorted(find_ngrams(forms, self._lexicon, self._longest_ngram))
        return Inputs(len(words), self._pieces.framed(texts), matches or [_NO_MATCH], ids)

    def word_ends(self, batch: Sequence[Inputs]) -> list[WordEnds]:
        states = self._states(batch)
        scores = self.graphs[SPLITTER]({"states": states})["scores"]
        return [
            WordEnds((row[inputs.framed.lasts[1:-2]] > 0).tolist(), inputs._replace(states=own))
            for inputs, row, own in zip(batch, scores, states, strict=True)
        ]

    def _states(self, batch: Sequence[Inputs]) -> ndarray:
        known = [inputs.states for inputs in batch if inputs.states is not None]
        if len(known) == len(batch):
            return numpy.stack(known)
        return self.encoder([inputs.framed.pieces for inputs in batch])

    def read(self, batch: Sequence[Inputs]) -> "Reading":
        _, firsts, lasts = zip(*(inputs.framed for inputs in batch), strict=True)
        states, rows = self._states(batch), numpy.arange(len(batch))[:, None]
        arrays = {name: padded([inputs.ids[name] for inputs in batch]) for name in batch[0].ids}
        arrays |= {"mask": mask_of(lasts), "ngrams": padded([inputs.matches for inputs in batch])}
        arrays |= self._word_vectors(states[rows, padded(firsts)], states[rows, padded(lasts)])
        return Reading(self, batch, self._tables(arrays, batch))

    def score_spans(self, tables: Arrays, starts: ndarray, ends: ndarray) -> Arrays:
        return self.graphs[SPANS](tables | {"starts": starts, "ends": ends})

    def _word_vectors(self, firsts: ndarray, lasts: ndarray) -> Arrays:
        if not self.runtime.both_ends:
            return {"vectors": lasts}
        return {"vectors": numpy.stack([lasts, firsts], axis=-1).reshape(*lasts.shape[:2], -1)}

    def _tables(self, arrays: Arrays, batch: Sequence[Inputs]) -> list[Arrays]:
        """Return each sentence's own, less the padding of its matches, which costs time."""
        tables, own = self.graphs[TABLES](arrays), []
        for row, inputs in enumerate(batch):
            own.append({name: table[row] for name, table in tables.items()})
            for name in own[-1].keys() & _MATCH_AXES:
                own[-1][name] = own[-1][name].take(range(len(inputs.matches)), _MATCH_AXES[name])
        return own


class Reading:
    """The tables of a batch. Spans are scored a sentence at a time, so that none is padding."""

    def __init__(self, model: ExportedModel, batch: Sequence[Inputs], tables: list[Arrays]) -> None:
        self._model, self._batch, self._tables = model, batch, tables

    def span_scores(self) -> SpanScores:
        lengths = numpy.array([inputs.length for inputs in self._batch])

        def of(starts: ndarray, ends: ndarray) -> ndarray:
            scores = numpy.zeros((*starts.shape, len(self._model.chains)), numpy.float32)
            for row, real in enumerate((starts < ends) & (ends <= lengths[:, None])):
                if real.any():
                    spans = starts[row, real], ends[row, real]
                    scores[row, real] = self._model.score_spans(self._tables[row], *spans)["scores"]
            return scores

        scores = SpanScores(of, lengths, min(_SPANS_AT_ONCE, 1024 * len(self._batch)))
        return rooted(scores) if self._model.forces_root else scores

    def attention(self, row: int, phrases: Sequence[Bracket]) -> Attention:
        tables, matches = self._tables[row], self._batch[row].matches
        places = [(self._model.ngrams[index], start, end) for index, start, end in matches]
        weights = self._model.score_spans(tables, *_bounds(phrases))["weights"]
        return Attention(places, tables["categories"], weights)

    def tag_scores(self, row: int) -> TagScores | None:
        if TAGS_HEAD not in self._model.heads:
            return None
        logits = self._tables[row][TAGS_HEAD][: self._batch[row].length]
        return TagScores(tuple(self._model.heads[TAGS_HEAD]), logits)

    def labels(self, key: str, row: int, phrases: Sequence[Bracket] = ()) -> list:
        """Return what a head gives each word, or each of these phrases."""
        model, tables, names = self._model, self._tables[row], self._model.heads[key]
        if key in tables:
            best = tables[key][: self._batch[row].length].argmax(-1)
            return [names[index] for index in best.tolist()]
        if not phrases:
            return []
        starts, ends = _bounds(phrases)
        ids = numpy.array([model.phrase_ids.get(bare_label(phrase.label), 0) for phrase in phrases])
        found = model.graphs[key](tables | {"starts": starts, "ends": ends, "labels": ids})
        return [list(in_written_order(names, logits > 0)) for logits in found["logits"]]


def _bounds(phrases: Sequence[Bracket]) -> tuple[ndarray, ndarray]:
    starts, ends = numpy.array([phrase[1:] for phrase in phrases]).T
    return starts.copy(), ends.copy()


def _ids(names: Sequence[str]) -> dict[str, int]:
    return {name: index for index, name in enumerate(names)}
