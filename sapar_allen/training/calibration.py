"""Fit the temperature under which a chart parser's bracket probabilities are calibrated."""

import logging
import math
from collections.abc import Iterable
from typing import Any

import numpy
import torch
from allennlp.nn.util import move_to_device
from allennlp.training import TrainerCallback
from scipy.optimize import minimize_scalar

from sapar_allen.chart.labelled import decode
from sapar_allen.models.archive_format import save_temperature
from sapar_allen.models.chart_notes import probabilities
from sapar_allen.models.chart_parser import ChartParser
from sapar_allen.trees.tree import Tree, are_right

logger = logging.getLogger(__name__)

_RANGE = (0.05, 20.0)
_FEW_BRACKETS = 500
_SURE = 1e-6  # no bracket counts as surer than this, so that one slip in the gold is not decisive


@torch.no_grad()
def fit_temperature(model: ChartParser, batches: Iterable[dict[str, Any]]) -> float | None:
    """Minimise the log loss of the best trees' brackets. Without any, there is no temperature."""
    charts, right = [], []
    for batch in batches:
        batch = move_to_device(batch, model._get_prediction_device())
        encoded = model.eval().encode(batch["tokens"], batch["ngrams"])
        score, chunk = model.span_scorer(*encoded[1:])
        best = decode(score, encoded.lengths, chunk)
        golds = [sentence.gold for sentence in batch["sentences"]]
        charts.append(((score, encoded.lengths, chunk, best), golds))
        for gold, rows in zip(golds, torch.stack(best, dim=-1).tolist(), strict=True):
            if gold is not None:
                right += are_right(Tree.from_spans(gold.words, gold.tags, model.spans(rows)), gold)
    if not right:
        return None

    def log_loss(log_temperature: float) -> float:
        sure = [
            probability
            for chart, golds in charts
            for gold, row in zip(
                golds, probabilities(*chart, model.chains, math.exp(log_temperature)), strict=True
            )
            for probability in (row if gold else ())
        ]
        return -numpy.log(numpy.where(right, sure, 1 - numpy.array(sure)) + _SURE).mean()

    bounds = tuple(map(math.log, _RANGE))
    found = minimize_scalar(log_loss, bounds=bounds, method="bounded", options={"xatol": 0.05})
    logger.info("The temperature is %.3f, from %d brackets", math.exp(found.x), len(right))
    if len(right) < _FEW_BRACKETS:
        logger.warning("%d brackets are too few to calibrate confidence well", len(right))
    return math.exp(found.x)


@TrainerCallback.register("calibrate")
class Calibrate(TrainerCallback):
    """Fits the temperature on the validation data when training ends, and keeps it in the run.

    With no such data, it clears the temperature that fine-tuning started from.
    """

    def on_end(self, trainer: Any, metrics: Any = None, is_primary: bool = True, **_: Any) -> None:
        batches, model = trainer._validation_data_loader, trainer.model
        if metrics and is_primary and isinstance(model, ChartParser):
            model.temperature = fit_temperature(model, batches or ())
            save_temperature(self.serialization_dir, model.temperature)
