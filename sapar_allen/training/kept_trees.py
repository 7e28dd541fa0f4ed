"""Keep a run's dev and test trees, so that comparing runs needs no parsing."""

from pathlib import Path
from typing import Any

import torch
from allennlp.common.util import is_distributed
from allennlp.training import GradientDescentTrainer, TrainerCallback
from more_itertools import flatten

from sapar_allen.files.outputs import written_whole
from sapar_allen.models.tree_model import GoldAndGuess


class KeepTrees(TrainerCallback):
    """Writes the best epoch's dev trees to the run's folder `trees`, and the test trees too.

    `dev.trees` has the model's trees in the treebank's order, and `dev.gold.trees` the gold ones.
    """

    def on_start(
        self, trainer: GradientDescentTrainer, is_primary: bool = True, **kwargs: Any
    ) -> None:
        """Have the model collect the trees that it scores."""
        self._model = trainer.model
        self._is_primary = is_primary
        self._model.scored_trees = []

    def on_epoch(
        self, trainer: GradientDescentTrainer, metrics: dict[str, Any], epoch: int, **kwargs: Any
    ) -> None:
        """Write the dev trees if this epoch is the best so far, and collect anew."""
        if metrics.get("best_epoch") == epoch:
            self.write("dev")
        self._model.scored_trees = []

    def write(self, split: str) -> None:
        """Write the trees that the model has scored since the last epoch's end, if there are any.

        In a distributed run, all the workers must call this together.
        """
        scored: list[GoldAndGuess] = self._model.scored_trees
        if is_distributed():
            by_worker: list[Any] = [None] * torch.distributed.get_world_size()
            torch.distributed.all_gather_object(by_worker, scored)
            scored = list(flatten(by_worker))
        if not (scored and self._is_primary):
            return
        scored.sort(key=lambda tree: tree.number)
        folder = Path(self.serialization_dir, "trees")
        folder.mkdir(exist_ok=True)
        files = {
            f"{split}.trees": [tree.predicted for tree in scored],
            f"{split}.gold.trees": [tree.gold for tree in scored],
        }
        for name, trees in files.items():
            with written_whole(folder / name) as unfinished:
                unfinished.write_text("".join(f"{tree}\n" for tree in trees), encoding="utf-8")
