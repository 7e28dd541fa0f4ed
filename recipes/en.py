"""Train the ready model `en`: write its data, train, and pack it as FOLDER/en.tar.gz.

Run it again after an interruption. It skips the stages that are done, and training goes on from
its last checkpoint. docs/english.md says where to get the three corpora.
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path

from en_data import write_data

CONFIG = Path(__file__).parents[1] / "training_configs/en.jsonnet"


def call(module: str, *arguments: str | Path, data: Path) -> None:
    command = [sys.executable, "-m", module, *arguments]
    if subprocess.run(command, env=os.environ | {"EN_DIR": str(data)}).returncode:
        sys.exit(f"{module} {arguments[0]} failed. The same command will continue from here")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    for corpus in ("masc", "craft", "mctb"):
        parser.add_argument(f"--{corpus}", type=Path, required=True, metavar="FOLDER")
    parser.add_argument("-o", "--overrides", default="", help="as for `allennlp train`")
    args = parser.parse_args()
    folder = args.folder.absolute()
    data, run, packed = folder / "data", folder / "run", folder / "en.tar.gz"

    if not data.exists():
        unfinished = folder / "data.unfinished"
        write_data(unfinished, args.masc, args.craft, args.mctb)
        unfinished.rename(data)
    # Ctrl-C leaves an archive too, but only a finished run has its metrics.
    if not ((run / "metrics.json").exists() and (run / "model.tar.gz").exists()):
        start = "--recover" if any(run.glob("training_state_*.th")) else "--force"
        options = ("-s", run, start, "-o", args.overrides, "--include-package", "sapar_allen")
        call("allennlp", "train", CONFIG, *options, data=data)
    if not packed.exists():
        call("sapar_allen", "pack", run, packed, data=data)
    print(packed)


if __name__ == "__main__":
    main()
