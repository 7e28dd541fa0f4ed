import itertools
import math

import numpy
import pytest
import torch
from torch.testing import assert_close

from sapar_allen.chart import cyk
from sapar_allen.chart.cyk import best_spans
from sapar_allen.chart.scores import EMPTY, SpanScores
from sapar_allen.chart.textbook import cyk as textbook_cyk
from sapar_allen.modules.losses.charts import LabelledSpans
from sapar_allen.modules.losses.functions import hinge_loss


def all_trees(start, end):
    if end - start == 1:
        return [[(start, end)]]
    return [
        [(start, end), *left, *right]
        for middle in range(start + 1, end)
        for left in all_trees(start, middle)
        for right in all_trees(middle, end)
    ]


def all_labelled_trees(length, labels):
    for tree in all_trees(0, length):
        for choice in itertools.product(range(labels), repeat=len(tree)):
            yield dict(zip(tree, choice, strict=True))


def random_scores(lengths, labels, seed):
    size = max(lengths) + 1
    scores = torch.randn(len(lengths), size, size, labels, generator=torch.manual_seed(seed))
    scores[..., EMPTY] = 0
    rows = torch.arange(len(lengths)).unsqueeze(1)
    return scores.requires_grad_(), lambda starts, ends: scores[rows, starts, ends]


def in_numpy(score, lengths, chunk):
    def of(starts, ends):
        return score(torch.from_numpy(starts), torch.from_numpy(ends)).detach().numpy()

    return SpanScores(of, numpy.array(lengths), chunk)


def phrases(tree):
    return {span: label for span, label in tree.items() if label != EMPTY}


@pytest.mark.parametrize("seed", range(10))
def test_cyk_equals_brute_force_on_a_ragged_batch(seed):
    lengths = [7, 1, 2, 8, 3, 4, 5, 6]
    scores = torch.randn(len(lengths), 9, 9, generator=torch.manual_seed(seed))
    before = scores.clone()
    starts, ends = best_spans(scores.numpy(), numpy.array(lengths))
    for row, length in enumerate(lengths):
        trees, chart = all_trees(0, length), scores[row].tolist()
        assert len(trees) == math.comb(2 * length - 2, length - 1) // length
        best = max(trees, key=lambda tree, chart=chart: sum(chart[i][j] for i, j in tree))
        assert textbook_cyk(chart, length)[1] == best
        padding = [(0, 0)] * (15 - len(best))
        assert list(zip(starts[row].tolist(), ends[row].tolist(), strict=True)) == best + padding
    assert torch.equal(scores, before)


def test_the_fast_form_gives_the_textbooks_trees_and_breaks_ties_as_it_does():
    scores = numpy.random.default_rng(0).integers(-1, 2, (4, 41, 41)).astype(float)
    scores[scores < 0] = -1000
    lengths = [40, 1, 17, 33]
    found = numpy.stack(best_spans(scores, numpy.array(lengths)), axis=-1).tolist()
    for chart, length, spans in zip(scores.tolist(), lengths, found, strict=True):
        assert list(map(tuple, spans[: 2 * length - 1])) == textbook_cyk(chart, length)[1]


@pytest.mark.parametrize("seed, chunk", [(0, 1), (1, 7), (2, 1000), (3, 1000)])
def test_labelled_decoding_and_the_hinge_loss_equal_brute_force(seed, chunk):
    lengths = [4, 1, 3]
    golds = [{(0, 4): 1, (1, 3): 2, (3, 4): 1}, {}, {(0, 2): 2}]
    scores, score = random_scores(lengths, 3, seed)
    rows = [[(*span, label) for span, label in gold.items()] for gold in golds]
    padded = torch.tensor([row + [(0, 0, EMPTY)] * (3 - len(row)) for row in rows])

    found = numpy.stack(cyk.decode(in_numpy(score, lengths, chunk)), axis=-1).tolist()
    losses = hinge_loss(score, torch.tensor(lengths), LabelledSpans(*padded.unbind(-1)), chunk)

    expected = []
    for row, (length, gold) in enumerate(zip(lengths, golds, strict=True)):
        chart = scores[row].tolist()

        def total(tree, chart=chart):
            return sum(chart[i][j][label] for (i, j), label in tree.items())

        def cost(tree, gold=gold):
            return sum(label != gold.get(span, EMPTY) for span, label in tree.items())

        trees = list(all_labelled_trees(length, 3))
        assert phrases({(i, j): label for i, j, label in found[row]}) == phrases(
            max(trees, key=total)
        )
        rival = max(trees, key=lambda tree: total(tree) + cost(tree))
        expected.append(total(rival, scores[row]) + cost(rival) - total(gold, scores[row]))
    assert_close(losses, torch.stack(expected))
    ours, theirs = (torch.autograd.grad(sum(x), scores)[0][..., 1:] for x in (losses, expected))
    assert_close(ours, theirs)
