"""What a run of one of our models adds to AllenNLP's: checks, a few lines of news, and trees."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from allennlp.commands.train import TrainModel
from allennlp.common import Params

from sapar_allen.archive.configs import is_our_config, our_config
from sapar_allen.training.config_checks import check_trainer, prepare_config
from sapar_allen.training.console import Narrator, say_best, trained_weights
from sapar_allen.training.earlier_runs import continue_as_begun, is_from_earlier_release, mark_run


def train_model(
    stock: Callable[..., Any],
    params: Params,
    serialization_dir: Any,
    recover: bool = False,
    *args: Any,
    **kwargs: Any,
) -> Any:
    """Check a config of ours, and then train. This stands around AllenNLP's function.

    `compat/extension_points.py` puts it there.
    """
    run = Path(serialization_dir)
    if is_our_config(params.params):
        if recover and is_from_earlier_release(run):
            continue_as_begun(params.params, run)
        else:
            prepare_config(params.params)
    return stock(params, serialization_dir, recover, *args, **kwargs)


@TrainModel.register("default", constructor="from_partial_objects", exist_ok=True)
class NarratedTraining(TrainModel):
    """Runs AllenNLP's trainer. For anyone else's model, it does what AllenNLP's own class does."""

    _keeper: Any = None  # a `KeepTrees`, in a run of ours

    def run(self) -> dict[str, Any]:
        """Train, and return the metrics."""
        config = our_config(self.serialization_dir)
        if config and hasattr(self.trainer, "_callbacks"):  # a trainer of the user's may have none
            from sapar_allen.training.kept_trees import KeepTrees  # others' runs need no model

            check_trainer(self.trainer, config)
            mark_run(Path(self.serialization_dir))
            self._keeper = KeepTrees(self.serialization_dir)
            self.trainer._callbacks += [Narrator(self.serialization_dir), self._keeper]
        try:
            metrics = super().run()
        except Exception as error:
            vars(error)["is_from_training"] = True  # and so no mistake in the config
            raise
        if self._keeper and self.trainer._distributed:  # its workers have scored the test set
            self._keeper.write("test")
        return metrics

    def finish(self, metrics: dict[str, Any]) -> None:
        """Score the test set if the config asks for that, and write and show the metrics."""
        is_ours = our_config(self.serialization_dir) is not None
        if is_ours:
            metrics["parameters"] = trained_weights(self.model)
        super().finish(metrics)
        if self._keeper and not self.trainer._distributed:
            self._keeper.write("test")
        if is_ours:
            say_best(metrics, self.serialization_dir)
        if hasattr(self.model, "remark_on_run"):
            self.model.remark_on_run(metrics)
