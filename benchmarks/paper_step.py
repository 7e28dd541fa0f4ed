"""Time the training steps of ptb_catsa.jsonnet, against whole padded batches and plain Adam.

Both sides train the same model on the same random batches, and take turns at each batch. Sentences
of over --max-words are left out, since a whole batch with one of those can exhaust the memory.
"""

import random
import tempfile
from functools import partial
from typing import Any

import torch
from allennlp.commands.train import TrainModel
from allennlp.common import Params
from allennlp.data import Instance, allennlp_collate
from common import THREADS, options, report, seconds

from sapar_allen.data.batching import piece_count
from sapar_allen.process import keep_freed_memory
from sapar_allen.training.shipped_configs import find_config

BATCH = 16


def paper_trainer(treebank: str, folder: str) -> Any:
    params = Params.from_file(find_config("ptb_catsa"), ext_vars={"PTB_DIR": treebank})
    params.pop("include_in_archive")
    trainer = TrainModel.from_params(params, serialization_dir=folder, local_rank=0).trainer
    for callback in trainer._callbacks:
        callback.on_start(trainer)
    trainer.model.train()
    return trainer


def step_in_parts(trainer: Any, batch: list[Instance]) -> None:
    trainer.optimizer.zero_grad()
    trainer.batch_outputs(trainer.data_loader.collate_fn(batch), for_training=True)
    trainer.optimizer.step()


def whole_step(trainer: Any, optimizer: torch.optim.Adam, batch: list[Instance]) -> None:
    optimizer.zero_grad()
    trainer.model(**allennlp_collate(batch))["loss"].backward()
    optimizer.step()


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--steps", type=int, default=12)
    parser.add_argument("--max-words", type=int, default=100)
    args = parser.parse_args()
    torch.set_num_threads(THREADS)
    keep_freed_memory()
    with tempfile.TemporaryDirectory() as folder:
        trainer = paper_trainer(args.treebank, folder)
    plain_adam = torch.optim.Adam(trainer.model.parameters(), 1e-5, (0.9, 0.98), 1e-9)
    sides = {
        "whole": partial(whole_step, trainer, plain_adam),
        "in_parts": partial(step_in_parts, trainer),
    }
    instances = [
        instance
        for instance in trainer.data_loader.iter_instances()
        if len(instance["sentences"].metadata.words) <= args.max_words
    ]
    chance = random.Random(1)
    warm_up, *batches = (chance.sample(instances, BATCH) for _ in range(1 + args.steps))
    for step in sides.values():  # an optimizer's first step makes its state
        step(warm_up)
    totals = dict.fromkeys(sides, 0.0)
    for number, batch in enumerate(batches):
        for name in list(sides)[:: -1 if number % 2 else 1]:
            totals[name] += seconds(partial(sides[name], batch))

    results = {f"{name}_seconds_a_step": total / args.steps for name, total in totals.items()}
    sizes = [list(map(piece_count, batch)) for batch in batches]
    results["padded_over_real_pieces"] = BATCH * sum(map(max, sizes)) / sum(map(sum, sizes))
    results["speedup"] = totals["whole"] / totals["in_parts"]
    report(results, args.json)


if __name__ == "__main__":
    main()
