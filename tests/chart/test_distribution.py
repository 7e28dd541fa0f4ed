"""k-best, marginals, constraints and losses, against a list of every distinct tree."""

import random
from functools import cache
from itertools import islice

import numpy
import pytest
import torch
from torch.testing import assert_close

from sapar_allen.chart.alternatives import Alternatives
from sapar_allen.chart.cyk import decode
from sapar_allen.chart.k_best import ranked_trees
from sapar_allen.chart.marginals import label_marginals, phrase_marginals
from sapar_allen.chart.masks import Mask, masked
from sapar_allen.chart.runners_up import RunnersUp
from sapar_allen.chart.scores import EMPTY, averaged
from sapar_allen.modules.losses.charts import LabelledSpans
from sapar_allen.modules.losses.functions import crf_loss, partial_loss, per_span_loss
from sapar_allen.modules.losses.partition import log_partition
from tests.chart.test_decoding import all_labelled_trees, in_numpy, phrases, random_scores

LENGTHS, LABELS = [4, 1, 3, 2], 3
SIZES = torch.tensor(LENGTHS)
SEEDS = pytest.mark.parametrize("seed, chunk", [(0, 1), (1, 9), (2, 999), (3, 999), (4, 999)])


def k_best(scores, counts):
    chart = RunnersUp(Alternatives(scores))
    return [list(islice(ranked_trees(chart, row), count)) for row, count in enumerate(counts)]


@cache
def distinct_trees(length):
    """Binarisations that differ only in their empty spans are one tree."""
    trees = {frozenset(phrases(x).items()) for x in all_labelled_trees(length, LABELS)}
    return [dict(tree) for tree in trees]


def totals(chart, trees):
    chosen = torch.zeros(len(trees), *chart.shape)
    where = [(k, *span, label) for k, tree in enumerate(trees) for span, label in tree.items()]
    if where:
        chosen[tuple(zip(*where, strict=True))] = 1
    return chosen.flatten(1) @ chart.flatten()


def random_mask(length, draw):
    """Return a mask that some tree obeys, and all the trees that do."""
    witness = draw.choice(distinct_trees(length))
    spans = [(start, end) for end in range(1, length + 1) for start in range(end)]
    special = {
        span: tuple(x == witness.get(span, EMPTY) or draw.random() < 0.4 for x in range(LABELS))
        for span in spans
        if span in witness or draw.random() < 0.3
    }
    mask = Mask((True, True, draw.random() < 0.5), special)
    return mask, [
        tree
        for tree in distinct_trees(length)
        if all(special.get(span, mask.usual)[tree.get(span, EMPTY)] for span in spans)
    ]


def cases(seed, chunk, constrained):
    scores, score = random_scores(LENGTHS, LABELS, seed)
    score = in_numpy(score, LENGTHS, chunk)
    if not constrained:
        return scores, score, list(map(distinct_trees, LENGTHS))
    draw = random.Random(seed)
    masks, trees = zip(*(random_mask(length, draw) for length in LENGTHS), strict=True)
    return scores, masked(score, masks), trees


@pytest.mark.parametrize("length, shapes", [(1, 1), (2, 1), (3, 3), (4, 11), (5, 45), (6, 197)])
def test_each_shape_of_tree_counts_once(length, shapes):
    """Trees with no unary phrase are counted by the little Schröder numbers."""

    def score(starts, ends):
        return torch.zeros(*starts.shape, 2)

    # With one label, each word and the root may or may not be a phrase.
    expected = shapes * 2 ** (length + (length > 1))
    assert log_partition(score, torch.tensor([length]), 99).exp().item() == pytest.approx(expected)


@SEEDS
@pytest.mark.parametrize("constrained", [False, True])
def test_the_best_and_the_k_best_trees_equal_brute_force(seed, chunk, constrained):
    scores, score, allowed = cases(seed, chunk, constrained)
    counts = [60, 9, 1000, 0]
    lists = k_best(score, counts)
    best = numpy.stack(decode(score), axis=-1).tolist()
    for chart, trees, found, count, first in zip(scores, allowed, lists, counts, best, strict=True):
        expected, order = totals(chart.detach(), trees).sort(descending=True)
        assert phrases({(i, j): label for i, j, label in first}) == trees[order[0]]
        assert [x.score for x in found] == pytest.approx(expected[:count].tolist(), abs=1e-5)
        found_trees = [{(i, j): label for i, j, label in x.phrases} for x in found]
        assert found_trees == [trees[index] for index in order[:count]]


def test_k_best_lists_tied_trees_once_each():
    (found,) = k_best(in_numpy(lambda x, _: torch.zeros(*x.shape, LABELS), [3], 99), [999])
    assert len(found) == len({tuple(x.phrases) for x in found}) == len(distinct_trees(3))


