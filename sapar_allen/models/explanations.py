"""Which n-grams a chart parser's phrases attend to, and whether that means anything."""

import warnings
from collections.abc import Mapping, Sequence

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from sapar_allen.models.tree_model import Encoded
from sapar_allen.modules.spans.scorer import SpanScorer
from sapar_allen.parsing.backend import Ngram
from sapar_allen.trees.tree import Tree

# Of the most that the entropy can be. Attention that never learned has 0.999 or more.
UNIFORM_ENTROPY = 0.995
UNIFORM_ADVICE = (
    "this model's span attention is uniform, so its n-gram weights mean nothing. "
    'To train one that attends, set "scale_logits": false in the span extractor'
)
_FEWEST_CHOICES = 2  # one softmax alone can be level by chance


def attended_ngrams(
    scorer: SpanScorer, encoded: Encoded, trees: Sequence[Tree], entries: Mapping[int, str]
) -> list[list[list[Ngram]]]:
    """Return the n-grams of each bracket of each tree, the heaviest first."""
    bounds = [torch.tensor([(x.start, x.end) for x in tree.brackets]) for tree in trees]
    # Shape, each: (batch, brackets), less the root
    starts, ends = pad_sequence(bounds, batch_first=True)[:, 1:].to(encoded.mask.device).unbind(-1)
    attention = scorer.attention(encoded.states, encoded.mask, encoded.ngrams, starts, ends)
    total, choices = attention.entropy()
    if choices >= _FEWEST_CHOICES and total / choices > UNIFORM_ENTROPY:
        warnings.warn(UNIFORM_ADVICE, stacklevel=1)
    by_sentence = zip(trees, attention.matches.tolist(), attention.weights.cpu(), strict=True)
    return [
        [_listed(matches, row, entries) for row in weights[: len(tree.brackets) - 1]]
        for tree, matches, weights in by_sentence
    ]


def _listed(matches: list[list[int]], weights: Tensor, entries: Mapping[int, str]) -> list[Ngram]:
    ordered, order = weights.sort(descending=True, stable=True)
    listed: list[Ngram] = []
    for place, weight in zip(order.tolist(), ordered.tolist(), strict=True):
        if weight > 0:
            entry, start, end = matches[place]
            listed.append({"ngram": entries[entry], "start": start, "end": end, "weight": weight})
    return listed
