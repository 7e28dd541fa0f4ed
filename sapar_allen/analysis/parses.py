"""Parse in order to look at the results: as drawings, or as tables of what a model attends to."""

from collections.abc import Iterable, Iterator
from itertools import tee

from sapar_allen.analysis.ngram_weights import NgramWeights
from sapar_allen.drawing.documents import caption
from sapar_allen.drawing.drawing import Drawing
from sapar_allen.errors import InputError
from sapar_allen.failures import Failures
from sapar_allen.parsing.engine import Engine
from sapar_allen.parsing.checking import Record
from sapar_allen.parsing.result import Result


def drawn_parses(
    engine: Engine,
    records: Iterable[tuple[int, Record]],
    failures: Failures,
    *,
    function_tags: bool = False,
) -> Iterator[Drawing]:
    """Draw numbered records, with all that the model can say of each phrase."""
    abilities = engine.backend.abilities
    numbered, copy = tee(records)
    results = _results(
        engine,
        (record for _, record in copy),
        failures,
        confidence=abilities.gives_probabilities,
        explain=abilities.explanation == "ngrams",
        function_tags=function_tags,
    )
    for (number, _), result in zip(numbered, results, strict=True):
        if result.error is None:
            yield result.drawing()._replace(caption=caption(result.where), number=number)


def ngram_weights(
    engine: Engine, records: Iterable[Record], model: str, failures: Failures
) -> NgramWeights:
    if engine.backend.abilities.explanation != "ngrams":
        raise InputError(f"{model} has no span attention")
    weights = NgramWeights()
    for result in _results(engine, records, failures, explain=True):
        if result.error is None:
            weights.add(result.constituents)
    return weights


def decoder_attention(
    engine: Engine, sentence: str, model: str
) -> tuple[list[str], list[str], list[list[float]]]:
    """Return the words, the symbols that a sequence parser writes, and each symbol's weights."""
    if engine.backend.abilities.explanation != "attention":
        raise InputError(f"{model} is no sequence parser with attention")
    request = engine.request(Record({"sentence": sentence}), {"explain": True})
    (result,) = engine.parse([request])
    attention = result.record["attention"]
    return ["(start)", *result.tokens, "(end)"], attention["symbols"], attention["weights"]


def _results(
    engine: Engine, records: Iterable[Record], failures: Failures, **wishes: bool
) -> Iterator[Result]:
    """The wishes win over a record's own keys."""
    wished = (record._replace(keys=record.keys | wishes) for record in records)
    for result in engine.stream(engine.request(record, {}) for record in wished):
        if result.error and not result.is_blank:
            failures.add(result.error)
        yield result
