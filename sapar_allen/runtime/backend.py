"""The engine's back end for exported models."""

from collections.abc import Sequence

from sapar_allen.archive.runtime import TAKEN_NAMES
from sapar_allen.chart.scores import averaged
from sapar_allen.decoding.annotations import annotate
from sapar_allen.decoding.backend import Prepared, WordEnds, joint_abilities
from sapar_allen.decoding.decoder import decode_requests
from sapar_allen.decoding.parse import Parse
from sapar_allen.decoding.request import Request
from sapar_allen.runtime.encoded_batch import EncodedBatch
from sapar_allen.runtime.exported_model import ExportedModel, Inputs
from sapar_allen.runtime.session import thread_count

_CPU_PIECES = 256  # a batch of this size stays in a core's cache
_GPU_PIECES = 8192


class OnnxBackend:
    """A `Backend` that parses on ONNX Runtime, with one exported model or an ensemble.

    An ensemble's tags, grammar and explanations are its first model's.
    """

    def __init__(self, models: Sequence[ExportedModel], *, on_gpu: bool = False) -> None:
        self.models = models
        self.abilities = joint_abilities([model.abilities for model in models])
        self.batch_pieces = _GPU_PIECES if on_gpu else _CPU_PIECES
        self.threads = thread_count()

    @property
    def seconds_in_graphs(self) -> float:
        """The CPU time that its graphs have run for, outside Python's lock."""
        graphs = (graph for model in self.models for graph in model.all_graphs())
        return sum(graph.seconds for graph in graphs)

    def use_threads(self, count: int) -> None:
        """Take so many batches at a time, since each runs on one thread."""
        self.threads = count

    def prepare(self, request: Request, encoded: Inputs | None = None) -> Prepared:
        """Turn a request into each model's inputs.

        Args:
            encoded: What `word_ends` gave. Its states are used again if the pieces are still the
                same.
        """
        inputs = [model.inputs(request) for model in self.models]
        if encoded and encoded.framed.pieces == inputs[0].framed.pieces:
            inputs[0] = inputs[0]._replace(states=encoded.states)
        return Prepared(request, len(inputs[0].framed.pieces), inputs)

    def word_ends(self, batch: Sequence[Prepared]) -> list[WordEnds]:
        """Say where the first model finds that each sentence's words end."""
        return self.models[0].word_ends([item.inputs[0] for item in batch])

    def parse(self, batch: Sequence[Prepared]) -> list[Parse]:
        """Return a parse for each request, decoded from the mean of the models' span scores."""
        by_model = zip(*(item.inputs for item in batch), strict=True)
        first, *others = map(EncodedBatch, self.models, by_model)
        requests = [item.request for item in batch]
        tags = list(map(first.tag_scores, range(len(batch))))
        scores = averaged([reading.span_scores() for reading in (first, *others)])
        temperatures = [model.temperature for model in self.models]
        chains, grammar = self.models[0].chains, self.models[0].grammar
        parses = decode_requests(requests, scores, chains, temperatures, tags, grammar)
        own_heads = [key for key in self.models[0].heads if key not in TAKEN_NAMES]
        annotate(parses, requests, first.attention, first.labels, own_heads)
        return parses
