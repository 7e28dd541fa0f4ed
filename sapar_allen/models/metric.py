"""Bracket scores in process, by the code that `sapar score` runs."""

import torch
from allennlp.common.util import is_distributed
from allennlp.training.metrics import Metric

from sapar_allen.scoring.evalb import compare
from sapar_allen.scoring.rules import Rules
from sapar_allen.scoring.totals import Totals
from sapar_allen.trees.tree import Tree

_SHARES = ("pos_accuracy", "repair_rate", "attention_entropy")  # reported if the model counts them


class BracketScore(Metric):
    """Scores run from 0 to 1. Distributed workers add up their counts when the metric is reset."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self._totals: Totals
        self.reset()

    def __call__(self, gold: Tree, predicted: Tree, predicted_tags: list[str] | None) -> None:
        """`predicted` carries the gold tags, so that a wrong tag never costs a whole sentence."""
        self._totals = self._totals.plus(compare(gold, predicted, self.rules).totals)
        if predicted_tags is not None:
            right = sum(map(str.__eq__, gold.tags, predicted_tags))
            self.count("pos_accuracy", right, len(predicted_tags))

    def count(self, share: str, part: float, whole: int) -> None:
        self._parts[share] += part
        self._wholes[share] += whole

    def get_metric(self, reset: bool = False) -> dict[str, float]:
        counts = [*self._parts.values(), *self._wholes.values(), *self._totals]
        if reset:
            self.reset()
            if is_distributed():
                on_gpu = torch.distributed.get_backend() == "nccl"
                summed = torch.tensor(
                    counts, dtype=torch.float64, device="cuda" if on_gpu else "cpu"
                )
                torch.distributed.all_reduce(summed)
                counts = summed.tolist()
        size = len(_SHARES)
        shares = zip(_SHARES, counts, counts[size:], strict=False)
        metrics = {name: part / whole for name, part, whole in shares if whole}
        totals = Totals(*map(int, counts[2 * size :]))
        if not totals.sentences:
            return metrics
        scores = totals.scores()
        return {
            "evalb_precision": scores["precision"] / 100,
            "evalb_recall": scores["recall"] / 100,
            "evalb_f1_measure": scores["f1"] / 100,
            "evalb_complete_match": scores["complete_match"] / 100,
        } | metrics

    def reset(self) -> None:
        self._totals = Totals()
        self._parts, self._wholes = dict.fromkeys(_SHARES, 0.0), dict.fromkeys(_SHARES, 0)
