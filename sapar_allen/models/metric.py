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
    """EVALB's precision, recall, F1 and complete match, with any shares that a model counts.

    Scores run from 0 to 1. Distributed workers add up their counts when the metric is reset.
    """

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self._totals: Totals
        self.reset()

    def __call__(self, gold: Tree, predicted: Tree, predicted_tags: list[str] | None) -> None:
        """Count one sentence's brackets, and its POS tags if any were predicted.

        `predicted` carries the gold tags, so that a wrong tag never costs a whole sentence.
        """
        self._totals = self._totals.plus(compare(gold, predicted, self.rules).totals)
        if predicted_tags is not None:
            right = sum(map(str.__eq__, gold.tags, predicted_tags))
            self.count("pos_accuracy", right, len(predicted_tags))

    def count(self, share: str, part: float, whole: int) -> None:
        """Add to the numerator and the denominator of a share, such as `pos_accuracy`."""
        self._parts[share] += part
        self._wholes[share] += whole

    def get_metric(self, reset: bool = False) -> dict[str, float]:
        """Return the scores so far, less those for which nothing has been counted."""
        counts = [*self._parts.values(), *self._wholes.values(), *self._totals]
        if reset:
            self.reset()
            if is_distributed():
                device = "cuda" if torch.distributed.get_backend() == "nccl" else "cpu"
                summed = torch.tensor(counts, dtype=torch.float64, device=device)
                torch.distributed.all_reduce(summed)
                counts = summed.tolist()
        size = len(_SHARES)
        shares = zip(_SHARES, counts[:size], counts[size : 2 * size], strict=True)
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
        """Forget all counts."""
        self._totals = Totals()
        self._parts = dict.fromkeys(_SHARES, 0.0)
        self._wholes = dict.fromkeys(_SHARES, 0)
