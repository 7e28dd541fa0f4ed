"""What each matrix of a BERT encoder multiplies, on a small sample. Rounding is fitted to that."""

import random
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, cycle, islice
from typing import NamedTuple

import numpy
from numpy import ndarray

from sapar_allen.features.pieces import WordPieces
from sapar_allen.runtime.graph_builder import Weights

# The largest values are at a sentence's edges and its punctuation, whatever its language.
_SENTENCES = (
    "Yes",
    '" Stop ! " she cried - and so we did .',
    "Why did n't you tell me that it was so late ?",
    'In 1998 , Mr. Okafor said : " The two firms ( both in Leeds ) will pay $ 4.5 million . "',
    "If a tenant who has been given notice fails to leave , the court may order them to ; or not !",
    "他 说 ： “ 我们 在 2019 年 去 了 北京 、 上海 ， 你 呢 ？ ” 。",
)
_RANDOM_LENGTHS = (8, 50)  # in pieces. These stand for all other words and scripts
_LONG = 400  # words. Some features grow with a word's position


class LayerSample(NamedTuple):
    """The input of each of one layer's matrices, with a row for each piece of the sample."""

    states: ndarray  # the input of the queries, keys and values
    mixed: ndarray  # what attention gives
    attended: ndarray  # the input of the feed-forward block
    wide: ndarray  # its middle


def sample_sentences(tokenizer: WordPieces, vocabulary_size: int, window: int) -> list[list[int]]:
    """Return the sample as ids of pieces: some written sentences, and some of random pieces.

    It is the same at every call. Each sentence is cut to `window` pieces.
    """
    chance = random.Random(0)
    written = [sentence.split() for sentence in _SENTENCES]
    written.append(list(islice(cycle(chain(*written[1:-1])), _LONG)))
    sentences = [tokenizer.framed(words).pieces for words in written]
    for length in _RANDOM_LENGTHS:
        drawn = [int(chance.random() * vocabulary_size) for _ in range(length)]
        sentences.append(tokenizer.prefix + drawn + tokenizer.suffix)
    return [pieces[:window] for pieces in sentences]


def layer_samples(
    embedded: Sequence[ndarray], embeddings: Weights, layers: Sequence[Weights], head_width: int
) -> Iterator[LayerSample]:
    """Run the encoder on the sample, and yield what each layer's matrices are given.

    It runs in double precision, so that every machine comes to the same scales.

    Args:
        embedded: Each sentence's summed embeddings, of shape (pieces, width).
        embeddings: The weights of the embeddings, of which only the norm is used.
        head_width: How many features each attention head has.
    """
    cuts = list(accumulate(map(len, embedded)))[:-1]
    states = _norm(numpy.concatenate(embedded, dtype=numpy.float64), embeddings, "LayerNorm")
    for weights in layers:
        names = [f"attention.self.{role}" for role in ("query", "key", "value")]
        roles = [_dense(states, weights, name) for name in names]
        sentences = numpy.split(numpy.stack(roles), cuts, axis=1)
        mixed = numpy.concatenate([_attention(sentence, head_width) for sentence in sentences])
        summed = states + _dense(mixed, weights, "attention.output.dense")
        attended = _norm(summed, weights, "attention.output.LayerNorm")
        wide = _gelu(_dense(attended, weights, "intermediate.dense"))
        yield LayerSample(states, mixed, attended, wide)
        summed = attended + _dense(wide, weights, "output.dense")
        states = _norm(summed, weights, "output.LayerNorm")


def _attention(roles: ndarray, head_width: int) -> ndarray:
    """Return one sentence's self-attention, from its stacked queries, keys and values."""
    length = roles.shape[1]
    # Shape, each: (heads, length, width of a head)
    queries, keys, values = roles.reshape(3, length, -1, head_width).swapaxes(1, 2)
    logits = queries @ keys.swapaxes(1, 2) / numpy.sqrt(keys.shape[-1])
    shares = numpy.exp(logits - logits.max(axis=-1, keepdims=True))
    shares /= shares.sum(axis=-1, keepdims=True)
    return (shares @ values).swapaxes(0, 1).reshape(length, -1)


def _dense(rows: ndarray, weights: Weights, name: str) -> ndarray:
    """Apply the linear layer `name` to some rows."""
    return rows @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]


def _norm(rows: ndarray, weights: Weights, name: str) -> ndarray:
    centred = rows - rows.mean(axis=1, keepdims=True)
    normed = centred / numpy.sqrt(centred.var(axis=1, keepdims=True) + 1e-12)
    return normed * weights[f"{name}.weight"] + weights[f"{name}.bias"]


def _gelu(rows: ndarray) -> ndarray:
    """Return GELU, in its approximation by tanh."""
    return rows / 2 * (1 + numpy.tanh(0.79788456 * rows * (1 + 0.044715 * rows * rows)))