@SEEDS
@pytest.mark.parametrize("constrained", [False, True])
def test_marginals_equal_brute_force(seed, chunk, constrained):
    scores, score, allowed = cases(seed, chunk, constrained)
    starts, ends = numpy.triu_indices(5, 1)
    found = torch.tensor(
        label_marginals(score, numpy.tile(starts, (4, 1)), numpy.tile(ends, (4, 1)))
    )
    for row, trees in enumerate(allowed):
        weights = totals(scores[row].detach(), trees).softmax(0).tolist()
        expected = torch.zeros(len(starts), LABELS, dtype=torch.double)
        for index, span in enumerate(zip(starts.tolist(), ends.tolist(), strict=True)):
            labels = torch.tensor([tree.get(span, EMPTY) for tree in trees])
            expected[index] = labels.bincount(torch.tensor(weights).double(), LABELS)
        assert_close(found[row], expected, atol=1e-5, rtol=0)


def test_the_torch_twins_gradient_is_the_numpy_marginals_on_long_sentences():
    lengths = [31, 12]
    scores, score = random_scores(lengths, 5, seed=0)
    (gradient,) = torch.autograd.grad(log_partition(score, torch.tensor(lengths), 99).sum(), scores)
    found = phrase_marginals(in_numpy(score, lengths, 99))
    assert_close(torch.tensor(found).float(), gradient[..., 1:].sum(-1), atol=1e-5, rtol=0)


def assert_same_losses(scores, found, expected):
    assert_close(found, torch.stack(expected), atol=1e-4, rtol=0)
    weights = torch.arange(1.0, len(found) + 1)
    gradients = (
        torch.autograd.grad(x @ weights, scores)[0] for x in (found, torch.stack(expected))
    )
    assert_close(*(gradient[..., 1:] for gradient in gradients), atol=1e-4, rtol=0)


@SEEDS
def test_the_partial_loss_and_its_gradient_equal_brute_force(seed, chunk):
    scores, score = random_scores(LENGTHS, LABELS, seed)
    draw = random.Random(seed)
    masks, completions = zip(*(random_mask(length, draw) for length in LENGTHS), strict=True)
    expected = [
        totals(chart, distinct_trees(length)).logsumexp(0) - totals(chart, trees).logsumexp(0)
        for chart, length, trees in zip(scores, LENGTHS, completions, strict=True)
    ]
    assert_same_losses(scores, partial_loss(score, SIZES, masks, chunk), expected)


@SEEDS
def test_the_crf_and_span_losses_and_their_gradients_equal_brute_force(seed, chunk):
    scores, score = random_scores(LENGTHS, LABELS, seed)
    golds = [random.Random(seed).choice(distinct_trees(length)) for length in LENGTHS]
    rows = [[(*span, label) for span, label in gold.items()] for gold in golds]
    padded = torch.tensor([row + [(0, 0, EMPTY)] * (7 - len(row)) for row in rows])
    spans, each = LabelledSpans(*padded.unbind(-1)), list(zip(scores, LENGTHS, golds, strict=True))
    by_span = [
        -sum(
            chart[start, end].log_softmax(0)[gold.get((start, end), EMPTY)]
            for end in range(1, length + 1)
            for start in range(end)
        )
        for chart, length, gold in each
    ]
    assert_same_losses(scores, per_span_loss(score, SIZES, spans, chunk), by_span)
    by_tree = [
        totals(scores[row], distinct_trees(length)).logsumexp(0) - totals(scores[row], [gold])[0]
        for row, (_, length, gold) in enumerate(each)
    ]
    assert_same_losses(scores, crf_loss(score, SIZES, spans, chunk), by_tree)
    with_margin = []
    for row, (_, length, gold) in enumerate(each):
        trees = distinct_trees(length)
        errors = torch.tensor([len(tree.items() ^ gold.items()) for tree in trees])
        rivals = totals(scores[row], trees) + 0.7 * errors
        with_margin.append(rivals.logsumexp(0) - totals(scores[row], [gold])[0])
    assert_same_losses(scores, crf_loss(score, SIZES, spans, chunk, margin=0.7), with_margin)


def test_an_ensemble_scores_by_the_mean_chart():
    (first, one), (second, other) = (random_scores(LENGTHS, LABELS, seed) for seed in (0, 1))
    found = k_best(averaged([in_numpy(x, LENGTHS, 99) for x in (one, other)]), [1] * 4)[0][0].score
    assert found == pytest.approx(totals((first + second)[0] / 2, distinct_trees(4)).max().item())
