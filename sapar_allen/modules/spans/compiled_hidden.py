"""The scorer's hidden layer for inference on a CPU, in one pass that numba compiles.

Torch takes a pass over memory for each term, and multiplies by the zero weights of the n-grams
outside a span. Here a span's vector stays in the cache from its first term to the ReLU.
"""

import math

import numpy
import torch
from numpy import ndarray
from torch import Tensor, nn
from torch.nn import functional

from sapar_allen.modules.spans.boundary_difference import Projection, SpanTables
from sapar_allen.modules.spans.jit import compiled
from sapar_allen.modules.spans.ngram_matches import NO_NGRAM

_LANES = 64  # floats that a compiled loop takes at a time. It takes a remainder far more slowly

Arrays = tuple[ndarray, ...]


def arrays(*tensors: Tensor) -> Arrays:
    return tuple(tensor.detach().contiguous().numpy() for tensor in tensors)


def compiled_hidden(
    tables: SpanTables, product: tuple[Tensor, ...], norm: nn.LayerNorm, mask: Tensor
) -> Projection:
    """Return a function for ReLU(norm(the sum of all terms)). It takes no gradients.

    A span that ends past its sentence's `mask` gives zeros.
    """
    batch, fences, width = tables.boundaries.shape
    spare = -width % _LANES

    def padded(*rows: Tensor) -> Arrays:
        return arrays(*(functional.pad(x, (0, spare)) for x in rows))

    empty = torch.empty(batch, 0, 0, dtype=torch.float32)
    attention = arrays(empty, empty, empty.long())
    if tables.attention:
        logits, values, matches, categories = tables.attention
        lasts = matches.ends.masked_fill(matches.ids == NO_NGRAM, fences)  # inside no span
        rows = torch.stack([matches.previous, matches.starts, lasts, categories], dim=-1)
        attention = (*arrays(logits), *padded(values), *arrays(rows))
    factors = arrays(empty, empty, empty[0])
    if product:
        factors = padded(*product[0].chunk(2, dim=-1), product[1])
    terms = (padded(tables.boundaries, tables.bias), factors, attention)
    scales, lengths = padded(norm.weight, norm.bias), mask.sum(1)

    def hidden(starts: Tensor, ends: Tensor) -> Tensor:
        spans = torch.stack([starts, ends], dim=-1).expand(batch, -1, -1)
        if spans.numel() and not 0 <= spans.min() <= spans.max() < fences:
            raise IndexError("a span lies outside the batch")  # compiled code would read on
        result = empty.new_empty(batch, spans.size(1), width + spare)
        _fill(*arrays(result, spans, lengths), *terms, *scales, width, norm.eps)
        return result[..., :width]

    return hidden


@compiled
def _fill(
    result: ndarray,
    spans: ndarray,
    lengths: ndarray,
    difference: Arrays,
    product: Arrays,
    attention: Arrays,
    gain: ndarray,
    shift: ndarray,
    used: int,
    epsilon: float,
) -> None:
    """The first `used` features of a row are real, and the rest are zeros."""
    boundaries, bias = difference
    at_start, at_end, by_width = product
    logits, values, matches = attention
    batch, count, width = result.shape
    kinds = 1 + matches[:, :, 3].max() if matches.size else 0
    room = matches.shape[1] + 3  # to fill up the last group of four
    inside, weights = numpy.empty(room, numpy.int64), numpy.empty(room, numpy.float32)
    peaks, totals = numpy.empty(kinds, numpy.float32), numpy.empty(kinds, numpy.float32)
    vector = numpy.empty(width, numpy.float32)
    for row in range(batch):
        for span in range(count):
            i, j = spans[row, span, 0], spans[row, span, 1]
            if j > lengths[row]:
                result[row, span] = 0
                continue
            for k in range(width):
                vector[k] = boundaries[row, j, k] - boundaries[row, i, k] + bias[k]
            if by_width.size:
                words = max(0, j - i)
                for k in range(width):
                    vector[k] += at_start[row, i, k] * at_end[row, j, k] + by_width[words, k]

            found = 0
            for kind in range(kinds):
                peaks[kind], totals[kind] = -math.inf, 0
            for match in range(matches.shape[1]):
                inside[found] = match  # kept only if it counts: a branch here is hard to predict
                may_start = (matches[row, match, 0] < i) & (i <= matches[row, match, 1])
                found += may_start & (matches[row, match, 2] <= j)
            for place in range(found):
                match, kind = inside[place], matches[row, inside[place], 3]
                weights[place] = logits[row, j, match] - logits[row, i, match]
                peaks[kind] = max(peaks[kind], weights[place])
            for place in range(found):
                kind = matches[row, inside[place], 3]
                weights[place] = math.exp(weights[place] - peaks[kind])
                totals[kind] += weights[place]
            for place in range(found):
                weights[place] /= totals[matches[row, inside[place], 3]]
            # Four rows at a time take a quarter of the passes over the vector.
            for place in range(found, found + 3):
                inside[place], weights[place] = inside[0], 0
            for place in range(0, found, 4):
                a, b, c, d = inside[place], inside[place + 1], inside[place + 2], inside[place + 3]
                p, q = weights[place], weights[place + 1]
                r, s = weights[place + 2], weights[place + 3]
                for k in range(width):
                    vector[k] += (p * values[row, a, k] + q * values[row, b, k]) + (
                        r * values[row, c, k] + s * values[row, d, k]
                    )

            mean, variance = numpy.float32(0), numpy.float32(0)
            for k in range(width):
                mean += vector[k]
            mean /= numpy.float32(used)
            for k in range(used, width):
                vector[k] = mean
            for k in range(width):
                variance += (vector[k] - mean) * (vector[k] - mean)
            scale = numpy.float32(1 / math.sqrt(variance / used + epsilon))
            for k in range(width):
                normed = (vector[k] - mean) * scale * gain[k] + shift[k]
                result[row, span, k] = max(normed, numpy.float32(0))
