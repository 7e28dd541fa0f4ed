"""The steps of one stage: write its trees, train, pack and average. Each is skipped once done."""

import json
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from average import average
from commands import call
from recipe import Inputs, Recipe, Stage
from thinning import thin

from sapar_allen.archive.run_files import START
from sapar_allen.exporting.packing import pack, unpack_for_training
from sapar_allen.files.outputs import written_whole
from sapar_allen.store.finding import model_config
from sapar_allen.training.examples import add_long_trees
from sapar_allen.training.runs import has_checkpoint, is_trained
from sapar_allen.training.splitting import add_splitter
from sapar_allen.trees.syntax import Typed


def archive_of(folder: Path, stage: int) -> Path:
    """Return where a stage leaves its packed archive, which is all that the next stage needs."""
    return folder / f"stage-{stage}.tar.gz"


@dataclass(frozen=True)
class StageRun:
    """A stage of a recipe, in the model's folder. Until it ends, it works in `stage-N/` there."""

    recipe: Recipe
    number: int  # from 1
    folder: Path

    @property
    def stage(self) -> Stage:
        return self.recipe.stages[self.number - 1]

    @property
    def work(self) -> Path:
        return self.folder / f"stage-{self.number}"

    @property
    def data(self) -> Path:
        return self.work / "data"

    @property
    def run(self) -> Path:
        return self.work / "run"

    @property
    def start(self) -> Path:
        """The archive that it trains on from: that of the stage before, or a thinned copy."""
        return self.work / "thinned.tar.gz" if self.stage.thinning else self._before

    @property
    def _before(self) -> Path:
        return archive_of(self.folder, self.number - 1)

    def write_data(self, inputs: Inputs) -> None:
        """Write the stage's trees, with the long trees that are grown from them."""
        if self.data.exists():
            return
        self.work.mkdir(exist_ok=True)
        with written_whole(self.data) as unfinished:
            self.stage.data.write(unfinished, inputs, self.number)
            add_long_trees(unfinished / "train")

    def train(self) -> None:
        """Train on the stage's trees, from the last checkpoint if there is one."""
        is_unfinished_finetuning = (self.run / START).exists()
        if is_trained(self.run) and not is_unfinished_finetuning:
            return
        if self.number == 1:
            self._train_config()
        else:
            self._finetune()

    def finish(self, inputs: Inputs) -> None:
        """Leave the stage's archive and its metrics, and delete its large working folder."""
        shutil.copy(self.run / "metrics.json", self.folder / f"stage-{self.number}.metrics.json")
        # Weights that are a little worse on dev than their start are kept too: they still help.
        worse = self.run / "worse.tar.gz"
        trained = str(worse if worse.exists() else self.run)
        archive = archive_of(self.folder, self.number)
        if self.recipe.typed_text and self.number == len(self.recipe.stages):
            trained = self._with_splitter(trained, self.recipe.typed_text(inputs.corpora))
        if self.stage.averaged:
            pack(trained, packed := self.work / "trained.tar.gz")
            average([str(self.start), str(packed)], str(self.data / "dev"), archive)
        else:
            pack(trained, archive)
        shutil.rmtree(self.work)

    def _with_splitter(self, model: str, treebanks: Sequence[Sequence[Typed]]) -> str:
        """Return the folder of a copy of a model, to which a splitter has been added."""
        folder = self.work / "with-splitter"
        shutil.rmtree(folder, ignore_errors=True)
        unpack_for_training(model, folder)
        add_splitter(folder, treebanks)
        return str(folder)

    def _train_config(self) -> None:
        overrides = {"trainer.num_epochs": self.stage.epochs, **self.stage.overrides}
        mode = "--recover" if has_checkpoint(self.run) else "--force"
        call(
            *("-m", "allennlp", "train", self.recipe.config, "-s", self.run, mode),
            *("-o", json.dumps(overrides), "--include-package", "sapar_allen"),
            variables={self.recipe.data_variable: str(self.data)},
        )

    def _finetune(self) -> None:
        if self.stage.thinning and not self.start.exists():
            thin(str(self._before), self.data / "train", self.stage.thinning, self.start)
        overrides = _inherited(self.start) | {**self.recipe.later_overrides, **self.stage.overrides}
        call(
            *("-m", "sapar_allen", "finetune", self.start, self.data / "train", "-s", self.run),
            *("--dev", self.data / "dev", "--no-long-trees"),  # the data has them already
            *("--epochs", str(self.stage.epochs), "--rate-scale", str(self.stage.rate_scale)),
            *("-o", json.dumps(overrides)),
        )


def _inherited(start: Path) -> dict[str, object]:
    """Return overrides that keep what `sapar finetune` would reset, as it does for new data."""
    config = model_config(str(start))
    return {
        "dataset_reader.language": config["dataset_reader"].get("language"),
        "trainer.callbacks": config["trainer"]["callbacks"],
        "trainer.checkpointer": config["trainer"]["checkpointer"],
    }
