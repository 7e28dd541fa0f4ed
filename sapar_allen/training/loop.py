"""A run of one of our models has its config checked first, and says how it goes."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from allennlp.commands.train import TrainModel

from sapar_allen.archive.configs import is_our_config, our_config
from sapar_allen.training.config_checks import check_trainer, prepare_config
from sapar_allen.training.console import Narrator, say_best


def train_model(
    stock: Callable[..., Any],
    params: Any,
    serialization_dir: Any,
    recover: bool = False,
    *args: Any,
    **kwargs: Any,
) -> Any:
    """This stands around AllenNLP's function: see `compat/extension_points.py`."""
    if is_our_config(params.params):
        prepare_config(params.params, Path(serialization_dir) if recover else None)
    return stock(params, serialization_dir, recover, *args, **kwargs)


@TrainModel.register("default", constructor="from_partial_objects", exist_ok=True)
class NarratedTraining(TrainModel):
    """For anyone else's model, it does what AllenNLP's own class does."""

    def run(self) -> dict[str, Any]:
        config = our_config(self.serialization_dir)
        if config and hasattr(self.trainer, "_callbacks"):  # a trainer of the user's may have none
            check_trainer(self.trainer, config)
            self.trainer._callbacks.append(Narrator(self.serialization_dir))
        try:
            return super().run()
        except Exception as error:
            vars(error)["is_from_training"] = True  # and so no mistake in the config
            raise

    def finish(self, metrics: dict[str, Any]) -> None:
        super().finish(metrics)
        if our_config(self.serialization_dir):
            say_best(metrics, self.serialization_dir)
        if hasattr(self.model, "remark_on_run"):
            self.model.remark_on_run(metrics)
