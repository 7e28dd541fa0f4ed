"""Train one stage of the ready model `en_fast`, and pack it as FOLDER/en_fast.tar.gz.

The student learns the gold trees of `en`, and a part of the text, which `en` parses for it. Each
stage has another part. After an interruption, the same command goes on from where it was.
"""

import argparse
import json
import lzma
import random
from itertools import cycle, islice
from pathlib import Path

from en_data import Corpora, Mixture, write_model_labelled, write_scoring, write_training
from stages import CONFIGS, call, further_stage, options, pack_stage, training_stage

from sapar_allen.archive.run_files import WEIGHTS
from sapar_allen.exporting.packing import unpack_for_training
from sapar_allen.files.outputs import written_whole
from sapar_allen.parsing.bulk.output import is_complete
from sapar_allen.training.examples import add_long_trees

SHARE_ALIKE = "CC-BY-SA"  # such text could bind the weights to its licence
STATEMENTS = 30_000  # in a stage. Questions are few, so every stage has them all
STAGES = {1: Mixture(), 2: Mixture(), 3: Mixture(), 4: Mixture(masc_share=0.6, learns_written=True)}
_GOLD_STAGES = 2  # the trees of `en`'s first stages are left to it, so that these are new
_LATER_STAGES = {
    "dataset_reader.language": "en",
    "trainer.learning_rate_scheduler.warmup_steps": 60,
    "trainer.checkpointer.save_every_num_batches": 500,
}


def text_of_stage(table: Path, stage: int) -> list[str]:
    with lzma.open(table, "rt", encoding="utf-8") as lines:
        rows = [line.split("\t", 2) for line in lines]
    sentences = [sentence for _, licence, sentence in rows if licence != SHARE_ALIKE]
    random.Random(1).shuffle(sentences)
    statements = [sentence for sentence in sentences if not _is_question(sentence)]
    questions = list(filter(_is_question, sentences))
    if len(statements) > STATEMENTS:  # once all have had a turn, the first come again
        places = (stage - 1) * STATEMENTS, stage * STATEMENTS
        statements = list(islice(cycle(statements), *places))
    return questions + statements


def _is_question(sentence: str) -> bool:
    return sentence.rstrip("\"”’')\n").endswith("?")


def write_data(args: argparse.Namespace, folder: Path, data: Path) -> None:
    text, labelled = folder / "text.txt", folder / "model-labelled.trees"
    if not text.exists():
        with written_whole(text) as unfinished:
            unfinished.write_text("".join(text_of_stage(args.text, args.stage)), encoding="utf-8")
    if not is_complete(labelled):
        wishes = ("--function-tags", "--any-language", "-o", labelled)
        call("sapar_allen", "parse", "en", text, *wishes, data=data)
    with written_whole(data) as unfinished:
        corpora = Corpora(args.masc, args.craft, args.mctb)
        write_scoring(unfinished / "scoring", corpora)
        write_training(unfinished, corpora, _GOLD_STAGES + args.stage, STAGES[args.stage])
        write_model_labelled(unfinished, labelled, args.stage)
        add_long_trees(unfinished / "train")


def with_encoder_of(model: str, folder: Path) -> dict:
    """Return the overrides that start the encoder from that model's."""
    if not folder.exists():
        with written_whole(folder) as unfinished:
            unfinished.mkdir()
            unpack_for_training(model, unfinished)
    encoder = {"type": "grown", "weights_file_path": str(folder / WEIGHTS)}
    return {"model.initializer": {"regexes": [[r"\.transformer\.", encoder]]}}


def main() -> None:
    parser = options(__doc__)
    add, first_weights = parser.add_argument, parser.add_mutually_exclusive_group()
    add("--text", type=Path, required=True, metavar="FILE", help="source, licence, sentence")
    add("--stage", type=int, choices=STAGES, default=1)
    first_weights.add_argument("--start", metavar="MODEL", help="go on from all its weights")
    first_weights.add_argument("--encoder-of", metavar="MODEL", help="or from its encoder alone")
    args = parser.parse_args()
    folder, changes = args.folder.absolute(), json.loads(args.overrides or "{}")
    data, run = folder / "data", folder / "run"
    folder.mkdir(parents=True, exist_ok=True)
    if not data.exists():
        write_data(args, folder, data)
    if args.start:
        further_stage(args.start, run, data, _LATER_STAGES | changes, rate_scale=0.7)
    else:
        if args.encoder_of:
            changes |= with_encoder_of(args.encoder_of, folder / "start")
        training_stage(CONFIGS / "en_fast.jsonnet", run, data, json.dumps(changes))
    pack_stage(run, folder / "en_fast.tar.gz", data)


if __name__ == "__main__":
    main()
