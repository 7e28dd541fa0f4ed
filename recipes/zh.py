"""Train the ready model `zh`, and pack it as FOLDER/zh.tar.gz.

After an interruption, the same command goes on from its last checkpoint.
docs/reference/chinese.md says where to get the corpus.
"""

from pathlib import Path

from stages import CONFIGS, options, pack_stage, training_stage

from sapar_allen.corpora.treebank import Treebank
from sapar_allen.files.outputs import written_whole
from sapar_allen.training.examples import Examples, add_long_trees


def write_data(corpus: Path, data: Path) -> None:
    data.parent.mkdir(parents=True, exist_ok=True)
    with written_whole(data) as unfinished:
        for split in ("train", "dev"):
            Examples(str(corpus / f"{split}.txt"), Treebank()).copy_to(unfinished / split)
        add_long_trees(unfinished / "train")


def main() -> None:
    args = options(__doc__, corpora=["mctb"]).parse_args()
    folder = args.folder.absolute()
    data = folder / "data"
    if not data.exists():
        write_data(args.mctb, data)
    training_stage(CONFIGS / "zh.jsonnet", folder / "run", data, args.overrides)
    pack_stage(folder / "run", folder / "zh.tar.gz", data)


if __name__ == "__main__":
    main()
