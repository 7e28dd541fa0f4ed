"""Sentences a second for `ptb_catsa`, the paper's parser, beside its bare encoder.

The encoder has the shape of BERT-large. All weights are random, so this needs no network.
"""

import argparse
import os
import random
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
import transformers
from allennlp.commands.train import TrainModel
from allennlp.common import Params
from common import race, report
from torch.nn.utils.rnn import pad_sequence

from sapar_allen import read_trees
from sapar_allen.features.batches import batches_within
from sapar_allen.predictors.chart_parser import ChartParserPredictor

CLONE = Path(__file__).resolve().parents[1]
LARGE = {"hidden_size": 1024, "num_hidden_layers": 24, "num_attention_heads": 16}
LENGTHS = (5, 45)  # words, and as many pieces


def build(folder: Path, words: list[str], cuda_device: int) -> ChartParserPredictor:
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(set(words))]
    config = transformers.BertConfig(vocab_size=len(pieces), intermediate_size=4096, **LARGE)
    transformers.BertModel(config).save_pretrained(folder / "bert")
    (folder / "bert/vocab.txt").write_text("\n".join(pieces), encoding="utf-8")
    os.environ["PTB_DIR"] = str(CLONE / "fixtures/ptb")
    changes = {
        "dataset_reader.token_indexers.words.model_name": str(folder / "bert"),
        "model.text_field_embedder.token_embedders.words.model_name": str(folder / "bert"),
        "trainer.cuda_device": cuda_device,
    }
    params = Params.from_file(CLONE / "training_configs/ptb_catsa.jsonnet", changes)
    params.pop("include_in_archive")
    trainer = TrainModel.from_params(params, serialization_dir=str(folder), local_rank=0).trainer
    return ChartParserPredictor(trainer.model, trainer.data_loader.reader)


def bare_encoder(predictor: Any, lengths: list[int]) -> Callable[[], Any]:
    """The Hugging Face model alone, on batches like the parser's, which are on the device."""
    transformer = predictor._model.text_field_embedder.token_embedder_words.transformer
    rows = [torch.ones(length + 2, dtype=torch.long) for length in lengths]
    groups = batches_within(predictor._engine.batch_pieces, list(map(len, rows)))
    batches = [pad_sequence([rows[k] for k in x], True).to(transformer.device) for x in groups]
    return torch.inference_mode()(lambda: [transformer(x, x)[0] for x in batches][-1].sum().item())


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--cuda-device", type=int, default=0, help="or -1, for a short CPU run")
    options.add_argument("--json", action="store_true")
    args = options.parse_args()
    on_gpu = args.cuda_device >= 0
    trees = read_trees(f"{CLONE}/fixtures/ptb#train", reader="ptb")
    words = [word.lower() for tree in trees for word in tree.words if word.isalpha()]
    chance = random.Random(1)
    starts = chance.choices(range(len(words) - max(LENGTHS)), k=2048 if on_gpu else 16)
    records = [{"tokens": words[x : x + chance.randint(*LENGTHS)]} for x in starts]
    with tempfile.TemporaryDirectory() as folder:
        predictor = build(Path(folder), words, args.cuda_device)
    sides = {
        "parser": lambda: [x["trees"] for x in predictor.predict_batch_json(records)],
        "encoder": bare_encoder(predictor, [len(x["tokens"]) for x in records]),
    }
    results: dict[str, Any] = {
        "device": torch.cuda.get_device_name(args.cuda_device) if on_gpu else "CPU"
    }
    for precision in ("fp32", "bfloat16") if on_gpu else ("fp32",):
        with torch.autocast("cuda" if on_gpu else "cpu", torch.bfloat16, precision != "fp32"):
            times = race(sides, rounds=3)
        for name, seconds in times.items():
            results[f"{name}_{precision}_sentences_a_second"] = len(records) / seconds
    report(results, args.json)


if __name__ == "__main__":
    main()
