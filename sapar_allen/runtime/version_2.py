"""The migration for exported archives of format version 2, which still run without torch.

Their graphs leave a part of span attention to the caller, and have other inputs.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy
from numpy import ndarray

from sapar_allen.archive.runtime import FUNCTIONS_HEAD, TABLES, TAGS_HEAD, Runtime, graph_path
from sapar_allen.archive.vocabulary import FUNCTIONS, TAGS, entries
from sapar_allen.chart.widths import WIDEST, width_classes
from sapar_allen.runtime.exported_model import Arrays, ExportedModel, Inputs

_LARGEST_LOGIT = 300.0  # double precision holds the product of two such exponentials
_WIDTH_CLASSES = width_classes(WIDEST + 1)


class Version2Model(ExportedModel):
    """An exported model of format version 2, made to answer as a current one does."""

    def __init__(self, folder: Path, runtime: Runtime, cuda_device: int = -1) -> None:
        heads = {}
        if graph_path(folder, FUNCTIONS_HEAD).exists():
            heads[FUNCTIONS_HEAD] = entries(folder, FUNCTIONS, needed=True)
        super().__init__(folder, runtime._replace(heads=heads), cuda_device)
        if TAGS_HEAD in self.graphs[TABLES].outputs:
            self.heads[TAGS_HEAD] = entries(folder, TAGS, needed=True)
            self.abilities = replace(self.abilities, gives_tags=True)

    def score_spans(self, tables: Arrays, starts: ndarray, ends: ndarray) -> Arrays:
        """Score some spans, with the classes of their widths as a further input."""
        classes = _WIDTH_CLASSES[(ends - starts).clip(max=WIDEST)]
        return super().score_spans(tables | {"width_classes": classes}, starts, ends)

    def _word_vectors(self, firsts: ndarray, lasts: ndarray) -> Arrays:
        """Give the two states as two inputs, as these graphs take them."""
        return {"first_pieces": firsts, "last_pieces": lasts}

    def _tables(self, arrays: Arrays, batch: Sequence[Inputs]) -> list[Arrays]:
        """Run the old graph of tables, and bring its outputs to the current form."""
        tables = super()._tables(arrays | {"ngrams": arrays["ngrams"][..., 0].copy()}, batch)
        for inputs, own in zip(batch, tables, strict=True):
            if TAGS_HEAD in own:  # it has the ids, from the sentence's edge on
                own[TAGS_HEAD] = numpy.eye(len(self.heads[TAGS_HEAD]))[own[TAGS_HEAD][1:]]
            if "logits" in own:
                own |= self._softmax_tables(inputs, own["logits"][:, : len(inputs.matches)])
        return tables

    def _softmax_tables(self, inputs: Inputs, logits: ndarray) -> Arrays:
        """Return the tables for span attention's softmax, from one sentence's logits.

        In later formats, `modules/spans/softmax.py` gives them from within the graph.
        """
        ids, starts, ends, previous = inputs.match_columns()
        posts = numpy.arange(len(logits))[:, None]
        centred = logits - logits[starts, numpy.arange(len(starts))]
        terms = numpy.exp(centred.clip(-_LARGEST_LOGIT, _LARGEST_LOGIT), dtype=numpy.float64)
        categories = (ends - starts - 1).clip(min=0) * self.runtime.by_length
        return {
            "start_terms": ((previous < posts) & (posts <= starts)) / terms,
            "end_terms": ((ends <= posts) & (ids > 0)) * terms,
            "categories": numpy.eye(categories.max() + 1)[categories],
        }
