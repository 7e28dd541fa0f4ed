"""An exported chart parser: its graphs, its vocabulary, and its reading of a batch."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy
from numpy import ndarray

from sapar_allen.archive.format import kept_temperature, learned_probabilities
from sapar_allen.archive.run_files import encoder_file
from sapar_allen.archive.runtime import Runtime, graph_path
from sapar_allen.archive.vocabulary import FUNCTIONS, LABELS, PHRASES, TAGS, UNKNOWN, entries
from sapar_allen.chart.scores import SpanScores
from sapar_allen.chart.widths import width_classes
from sapar_allen.parsing.backend import Abilities
from sapar_allen.parsing.explanations import Attention
from sapar_allen.parsing.onnx.attention import Matches, attention_tables
from sapar_allen.parsing.onnx.encoder import Encoder, mask_of, padded
from sapar_allen.parsing.onnx.session import Session
from sapar_allen.parsing.request import Request
from sapar_allen.text.letter_case import EDGE, case_of
from sapar_allen.text.ngrams import NAMESPACE
from sapar_allen.text.pieces import Framed, WordPieces
from sapar_allen.trees.escapes import plain_text
from sapar_allen.trees.functions import Functions, bare_label, in_written_order
from sapar_allen.trees.tree import Bracket

_SPANS_AT_ONCE = 2**13  # of a batch. A sentence's share should stay in a CPU's cache
_EDGE_TAGS = ("@start@", "@end@")  # AllenNLP's


class Inputs(NamedTuple):
    """One sentence, as numbers."""

    length: int
    framed: Framed
    matches: Matches | None
    ids: dict[str, list[int]]  # for the embeddings of POS tags and letter case, edges included


class ExportedModel:
    def __init__(self, folder: Path, cuda_device: int = -1) -> None:
        runtime = Runtime.load(folder)
        tokenizer = encoder_file(str(folder), runtime.tokenizer, "pieces.json")
        self._pieces = WordPieces(tokenizer.read_text("utf-8"))
        graph = encoder_file(str(folder), runtime.encoder, f"{runtime.precision}.onnx")
        self.encoder = Encoder(Session(graph, cuda_device), self._pieces, runtime.window)
        self._tables = Session(graph_path(folder, "tables"), cuda_device)
        self.spans = Session(graph_path(folder, "spans"))
        functions = graph_path(folder, "functions")
        self.functions = Session(functions) if functions.exists() else None

        self.by_length = runtime.by_length
        self.temperature = kept_temperature(str(folder))
        takes, gives = self._tables.inputs, self._tables.outputs
        self.tags = entries(folder, TAGS, needed="tags" in gives)
        self.function_tags = entries(folder, FUNCTIONS, needed=self.functions is not None)
        self.ngrams = entries(folder, NAMESPACE, needed="ngrams" in takes)
        self._longest_ngram = 1 + max(ngram.count(" ") for ngram in self.ngrams)
        self._lexicon = _ids(self.ngrams)
        self._input_tags = _ids(entries(folder, "pos", needed="pos" in takes))
        self.phrase_ids = _ids(entries(folder, PHRASES, needed=self.functions is not None))
        chains = entries(folder, LABELS, needed=True)
        self.chains = [(), *(tuple(chain.split(" ")) for chain in chains)]
        self.abilities = Abilities(
            needs_tags="pos" in takes,
            gives_tags="tags" in gives,
            gives_functions=self.functions is not None,
            gives_probabilities=bool(self.temperature) or learned_probabilities(folder),
            splits_hyphens="HYPH" in self.tags,
            chains=self.chains,
            explanation="ngrams" if "ngrams" in takes else None,
        )

    def close(self) -> None:
        """Let go of the files of weights, which are mapped into memory."""
        for session in filter(
            None, [self.encoder.session, self._tables, self.spans, self.functions]
        ):
            session.close()

    def inputs(self, request: Request) -> Inputs:
        words, ids, matches = request.words, {}, None
        texts = list(map(plain_text, words))
        if self.abilities.needs_tags:
            tags = [_EDGE_TAGS[0], *(request.tags or ()), _EDGE_TAGS[1]]
            ids["pos"] = [self._input_tags.get(tag, self._input_tags[UNKNOWN]) for tag in tags]
        if "case" in self._tables.inputs:
            ids["case"] = [EDGE, *map(case_of, texts), EDGE]
        if self.abilities.explanation:
            matches = Matches.find(words, self._lexicon, self._longest_ngram)
        return Inputs(len(words), self._pieces.framed(texts), matches, ids)

    def read(self, batch: Sequence[Inputs]) -> "Reading":
        pieces, firsts, lasts = zip(*(x.framed for x in batch), strict=True)
        states, rows = self.encoder(pieces), numpy.arange(len(batch))[:, None]
        arrays = {name: padded([x.ids[name] for x in batch]) for name in batch[0].ids}
        arrays["last_pieces"] = states[rows, padded(lasts)]
        arrays["first_pieces"] = states[rows, padded(firsts)]
        arrays["mask"] = mask_of(lasts).astype(numpy.int32)
        arrays["ngrams"] = padded([x.matches.ids if x.matches else () for x in batch])
        return Reading(self, batch, self._tables(arrays))


class Reading:
    """The tables of a batch. Spans are scored a sentence at a time, so that none is padding."""

    def __init__(
        self, model: ExportedModel, batch: Sequence[Inputs], tables: dict[str, ndarray]
    ) -> None:
        self._model, self._batch = model, batch
        self._lengths = numpy.array([x.length for x in batch])
        self._classes = width_classes(self._lengths.max() + 1)
        self._tables = [{name: x[row] for name, x in tables.items()} for row in range(len(batch))]
        for inputs, own in zip(batch, self._tables, strict=True):
            if inputs.matches:
                count = len(inputs.matches.ids)
                logits = own["logits"][: inputs.length + 1, :count]
                own |= attention_tables(inputs.matches, logits, model.by_length)
                own["values"] = own["values"][:count]

    def tags(self, row: int) -> list[str] | None:
        if not self._model.abilities.gives_tags:
            return None
        ids = self._tables[row]["tags"][1 : self._batch[row].length + 1]
        return [self._model.tags[index] for index in ids.tolist()]

    def span_scores(self) -> SpanScores:
        def of(starts: ndarray, ends: ndarray) -> ndarray:
            scores = numpy.zeros((*starts.shape, len(self._model.chains)), numpy.float32)
            for row, real in enumerate((starts < ends) & (ends <= self._lengths[:, None])):
                if real.any():
                    scores[row, real] = self._run(row, starts[row, real], ends[row, real])["scores"]
            return scores

        return SpanScores(of, self._lengths, min(_SPANS_AT_ONCE, 1024 * len(self._batch)))

    def attention(self, row: int, phrases: Sequence[Bracket]) -> Attention:
        matches, tables = self._batch[row].matches, self._tables[row]
        assert matches is not None
        starts, ends = _bounds(phrases)
        inside = (tables["start_terms"][starts] > 0) & (tables["end_terms"][ends] > 0)
        ngrams = [self._model.ngrams[index] for index in matches.ids]
        places = list(zip(ngrams, matches.starts, matches.ends, strict=True))
        weights = self._run(row, starts, ends)["weights"]
        return Attention(places, tables["categories"], inside, weights)

    def functions(self, row: int, phrases: Sequence[Bracket]) -> list[Functions]:
        model, (starts, ends) = self._model, _bounds(phrases)
        assert model.functions is not None
        labels = numpy.array([model.phrase_ids.get(bare_label(x.label), 0) for x in phrases])
        arrays = self._tables[row] | {"starts": starts, "ends": ends, "labels": labels}
        return [
            in_written_order(model.function_tags, x > 0) for x in model.functions(arrays)["logits"]
        ]

    def _run(self, row: int, starts: ndarray, ends: ndarray) -> dict[str, ndarray]:
        spans = {"starts": starts, "ends": ends, "width_classes": self._classes[ends - starts]}
        return self._model.spans(self._tables[row] | spans)


def _bounds(phrases: Sequence[Bracket]) -> tuple[ndarray, ndarray]:
    return numpy.array([x.start for x in phrases]), numpy.array([x.end for x in phrases])


def _ids(names: Sequence[str]) -> dict[str, int]:
    return {name: index for index, name in enumerate(names)}
