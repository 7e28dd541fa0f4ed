"""Parse in order to look at the results: as drawings, or as tables of what a model attends to."""

from collections.abc import Iterable, Iterator
from itertools import tee

from sapar_allen.analysis.ngram_weights import NgramWeights
from sapar_allen.errors import InputError
from sapar_allen.failures import Failures
from sapar_allen.inputs.items import Input, Item
from sapar_allen.inputs.options import Options
from sapar_allen.inputs.trees import TreeItem
from sapar_allen.parsing.documents import wishing
from sapar_allen.parsing.engine import Engine
from sapar_allen.text.sentence import Sentence


def parses_to_draw(
    engine: Engine,
    numbered: Iterable[tuple[int, Item]],
    *,
    function_tags: bool = False,
    traces: bool = False,
) -> Iterator[tuple[int, TreeItem]]:
    """Parse numbered sentences, with all that the model can say of each phrase."""
    abilities = engine.backend.abilities
    wishes: Options = {
        "confidence": abilities.gives_probabilities,
        "explain": abilities.explanation == "ngrams",
        "function_tags": function_tags,
        "traces": traces,
    }
    for_numbers, for_parsing = tee(numbered)
    results = engine.results(wishing((item for _, item in for_parsing), wishes), {})
    for (number, _), result in zip(for_numbers, results, strict=True):
        if not result.is_blank:
            yield number, result.sentence_tree()


def ngram_weights(
    engine: Engine, items: Iterable[Item], model: str, failures: Failures
) -> NgramWeights:
    """Parse some sentences, and gather the weights that their phrases give to n-grams.

    `model` is what a message calls the model. A sentence with no parse is added to `failures`.
    """
    if engine.backend.abilities.explanation != "ngrams":
        raise InputError(f"{model} has no span attention")
    weights = NgramWeights()
    for result in engine.results(wishing(items, {"explain": True}), {}):
        if result.error is None:
            weights.add(result.constituents)
        elif not result.is_blank:
            failures.add(result.error)
    return weights


def decoder_attention(
    engine: Engine, sentence: str, model: str
) -> tuple[list[str], list[str], list[list[float]]]:
    """Return the words, the symbols that a sequence parser writes, and each symbol's weights."""
    if engine.backend.abilities.explanation != "attention":
        raise InputError(f"{model} is no sequence parser with attention")
    (result,) = engine.results([Input(Sentence(text=sentence))], {"explain": True})
    attention = result.record["attention"]
    return ["(start)", *result.tokens, "(end)"], attention["symbols"], attention["weights"]
