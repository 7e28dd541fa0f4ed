"""Time training steps over the same trees, here and in benepar.

Both have MiniLM, two factored layers and a POS head, with every parameter trainable. benepar
takes 32 sentences a step, in the sub-batches that it runs fastest. Our side gets the budget of
pieces that covers the trees in as many steps. benepar trains in fp32 alone; ours is timed in fp32
and, on a CPU where it pays, in bfloat16.
"""

import math
from functools import partial
from typing import Any

import torch
from common import THREADS, options, race, read_trees, report
from rival import LIKE_BENEPAR, MINILM, Benepar, untrained

from sapar_allen.archive.vocabulary import LABELS
from sapar_allen.training.precision import multiplies_bfloat16
from sapar_allen.trees.tree import Tree

BATCH = 32  # sentences in one of benepar's steps


def prepared(trees: list[Tree], vocabulary: str | None, callbacks: list[str]) -> Any:
    changes = LIKE_BENEPAR | {"trainer.callbacks": ["keep_freed_memory", *callbacks]}
    trainer = untrained(trees, vocabulary, MINILM, **changes)
    while len(trainer.data_loader) > math.ceil(len(trees) / BATCH):
        trainer.data_loader.batch_sampler._max_pieces += 16
    for callback in trainer._callbacks:
        callback.on_start(trainer)
    trainer._checkpointer = None
    return trainer


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--benepar", metavar="PYTHON", required=True, help="the Python that has it")
    parser.add_argument("--model", help="an archive, for a lexicon and labels of realistic size")
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    torch.set_num_threads(THREADS)
    trees = read_trees(args.treebank)
    trainers = {"fp32": prepared(trees, args.model, [])}
    if multiplies_bfloat16():
        trainers["bfloat16"] = prepared(trees, args.model, ["cpu_bfloat16"])
    benepar = Benepar(args.benepar, trees, trainers["fp32"].model.vocab.get_vocab_size(LABELS))
    size = benepar.best_size("train", 96)

    sides = {name: partial(trainer._train_epoch, 0) for name, trainer in trainers.items()}
    times = race(sides | {"benepar": lambda: benepar.run("train", size, len(trees))}, args.rounds)
    results = {f"{name}_ms_a_sentence": 1000 * time / len(trees) for name, time in times.items()}
    results["our_max_pieces"] = trainers["fp32"].data_loader.batch_sampler._max_pieces
    results["benepar_best_subbatch"] = size
    results["speedup"] = times["benepar"] / times["fp32"]
    if "bfloat16" in times:
        results["speedup_in_bfloat16"] = times["benepar"] / times["bfloat16"]
    report(results, args.json)


if __name__ == "__main__":
    main()
