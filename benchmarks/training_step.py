"""Time training steps over the same trees, here and in benepar.

Both have MiniLM, two factored layers and a POS head, with every parameter trainable. benepar
takes 32 sentences a step, in the sub-batches that it runs fastest. Our side gets the budget of
pieces that covers the trees in as many steps.
"""

import math

import torch
from common import THREADS, options, race, read_trees, report
from rival import MINILM, TWO_LAYERS, Benepar, untrained

from sapar_allen.data.fields import LABELS

BATCH = 32  # sentences in one of benepar's steps


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--benepar", metavar="PYTHON", required=True, help="the Python that has it")
    parser.add_argument("--model", help="an archive, for a lexicon and labels of realistic size")
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    torch.set_num_threads(THREADS)
    trees = read_trees(args.treebank)
    trainer = untrained(trees, args.model, MINILM, **TWO_LAYERS)
    loader = trainer.data_loader
    while len(loader) > math.ceil(len(trees) / BATCH):
        loader.batch_sampler._max_pieces += 16
    for callback in trainer._callbacks:
        callback.on_start(trainer)
    benepar = Benepar(args.benepar, trees, trainer.model.vocab.get_vocab_size(LABELS))
    size = benepar.best_size("train", 96)

    sides = {
        "ours": lambda: trainer._train_epoch(0),
        "benepar": lambda: benepar.run("train", size, len(trees)),
    }
    trainer._checkpointer = None
    times = race(sides, args.rounds)
    results = {f"{name}_ms_a_sentence": 1000 * time / len(trees) for name, time in times.items()}
    results["our_max_pieces"] = loader.batch_sampler._max_pieces
    results |= {"benepar_best_subbatch": size, "speedup": times["benepar"] / times["ours"]}
    report(results, args.json)


if __name__ == "__main__":
    main()
