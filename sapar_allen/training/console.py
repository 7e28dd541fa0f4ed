"""What a run says on the console: the data's size, a line an epoch, and the best scores."""

import logging
import time
from collections.abc import Mapping
from typing import Any

from allennlp.training import TrainerCallback

logger = logging.getLogger(__name__)

_SCORES = {
    "evalb_f1_measure": "F1",
    "evalb_precision": "precision",
    "evalb_recall": "recall",
    "evalb_complete_match": "complete match",
    "pos_accuracy": "tags",
}


def scores_line(metrics: Mapping[str, Any], prefix: str = "", *, brief: bool = False) -> str:
    names = {x: _SCORES[x] for x in ("evalb_f1_measure", "pos_accuracy")} if brief else _SCORES
    parts = [
        f"{x} {100 * metrics[prefix + key]:.2f}"
        for key, x in names.items()
        if prefix + key in metrics
    ]
    if (entropy := metrics.get(f"{prefix}attention_entropy")) is not None:
        parts.append(f"attention entropy {entropy:.3f}")
    return ", ".join(parts)


def say_best(metrics: Mapping[str, Any], folder: str) -> None:
    if best := scores_line(metrics, "best_validation_"):
        logger.info("Best on dev, epoch %d: %s", metrics["best_epoch"] + 1, best)
    if test := scores_line(metrics, "test_"):
        logger.info("On test: %s", test)
    logger.info("The model, metrics.json and the full log are in %s", folder)


class Narrator(TrainerCallback):
    def on_start(self, trainer: Any, is_primary: bool = True, **_: Any) -> None:
        self._since = time.monotonic()
        learned = sum(x.numel() for x in trainer.model.parameters() if x.requires_grad)
        device = (
            "the CPU" if trainer.cuda_device.type == "cpu" else f"GPU {trainer.cuda_device.index}"
        )
        logger.info("Training %s weights on %s", f"{learned:,}", device)

    def on_epoch(self, trainer: Any, metrics: Any, epoch: int, **_: Any) -> None:
        seconds, self._since = time.monotonic() - self._since, time.monotonic()
        line = f"Epoch {epoch + 1} of {trainer._num_epochs}: loss {metrics['training_loss']:.3f}"
        if scores := scores_line(metrics, "validation_", brief=True):
            line += f"; dev {scores}" + " (best)" * (metrics.get("best_epoch") == epoch)
        logger.info("%s; %.0f s", line, seconds)
