"""Train the ready model `en_fast`, and pack it as FOLDER/en_fast.tar.gz.

The student first learns the gold trees of `en`, in FOLDER/gold. It then goes on with those and
with text that `en` has parsed, in FOLDER/taught. Run this again after an interruption.
"""

import json
import lzma
import random
from pathlib import Path

from stages import CONFIGS, call, data_stage, options, pack_stage, training_stage

from sapar_allen.files.outputs import written_whole

SHARE_ALIKE = "CC-BY-SA"  # such text could bind the weights to its licence


def write_text(table: Path, count: int, output: Path) -> None:
    with lzma.open(table, "rt", encoding="utf-8") as lines:
        rows = [line.split("\t", 2) for line in lines]
    sentences = [sentence for _, licence, sentence in rows if licence != SHARE_ALIKE]
    random.Random(1).shuffle(sentences)
    with written_whole(output) as unfinished:
        unfinished.write_text("".join(sentences[:count]), encoding="utf-8")


def main() -> None:
    parser = options(__doc__)
    add = parser.add_argument
    add("--text", type=Path, required=True, metavar="FILE", help="source, licence, sentence")
    add("--sentences", type=int, default=30_000, metavar="N", help="default: %(default)s")
    args = parser.parse_args()
    folder = args.folder.absolute()
    data, gold, taught = data_stage(args, 1, mctb_repeats=2), folder / "gold", folder / "taught"

    training_stage(CONFIGS / "en_fast.jsonnet", gold, data, args.overrides)
    if not (folder / "text.txt").exists():
        write_text(args.text, args.sentences, folder / "text.txt")
    weights = {"type": "pretrained", "weights_file_path": str(gold / "best.th")}
    from_gold = {
        "vocabulary": {"type": "from_files", "directory": str(gold / "vocabulary")},
        "model.initializer": {"regexes": [[".*", weights]]},
        "trainer.num_epochs": 1,
    }
    student = ("--config", CONFIGS / "en_fast.jsonnet", "-o", json.dumps(from_gold))
    trees = ("--gold", data / "train", "--dev", data / "dev")
    text = (folder / "text.txt", "-s", taught)
    call("sapar_allen", "distill", "en", *text, *student, *trees, data=data)
    pack_stage(taught, folder / "en_fast.tar.gz", data)


if __name__ == "__main__":
    main()
