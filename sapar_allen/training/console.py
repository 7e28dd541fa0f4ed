"""What a run says on the console: the data's size, a line an epoch, and the best scores."""

import logging
import os
import sys
import time
import warnings
from collections.abc import Callable, Mapping
from typing import Any

from allennlp.models import Model
from allennlp.training import GradientDescentTrainer, TrainerCallback

from sapar_allen.archive.configs import our_config

logger = logging.getLogger(__name__)

_SCORES = {
    "evalb_f1_measure": "F1",
    "evalb_precision": "precision",
    "evalb_recall": "recall",
    "evalb_complete_match": "complete match",
    "pos_accuracy": "tags",
}
# Our own check knows which parameter groups may match nothing, and a recipe may want every epoch.
_NEEDLESS = ("does not match any parameter name", "patience was set to None")
_ERASE_LINE = "\r\033[K"  # a progress bar may stand there


def asked_for_more() -> bool:
    """Say if an environment variable asks for AllenNLP's own log on the console."""
    return bool(os.environ.get("ALLENNLP_LOG_LEVEL") or os.environ.get("ALLENNLP_DEBUG"))


def prepare_global_logging(
    stock: Callable[..., None], serialization_dir: Any, *args: Any, **kwargs: Any
) -> None:
    """Set up AllenNLP's logging by `stock`, and quieten the console for a run of ours.

    Only warnings and our own messages are shown. The log file gets everything.
    """
    stock(serialization_dir, *args, **kwargs)
    if not our_config(serialization_dir) or asked_for_more():
        return
    warnings.filterwarnings("ignore", "`?torch.cuda.", module="allennlp")  # for its older calls
    start = _ERASE_LINE if sys.stdout.isatty() and sys.stderr.isatty() else ""
    for handler in logging.getLogger().handlers:
        if not isinstance(handler, logging.FileHandler):
            handler.addFilter(_is_for_the_console)
            handler.setFormatter(logging.Formatter(f"{start}%(message)s"))


def _is_for_the_console(record: logging.LogRecord) -> bool:
    """Say if a message is ours or a warning, and not one of the needless ones."""
    if any(text in str(record.msg) for text in _NEEDLESS):
        return False
    return record.levelno >= logging.WARNING or record.name.startswith("sapar_allen")


def scores_line(metrics: Mapping[str, Any], prefix: str = "", *, brief: bool = False) -> str:
    """Return the metrics whose keys start with `prefix`, as in `F1 91.20, tags 97.05`.

    A `brief` line leaves out precision, recall and complete match.
    """
    names = _SCORES
    if brief:
        names = {key: _SCORES[key] for key in ("evalb_f1_measure", "pos_accuracy")}
    parts = [
        f"{title} {100 * metrics[prefix + key]:.2f}"
        for key, title in names.items()
        if prefix + key in metrics
    ]
    if (entropy := metrics.get(f"{prefix}attention_entropy")) is not None:
        parts.append(f"attention entropy {entropy:.3f}")
    return ", ".join(parts)


def trained_weights(model: Model) -> int:
    """Return how many of a model's weights learn."""
    return sum(weight.numel() for weight in model.parameters() if weight.requires_grad)


def say_best(metrics: Mapping[str, Any], folder: str) -> None:
    """Log the best epoch's dev scores, any test scores, and where the run's files are."""
    if best := scores_line(metrics, "best_validation_"):
        logger.info("Best on dev, epoch %d: %s", metrics["best_epoch"] + 1, best)
    if test := scores_line(metrics, "test_"):
        logger.info("On test: %s", test)
    logger.info("The model, metrics.json and the full log are in %s", folder)


class Narrator(TrainerCallback):
    """Logs one line as training starts, and one after each epoch."""

    def on_start(self, trainer: GradientDescentTrainer, is_primary: bool = True, **_: Any) -> None:
        """Say how many weights learn, on what device, and in which folder."""
        self._since = time.monotonic()
        learned = trained_weights(trainer.model)
        device = "the CPU"
        if trainer.cuda_device.type != "cpu":
            device = f"GPU {trainer.cuda_device.index}"
        logger.info(
            "Training %s weights on %s, in %s", f"{learned:,}", device, self.serialization_dir
        )

    def on_epoch(self, trainer: GradientDescentTrainer, metrics: Any, epoch: int, **_: Any) -> None:
        """Give the epoch's loss, its dev scores and the time that it took."""
        seconds = time.monotonic() - self._since
        self._since = time.monotonic()
        line = f"Epoch {epoch + 1} of {trainer._num_epochs}: loss {metrics['training_loss']:.3f}"
        if scores := scores_line(metrics, "validation_", brief=True):
            line += f"; dev {scores}"
            if metrics.get("best_epoch") == epoch:
                line += " (best)"
        logger.info("%s; %.0f s", line, seconds)
