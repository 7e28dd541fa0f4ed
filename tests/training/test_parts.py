"""A batch that is run in parts gives the gradient of the whole batch."""

import json

import pytest
import torch
from allennlp.commands.evaluate import evaluate_from_archive
from allennlp.commands.train import TrainModel
from allennlp.common import Params
from hypothesis import given
from hypothesis import strategies as st
from more_itertools import set_partitions

from sapar_allen import read_trees, score
from sapar_allen.modules.heads.head import Head, WordHead
from sapar_allen.training.parts import InParts, cheapest_parts
from tests.shrinking import shrinking_overrides
from tests.support import CONFIGS, PTB, everywhere, run, train_command

WORDS = "model.text_field_embedder.token_embedders.words"


@Head.register("test_capitals")
class Capitals(WordHead):
    names = ("lower", "upper")

    def __init__(self, input_dim: int):
        super().__init__()
        self.layer = torch.nn.Linear(input_dim, 2)

    def forward(self, states):
        return self.layer(states)

    def gold(self, tree):
        return [self.names[word[0].isupper()] for word in tree.words]


@given(st.lists(st.integers(1, 30), min_size=1, max_size=6), st.integers(1, 90), st.integers(0, 40))
def test_no_other_parts_within_the_budget_are_cheaper(sizes, budget, part_cost):
    def padded(part):
        return len(part) * max(sizes[index] for index in part)

    def fits(parts):
        return all(len(part) == 1 or padded(part) <= budget for part in parts)

    def cost(parts):
        return sum(padded(part) + part_cost for part in parts)

    parts = cheapest_parts(sizes, budget, part_cost)
    assert sorted(sum(parts, [])) == list(range(len(sizes))) and fits(parts)
    assert cost(parts) == min(map(cost, filter(fits, set_partitions(range(len(sizes))))))


def one_step(folder, encoder, config, changes, max_pieces):
    """Return the loss and the gradients of a step of AllenNLP's trainer, and its batches' sizes."""
    changes = shrinking_overrides(config, 8, encoder) | everywhere(f"{PTB}#dev") | changes
    changes |= {"data_loader": {"batch_size": 12, "batches_per_epoch": 2}}
    changes |= {"trainer.num_gradient_accumulation_steps": 2, "trainer.callbacks": []}
    changes |= {"trainer.grad_norm": False, "trainer.checkpointer": None}
    params = Params.from_file(CONFIGS / config, changes)
    params.pop("include_in_archive")
    folder.mkdir()
    torch.manual_seed(0)
    trainer = TrainModel.from_params(params, serialization_dir=str(folder), local_rank=0).trainer
    trainer.model.double()  # in fp32, rounding would choose between rival trees that nearly tie
    for module in trainer.model.modules():
        if isinstance(module, torch.nn.Dropout):
            module.p = 0.0
    if max_pieces:
        trainer._callbacks.append(InParts(str(folder), max_pieces))
        trainer._callbacks[-1].on_start(trainer)
    sizes, forward = [], trainer.model.forward

    def counted(**batch):
        sizes.append(len(batch["sentences"]))
        return forward(**batch)

    trainer.model.forward = counted
    metrics = trainer._train_epoch(0)
    weights = trainer.model.named_parameters()
    return metrics["loss"], {name: x.grad for name, x in weights if x.grad is not None}, sizes


EVERY_LOSS = {
    "dataset_reader.function_tags": True,
    f"{WORDS}.splits_words": True,
    "model.heads": {"capitals": {"type": "test_capitals"}},
    "model.loss": {"type": "tree_crf"},
    "model.regularizer": {"regexes": [["span_scorer", {"type": "l2", "alpha": 0.5}]]},
}


@pytest.mark.parametrize(
    "config, changes",
    [
        ("ptb_catsa.jsonnet", {}),
        ("ptb_catsa.jsonnet", EVERY_LOSS),
        ("ptb_seq2seq.jsonnet", {}),
        ("ptb_stock_parser.jsonnet", {}),
    ],
)
def test_the_parts_add_up_to_the_whole_batchs_gradient(tmp_path, tiny_bert, config, changes):
    loss, whole, sizes = one_step(tmp_path / "whole", tiny_bert, config, changes, None)
    parts_loss, summed, part_sizes = one_step(tmp_path / "parts", tiny_bert, config, changes, 50)
    assert sizes == [12, 12] and sum(part_sizes) == 24 and len(part_sizes) > 4
    assert parts_loss == pytest.approx(loss, rel=1e-5)
    torch.testing.assert_close(summed, whole, rtol=1e-5, atol=1e-6)


def test_workers_with_different_numbers_of_parts_train_and_keep_all_the_trees(tmp_path, tiny_bert):
    trees = sorted(read_trees(f"{PTB}#train", reader="ptb"), key=lambda tree: -len(tree.words))
    mixed = [tree for pair in zip(trees[:24], trees[::-1], strict=False) for tree in pair]
    (tmp_path / "uneven").write_text("\n".join(map(str, mixed)))
    changes = everywhere(str(tmp_path / "uneven")) | {"evaluate_on_test": True}
    changes |= {"distributed": {"cuda_devices": [-1, -1]}, "data_loader": {"batch_size": 8}}
    changes |= {"trainer.callbacks": [{"type": "in_parts", "max_pieces": 60}]}
    run(*train_command(tmp_path / "run", tiny_bert, **changes), env={"GLOO_SOCKET_IFNAME": "lo"})

    metrics = json.loads((tmp_path / "run/metrics.json").read_text())
    again = evaluate_from_archive(tmp_path / "run/model.tar.gz", str(tmp_path / "uneven"))
    assert metrics["test_evalb_f1_measure"] == again["evalb_f1_measure"]  # so the weights agree
    for split in ("dev", "test"):
        kept = tmp_path / "run/trees" / f"{split}.trees"
        assert list(read_trees(kept.with_suffix(".gold.trees"))) == mixed
        assert score(mixed, kept, rules="nk").f1 == pytest.approx(100 * again["evalb_f1_measure"])
