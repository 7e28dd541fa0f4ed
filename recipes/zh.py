"""Train one stage of the ready model `zh`, and pack it as FOLDER/zh.tar.gz.

The first starts from Chinese BERT. With --start, a model's adapters train for more epochs.
After an interruption, the same command goes on from its last checkpoint.
docs/reference/chinese.md says where to get the corpus.
"""

import json
from pathlib import Path

from stages import CONFIGS, further_stage, options, pack_stage, training_stage

from sapar_allen.corpora.treebank import Treebank
from sapar_allen.files.outputs import written_whole
from sapar_allen.training.examples import Examples, add_long_trees

_LATER_STAGES = {
    "dataset_reader.language": "zh",
    "trainer.callbacks": ["calibrate", "keep_freed_memory", "cpu_int8"],
    "trainer.learning_rate_scheduler.warmup_steps": 40,
    "trainer.checkpointer.save_every_num_batches": 100,
}


def write_data(corpus: Path, data: Path) -> None:
    data.parent.mkdir(parents=True, exist_ok=True)
    with written_whole(data) as unfinished:
        for split in ("train", "dev"):
            Examples(str(corpus / f"{split}.txt"), Treebank()).copy_to(unfinished / split)
        add_long_trees(unfinished / "train")


def main() -> None:
    parser = options(__doc__, corpora=["mctb"])
    parser.add_argument("--start", metavar="MODEL", help="what an earlier stage packed")
    parser.add_argument("--epochs", type=int, default=2, help="after --start (default: 2)")
    args = parser.parse_args()
    folder = args.folder.absolute()
    data, run = folder / "data", folder / "run"
    if not data.exists():
        write_data(args.mctb, data)
    if args.start:
        changes = _LATER_STAGES | json.loads(args.overrides or "{}")
        further_stage(args.start, run, data, changes, epochs=args.epochs, rate_scale=0.5)
    else:
        training_stage(CONFIGS / "zh.jsonnet", run, data, args.overrides)
    pack_stage(run, folder / "zh.tar.gz", data)


if __name__ == "__main__":
    main()
