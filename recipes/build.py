"""Build a ready model: write its data, train it in stages, average, calibrate, pack and score.

The model's folder is RUNS/MODEL. Stage N ends in the packed archive stage-N.tar.gz there, and the
build ends in MODEL.tar.gz and scores.txt. After an interruption, the same command goes on from its
last checkpoint. To go on elsewhere, copy the last stage's archive into the model's folder there.
The model's card in docs/reference says what the folder of corpora holds.

examples:
  python recipes/build.py en --corpora corpora
  python recipes/build.py en_fast --corpora corpora --stop-after 2
"""

import argparse
import filecmp
import shutil
import sys
from pathlib import Path

from commands import call
from ready_models import RECIPES
from recipe import Inputs, Recipe
from stages import StageRun, archive_of

from sapar_allen.errors import InputError, SaparError
from sapar_allen.files.outputs import guarded_output, written_whole

BENCHMARKS = Path(__file__).resolve().parents[1] / "benchmarks"


def build(args: argparse.Namespace) -> None:
    """Run the stages that are still to do, and then score the model if it is complete."""
    recipe, model = RECIPES[args.model], _built_model(args.runs, args.model)
    folder, count = model.parent, len(recipe.stages)
    last = count if args.stop_after is None else args.stop_after
    if not 1 <= last <= count:
        raise InputError(f"--stop-after {last}: {args.model} has the stages 1 to {count}")
    if not args.corpora.is_dir():
        raise InputError(f"--corpora {args.corpora}: no such folder")
    inputs = Inputs(args.corpora.absolute(), _teacher(args, recipe), kept=folder)

    folder.mkdir(parents=True, exist_ok=True)
    with guarded_output(model, []):  # against a second build in the same folder
        for number in range(_last_finished(folder, count) + 1, last + 1):
            print(f"Stage {number} of {count}", flush=True)
            stage = StageRun(recipe, number, folder)
            stage.write_data(inputs)
            if args.data_only:
                print(f"Its trees are in {stage.data}")
                return
            stage.train()
            stage.finish(inputs)
            print(f"Stage {number} is {archive_of(folder, number)}", flush=True)
        if last == count and not args.data_only:
            _deliver(recipe, inputs.corpora, model)


def _built_model(runs: Path, name: str) -> Path:
    return runs.absolute() / name / f"{name}.tar.gz"


def _teacher(args: argparse.Namespace, recipe: Recipe) -> str | None:
    if recipe.teacher is not None:
        return args.teacher or str(_built_model(args.runs, recipe.teacher))
    if args.teacher:
        raise InputError(f"--teacher: {args.model} learns from no teacher")
    return None


def _last_finished(folder: Path, count: int) -> int:
    """Return the last stage that has an archive, or 0. Those before it may be elsewhere."""
    finished = (number for number in range(1, count + 1) if archive_of(folder, number).exists())
    return max(finished, default=0)


def _deliver(recipe: Recipe, corpora: Path, model: Path) -> None:
    """Give the last stage's archive the model's name, and print its scores."""
    last, scores = archive_of(model.parent, len(recipe.stages)), model.with_name("scores.txt")
    if not (model.exists() and filecmp.cmp(last, model, shallow=False)):
        scores.unlink(missing_ok=True)
        with written_whole(model) as unfinished:
            shutil.copy(last, unfinished)
    if not scores.exists():
        with written_whole(scores) as unfinished, unfinished.open("w", encoding="utf-8") as report:
            for script, treebanks in recipe.benchmarks(corpora, model.with_name("scoring")):
                call(BENCHMARKS / script, model, *treebanks, output=report)
    print(scores.read_text("utf-8"))
    print(f"The model is {model}, and these scores are in {scores}")


def main(arguments: list[str] | None = None) -> None:
    layout = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=layout)
    add = parser.add_argument
    add("model", choices=RECIPES)
    add("--corpora", type=Path, required=True, metavar="FOLDER", help="a folder for each corpus")
    add("--runs", type=Path, default=Path("runs"), metavar="RUNS", help="default: %(default)s")
    add("--teacher", metavar="MODEL", help="for a student (default: the one built in RUNS)")
    add("--stop-after", type=int, metavar="N", help="stop once stage N has its archive")
    add("--data-only", action="store_true", help="write the next stage's trees, and stop")
    try:
        build(parser.parse_args(arguments))
    except SaparError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
