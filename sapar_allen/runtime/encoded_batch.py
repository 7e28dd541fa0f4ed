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
    """A batch that a model has encoded, whose spans, words and phrases can now be scored.

    Spans are scored a sentence at a time, so that none is padding. In each method, `row` is a
    sentence's number in the batch.
    """

    def __init__(self, model: ExportedModel, batch: Sequence[Inputs]) -> None:
        self._model = model
        self._batch = batch
        self._tables = model.tables(batch)
        self._last_tiles: dict[int, tuple[tuple[int, ...], Arrays]] = {}  # by row

    def span_scores(self) -> SpanScores:
        """Return the batch's span scores, which are worked out only as they are asked for."""
        lengths = numpy.array([inputs.length for inputs in self._batch])

        def of(starts: ndarray, ends: ndarray) -> ndarray:
            scores = numpy.zeros((*starts.shape, len(self._model.chains)), numpy.float32)
            for row, is_real in enumerate((starts < ends) & (ends <= lengths[:, None])):
                (real,) = is_real.nonzero()
                if len(real):
                    own_starts, own_ends = starts[row].take(real), ends[row].take(real)
                    tables = self._tables_for(row, own_starts, own_ends)
                    outputs = self._model.score_spans(tables, own_starts, own_ends)
                    scores[row][real] = outputs["scores"]
            return scores

        scores = SpanScores(of, lengths, min(_SPANS_AT_ONCE, 1024 * len(self._batch)))
        return rooted(scores) if self._model.forces_root else scores

    def _tables_for(self, row: int, starts: ndarray, ends: ndarray) -> Arrays:
        """Return the tables with which to score some spans of one sentence.

        In a long sentence, most n-gram matches count for none of a tile's spans, and are left out.
        """
        inputs, tables = self._batch[row], self._tables[row]
        if inputs.length < TILE:
            return tables
        tile = (starts.min() // TILE, starts.max() // TILE, ends.max() // TILE)
        last_tile, kept = self._last_tiles.get(row, ((), tables))
        if tile != last_tile:
            # The spans start from `earliest` and before `latest`, and they end before `end`.
            earliest = TILE * tile[0]
            latest = TILE * (tile[1] + 1)
            end = TILE * (tile[2] + 1)
            found = inputs.match_columns()
            counts = (earliest <= found.starts) & (found.previous < latest) & (found.ends < end)
            counts[0] = True  # a table cannot be empty
            kept = with_matches(tables, counts.nonzero()[0])
            self._last_tiles[row] = tile, kept
        return kept

    def attention(self, row: int, phrases: Sequence[Bracket]) -> Attention:
        """Return how much each of these phrases attends to each of the sentence's n-grams."""
        tables, matches = self._tables[row], self._batch[row].matches
        places = [(self._model.ngrams[index], start, end) for index, start, end in matches]
        starts, ends = _bounds(phrases)
        weights = self._model.score_spans(tables, starts, ends)["weights"]
        return Attention(places, tables["categories"], weights)

    def tag_scores(self, row: int) -> TagScores | None:
        """Return the score of each POS tag for each word, or None if the model has no tagger."""
        if TAGS_HEAD not in self._model.heads:
            return None
        logits = self._tables[row][TAGS_HEAD][: self._batch[row].length]
        return TagScores(tuple(self._model.heads[TAGS_HEAD]), logits)

    def labels(self, key: str, row: int, phrases: Sequence[Bracket] = ()) -> list:
        """Return what the head `key` gives: a label for each word, or a list for each phrase."""
        model = self._model
        tables = self._tables[row]
        names = model.heads[key]
        if key in tables:  # a head for words
            best = tables[key][: self._batch[row].length].argmax(-1)
            return [names[index] for index in best.tolist()]
        if not phrases:
            return []
        starts, ends = _bounds(phrases)
        ids = numpy.array([model.phrase_ids.get(bare_label(phrase.label), 0) for phrase in phrases])
        found = model.graphs[key](tables | {"starts": starts, "ends": ends, "labels": ids})
        return [list(in_written_order(names, logits > 0)) for logits in found["logits"]]


def _bounds(phrases: Sequence[Bracket]) -> tuple[ndarray, ndarray]:
    """Return the starts and the ends of some phrases, as two contiguous arrays."""
    starts, ends = numpy.array([phrase[1:] for phrase in phrases]).T
    return starts.copy(), ends.copy()
