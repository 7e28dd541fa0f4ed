"""A trial of a cheap first pass, which would leave most spans unscored. The parser has none.

The pass is linear in what the model's tables hold for a span's two ends, so one product of
matrices would give it for a whole chart. It is fitted on the sentences of --fit, to tell which
spans the model takes for phrases. The result is what each degree of pruning does to the trees.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy
import torch
from common import options, read_trees, report
from numpy import ndarray

from sapar_allen import Parser
from sapar_allen.chart.cyk import best_spans
from sapar_allen.chart.widths import WIDTH_CLASSES, width_classes
from sapar_allen.parsing.request import Request

KEPT_SHARES = (0.1, 0.2, 0.5)
_STEPS, _SPANS_A_STEP, _RATE = 1500, 1024, 0.02
_PHRASE_WEIGHT = 10.0  # phrases are few, and to lose one costs more than to score a spare span


class Chart(NamedTuple):
    """The arrays have a row for each span of a sentence."""

    length: int
    features: ndarray
    best_scores: ndarray  # 0 where the empty label is the best


def chart_of(model: Any, words: Sequence[str]) -> Chart:
    (tables,) = model.tables([model.inputs(Request(words))])
    starts, ends = numpy.triu_indices(len(words) + 1, 1)
    left, right = starts + 1, ends + 1  # the tables count the fencepost before the sentence's edge
    classes = width_classes(len(words) + 1)[ends - starts]
    features = [
        tables["start_factors"][left] * tables["end_factors"][right],
        tables["at_start"][left],
        tables["at_end"][right],
        numpy.eye(WIDTH_CLASSES, dtype=numpy.float32)[classes],
    ]
    scores = model.score_spans(tables, starts, ends)["scores"]
    return Chart(len(words), numpy.hstack(features), scores.max(axis=1))


def fitted_pass(charts: Sequence[Chart]) -> ndarray:
    """Return a weight for each feature, by logistic regression."""
    torch.manual_seed(0)
    features = torch.from_numpy(numpy.vstack([chart.features for chart in charts]))
    is_phrase = torch.from_numpy(numpy.hstack([chart.best_scores > 0 for chart in charts])).float()
    spreads = features.std(0) + 1e-3
    features = features.sub_(features.mean(0)).div_(spreads)
    layer = torch.nn.Linear(len(spreads), 1)
    loss = torch.nn.BCEWithLogitsLoss(pos_weight=torch.tensor(_PHRASE_WEIGHT))
    optimizer = torch.optim.Adam(layer.parameters(), _RATE)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, _STEPS)
    for drawn in torch.randint(len(features), (_STEPS, _SPANS_A_STEP)):
        optimizer.zero_grad()
        loss(layer(features[drawn])[:, 0], is_phrase[drawn]).backward()
        optimizer.step()
        schedule.step()
    return (layer.weight[0] / spreads).detach().numpy()


def phrases(chart: Chart, is_kept: ndarray | bool = True) -> set[tuple[int, int]]:
    fences = chart.length + 1
    scores = numpy.zeros((fences, fences), numpy.float32)
    scores[numpy.triu_indices(fences, 1)] = chart.best_scores * is_kept
    (starts,), (ends,) = best_spans(scores[None], numpy.array([chart.length]))
    return {span for span in zip(starts, ends, strict=True) if scores[span] > 0}


def main() -> None:
    arguments = options(__doc__)
    arguments.add_argument("--model", required=True, help="an exported one with a boundary product")
    arguments.add_argument("--fit", required=True, metavar="TREES", help="about a thousand")
    args = arguments.parse_args()
    parser: Any = Parser.load(args.model)
    (model,) = parser._engine.backend.models
    weights = fitted_pass([chart_of(model, tree.words) for tree in read_trees(args.fit)])
    charts = [chart_of(model, tree.words) for tree in read_trees(args.treebank)]
    guesses, whole = [chart.features @ weights for chart in charts], list(map(phrases, charts))
    results = {"sentences": len(charts), "phrases": sum(map(len, whole))}
    for share in KEPT_SHARES:
        least = numpy.quantile(numpy.hstack(guesses), 1 - share)
        pruned = map(phrases, charts, (guess > least for guess in guesses))
        pairs = list(zip(whole, pruned, strict=True))
        results[f"keeping_{share:.0%}_trees_changed"] = sum(old != new for old, new in pairs)
        results[f"keeping_{share:.0%}_phrases_lost"] = sum(len(old - new) for old, new in pairs)
    report(results, args.json)


if __name__ == "__main__":
    main()
