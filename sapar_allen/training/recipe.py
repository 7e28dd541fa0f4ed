"""Choose an encoder, rates and a number of epochs for a treebank, and write them as a config."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import regex
import transformers

from sapar_allen.errors import InputError
from sapar_allen.trees.tree import Tree

_ANY_LANGUAGE = "FacebookAI/xlm-roberta-base"
_CHINESE = "google-bert/bert-base-chinese"
_PIECES_A_WORD = 1.4  # roughly, which is enough to size the warm-up
_BASE_WIDTH = 768
_HIGHEST_ENCODER_RATE = 2e-3  # the rate of the layers that start from nothing


class Schedule(NamedTuple):
    """How to train on a treebank of up to so many words."""

    most_words: float
    epochs: int
    batch_pieces: int
    encoder_rate: float  # for an encoder of the usual width


# Less data gets more passes and smaller batches, so that it still makes several hundred steps.
_SCHEDULES = (
    Schedule(5_000, epochs=30, batch_pieces=260, encoder_rate=8e-5),
    Schedule(20_000, epochs=16, batch_pieces=260, encoder_rate=8e-5),
    Schedule(100_000, epochs=8, batch_pieces=520, encoder_rate=8e-5),
    Schedule(500_000, epochs=5, batch_pieces=520, encoder_rate=6e-5),
    Schedule(float("inf"), epochs=3, batch_pieces=1040, encoder_rate=4e-5),
)

_CONFIG = """\
// `sapar train` chose this for {trees:,} trees of {words:,} words.
// To change it, edit a copy, and give that to `allennlp train`.
local lib = import 'chart_parser.libsonnet';

lib.parser(
  {data},
  {encoder},
  reader='treebank',
  evalb_rules='{rules}',
  recipe=lib.tuned_recipe(
    epochs={epochs}, encoder_rate={rate:.2g}, warmup_steps={warmup}, batch_pieces={batch_pieces}
  ),
) + {{
{changes}}}
"""


def config_for(
    trees: Sequence[Tree],
    data: Path,
    encoder: str | None,
    epochs: int | None,
    *,
    is_typed: bool = False,
) -> str:
    """Return the jsonnet of a config that suits these training trees.

    Args:
        trees: The training trees.
        data: A folder with the folders `train`, `dev` and perhaps `test`.
        encoder: The user's choice, if any.
        epochs: The user's choice, if any.
        is_typed: Whether the treebank has its typed text, from which a splitter is learned.
    """
    words = sum(len(tree.words) for tree in trees)
    schedule = next(schedule for schedule in _SCHEDULES if words <= schedule.most_words)
    epochs = epochs or schedule.epochs
    steps = epochs * words * _PIECES_A_WORD / schedule.batch_pieces
    is_chinese = _is_chinese(trees)
    encoder = encoder or (_CHINESE if is_chinese else _ANY_LANGUAGE)

    changes = ["dataset_reader+: { function_tags: true },"]
    inputs = json.dumps(encoder)
    if is_chinese and encoder == _CHINESE:  # its pieces are characters, so it can learn the words
        changes = ["dataset_reader+: { function_tags: true, spelling: 'chinese' },"]
        inputs = f"lib.inputs.transformer({inputs}, {{ splits_words: true }})"
    elif is_typed:
        options = "function_tags: true, spelling: 'universal', needs_tokens: true"
        changes = [f"dataset_reader+: {{ {options} }},"]
    if not (data / "test").exists():
        changes += ["test_data_path: null,", "evaluate_on_test: false,"]
    return _CONFIG.format(
        trees=len(trees),
        words=words,
        data=json.dumps(str(data)),
        encoder=inputs,
        rules="spmrl_nk" if is_chinese else "nk",
        epochs=epochs,
        rate=_encoder_rate(schedule, encoder),
        warmup=min(160, int(steps / 10)),
        batch_pieces=schedule.batch_pieces,
        changes="".join(f"  {change}\n" for change in changes),
    )


def _is_chinese(trees: Sequence[Tree]) -> bool:
    """Say if most words have Han characters. In Japanese, far fewer have."""
    words = [word for tree in trees for word in tree.words]
    with_han = sum(1 for word in words if regex.search(r"\p{Han}", word))
    return with_han > 0.6 * len(words)


def _encoder_rate(schedule: Schedule, encoder: str) -> float:
    """Scale the rate to the encoder's width: MiniLM needs a higher one, a large encoder a lower."""
    try:
        config = transformers.AutoConfig.from_pretrained(encoder, trust_remote_code=False)
    except (OSError, ValueError) as error:
        raise InputError(f"the encoder {encoder} cannot be loaded: {error}") from None
    rate = schedule.encoder_rate * (_BASE_WIDTH / config.hidden_size) ** 2
    return min(rate, _HIGHEST_ENCODER_RATE)
