"""The stages that the recipes share. Each is skipped once it is done."""

import argparse
import json
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from en_data import Corpora, Mixture, write_scoring, write_training

from sapar_allen.files.outputs import written_whole
from sapar_allen.training.examples import add_long_trees
from sapar_allen.training.runs import has_checkpoint, is_trained

CONFIGS = Path(__file__).resolve().parents[1] / "training_configs"


def options(
    description: str | None, corpora: Sequence[str] = ("masc", "craft", "mctb")
) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    for corpus in corpora:
        parser.add_argument(f"--{corpus}", type=Path, required=True, metavar="FOLDER")
    parser.add_argument("-o", "--overrides", default="", help="as for `allennlp train`")
    return parser


def call(module: str, *arguments: str | Path, data: Path) -> None:
    command = [sys.executable, "-m", module, *arguments]
    folders = dict.fromkeys(("EN_DIR", "ZH_DIR"), str(data))
    if subprocess.run(command, env=os.environ | folders).returncode:
        sys.exit(f"{module} {arguments[0]} failed. The same command will continue from here")


def data_stage(args: argparse.Namespace, stage: int, mixture: Mixture) -> Path:
    data = args.folder.absolute() / "data"
    if not data.exists():
        args.folder.mkdir(parents=True, exist_ok=True)
        with written_whole(data) as unfinished:
            corpora = Corpora(args.masc, args.craft, args.mctb)
            write_scoring(unfinished / "scoring", corpora)
            write_training(unfinished, corpora, stage, mixture)
            add_long_trees(unfinished / "train")
    return data


def training_stage(config: Path, run: Path, data: Path, overrides: str) -> None:
    if not is_trained(run):
        start = "--recover" if has_checkpoint(run) else "--force"
        options = ("-s", run, start, "-o", overrides, "--include-package", "sapar_allen")
        call("allennlp", "train", config, *options, data=data)


def further_stage(
    start: str, run: Path, data: Path, changes: dict, *, rate_scale: float, epochs: int = 1
) -> None:
    if not is_trained(run):
        trees = (data / "train", "--dev", data / "dev", "--no-long-trees")  # it has them already
        schedule = ("--epochs", str(epochs), "--rate-scale", str(rate_scale))
        options = ("-s", run, *schedule, "-o", json.dumps(changes))
        call("sapar_allen", "finetune", start, *trees, *options, data=data)


def pack_stage(run: Path, packed: Path, data: Path) -> None:
    """A stage that is a little worse on dev is kept too, since it still helps their average."""
    if not packed.exists():
        worse = run / "worse.tar.gz"
        call("sapar_allen", "pack", worse if worse.exists() else run, packed, data=data)
    print(packed)
