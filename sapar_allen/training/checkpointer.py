"""Checkpoints that survive a kill at any moment."""

import zipfile
from pathlib import Path

from allennlp.training import Checkpointer, Trainer


@Checkpointer.register("atomic")
class AtomicCheckpointer(Checkpointer):
    """A checkpointer for which a checkpoint exists only once both its files are whole.

    The default one recovers from the latest, even if the run died while writing it.
    """

    def _find_all_checkpoints(self) -> set[tuple[int, int]]:
        """Return the epoch and batch of each checkpoint that is whole."""
        return {point for point in self._begun() if self._is_whole(point)}

    def save_checkpoint(self, trainer: Trainer) -> None:
        """Remove any half-written checkpoints, and then save a new one."""
        if self._is_primary:  # AllenNLP never overwrites, so a torn file would stay torn
            for point in self._begun() - self._find_all_checkpoints():
                for path in self._paths(point):
                    Path(path).unlink(missing_ok=True)
        super().save_checkpoint(trainer)

    def _begun(self) -> set[tuple[int, int]]:
        """Return the epoch and batch of each checkpoint that has a model's file, whole or not.

        AllenNLP would take a folder's name, such as `run[1]`, for a pattern.
        """
        files = Path(self._serialization_dir).glob("model_state_e*_b*.th")
        return {point for file in files if (point := self._parse_model_state_path(file))}

    def _paths(self, point: tuple[int, int]) -> tuple[str, str]:
        """Return a checkpoint's two files: the model's state, and the trainer's."""
        return self._model_state_path(*point), self._training_state_path(*point)

    def _is_whole(self, point: tuple[int, int]) -> bool:
        # torch writes zip files, whose directory comes last.
        return all(map(zipfile.is_zipfile, self._paths(point)))
