"""An exported model's reading of a batch: span scores, attention, tags and labels, on demand."""

from collections.abc import Sequence

import numpy
from numpy import ndarray

from sapar_allen.archive.runtime import TAGS_HEAD
from sapar_allen.chart.masks import rooted
from sapar_allen.chart.scores import TILE, SpanScores
from sapar_allen.decoding.explanations import Attention
from sapar_allen.decoding.tags import TagScores
from sapar_allen.runtime.exported_model import Arrays, ExportedModel, Inputs, with_matches
from sapar_allen.trees.functions import bare_label, in_written_order
from sapar_allen.trees.tree import Bracket

_SPANS_AT_ONCE = 2**13  # of a batch. A sentence's share should stay in a CPU's cache


class EncodedBatch:
    """The tables of a batch. Spans are scored a sentence at a time, so that none is padding."""

    def __init__(self, model: ExportedModel, batch: Sequence[Inputs]) -> None:
        self._model, self._batch, self._tables = model, batch, model.tables(batch)
        self._last_tiles: dict[int, tuple[tuple[int, ...], Arrays]] = {}  # by row

    def span_scores(self) -> SpanScores:
        lengths = numpy.array([inputs.length for inputs in self._batch])

        def of(starts: ndarray, ends: ndarray) -> ndarray:
            scores = numpy.zeros((*starts.shape, len(self._model.chains)), numpy.float32)
            for row, is_real in enumerate((starts < ends) & (ends <= lengths[:, None])):
                (real,) = is_real.nonzero()
                if len(real):
                    spans = starts[row].take(real), ends[row].take(real)
                    tables = self._tables_for(row, *spans)
                    scores[row][real] = self._model.score_spans(tables, *spans)["scores"]
            return scores

        scores = SpanScores(of, lengths, min(_SPANS_AT_ONCE, 1024 * len(self._batch)))
        return rooted(scores) if self._model.forces_root else scores

    def _tables_for(self, row: int, starts: ndarray, ends: ndarray) -> Arrays:
        """In a long sentence, most matches count for none of a tile's spans. Leave those out."""
        inputs, tables = self._batch[row], self._tables[row]
        if inputs.length < TILE:
            return tables
        tile = (starts.min() // TILE, starts.max() // TILE, ends.max() // TILE)
        last_tile, kept = self._last_tiles.get(row, ((), tables))
        if tile != last_tile:
            earliest, latest, end = TILE * tile[0], TILE * (tile[1] + 1), TILE * (tile[2] + 1)
            found = inputs.match_columns()
            counts = (earliest <= found.starts) & (found.previous < latest) & (found.ends < end)
            counts[0] = True  # a table cannot be empty
            kept = with_matches(tables, counts.nonzero()[0])
            self._last_tiles[row] = tile, kept
        return kept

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
