"""The paper's schedule, which AllenNLP's own schedulers cannot be combined into."""

import math

import torch
from allennlp.training.learning_rate_schedulers import LearningRateScheduler


@LearningRateScheduler.register("warmup_plateau")
class WarmupPlateau(LearningRateScheduler):
    """Warms the rate up linearly, and then lowers it whenever validation stalls.

    The rate is multiplied by `factor` each time that the validation metric has not improved for
    more than `patience` epochs.
    """

    def __init__(
        self,
        optimizer: torch.optim.Optimizer,
        warmup_steps: int = 160,
        factor: float = 0.5,
        patience: int = 2,
    ) -> None:
        super().__init__(optimizer)
        self.warmup_steps = warmup_steps
        self.factor = factor
        self.patience = patience
        self.steps = 0
        self.decay = 1.0
        self.best = -math.inf
        self.flat_epochs = 0

    def get_values(self) -> list[float]:
        """Return each parameter group's rate at this step."""
        warmth = min(1.0, self.steps / self.warmup_steps) if self.warmup_steps else 1.0
        return [rate * warmth * self.decay for rate in self.base_values]

    def step_batch(self, batch_num_total: int | None = None) -> None:
        """Count one more step, and set the optimizer's rates."""
        self.steps = self.steps + 1 if batch_num_total is None else batch_num_total
        for group, rate in zip(self.optimizer.param_groups, self.get_values(), strict=True):
            group["lr"] = rate

    def step(self, metric: float | None = None) -> None:
        """Take an epoch's validation metric, and lower the rate if it has stalled.

        The trainer signs `metric` so that higher is better.
        """
        if metric is None or self.steps < self.warmup_steps:
            return
        self.flat_epochs = 0 if metric > self.best else self.flat_epochs + 1
        self.best = max(self.best, metric)
        if self.flat_epochs > self.patience:
            self.decay *= self.factor
            self.flat_epochs = 0
