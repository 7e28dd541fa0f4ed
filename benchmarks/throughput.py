"""Sentences a second, from words to trees, beside the bare encoder and benepar."""

from collections.abc import Callable
from typing import Any

import torch
from allennlp.predictors import Predictor
from common import THREADS, options, race, read_trees, report
from rival import LIKE_BENEPAR, MINILM, Benepar, untrained
from torch.nn.utils.rnn import pad_sequence

from sapar_allen.data.fields import LABELS
from sapar_allen.parsing.batches import batches_within
from sapar_allen.predictors.chart_parser import ChartParserPredictor
from sapar_allen.process import keep_few_kernels, keep_freed_memory
from sapar_allen.scoring.report import Report
from sapar_allen.scoring.rules import load_rules
from sapar_allen.trees.syntax import raw_entries
from sapar_allen.trees.tree import Tree

BERT_BASE = "google-bert/bert-base-cased"


def parsing(predictor: Any, trees: list[Tree]) -> Callable[[], Any]:
    records = [{"tokens": list(tree.words)} for tree in trees]
    return lambda: predictor.predict_batch_json(records)


def bare_encoder(predictor: Any, trees: list[Tree]) -> Callable[[], Any]:
    """The Hugging Face model alone, on the parser's own batches, tokenised and padded already."""
    reader, model = predictor._dataset_reader, predictor._model
    indexer = reader._token_indexers["words"]
    tokens = [reader.text_to_instance(tree.words)["tokens"].tokens for tree in trees]
    pieces = [torch.tensor(indexer.tokens_to_indices(row, None)["pieces"]) for row in tokens]
    batches = [
        [
            pad_sequence([make(pieces[k]) for k in group], True)
            for make in (torch.clone, torch.ones_like)
        ]
        for group in batches_within(predictor._engine.batch_pieces, list(map(len, pieces)))
    ]
    transformer = model.text_field_embedder.token_embedder_words.transformer
    return torch.inference_mode()(lambda: [transformer(*batch)[0].shape for batch in batches])


def f1(predictor: Any, trees: list[Tree]) -> float:
    records = [{"tokens": tree.words, "pos_tags": tree.tags} for tree in trees]
    predicted = [result["trees"] for result in predictor.predict_batch_json(records)]
    scores = Report(load_rules("nk"))
    for pair in zip(raw_entries("", map(str, trees)), raw_entries("", predicted), strict=True):
        scores.add(*pair)
    return scores.everything.scores()["f1"]


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--model", required=True, help="an archive of wsj_sample_catsa")
    parser.add_argument("--int8", help="the same, from `sapar export`")
    parser.add_argument("--benepar", metavar="PYTHON", help="the Python that has benepar")
    parser.add_argument(
        "--bert-base", action="store_true", help="also BERT-base, with untrained heads"
    )
    parser.add_argument("--rounds", type=int, default=7)
    args = parser.parse_args()
    torch.set_num_threads(THREADS)
    keep_few_kernels()  # as in `sapar parse`. Both hold for the bare encoder too
    keep_freed_memory()
    trees = read_trees(args.treebank)

    def variant(encoder: str, **changes: Any) -> ChartParserPredictor:
        trainer = untrained(trees, args.model, encoder, **changes)
        return ChartParserPredictor(trainer.model, trainer.data_loader.reader)

    model = Predictor.from_path(args.model, import_plugins=False)
    results: dict[str, Any] = {"sentences": len(trees), "model_f1": f1(model, trees)}
    sides = {"model": parsing(model, trees), "encoder": bare_encoder(model, trees)}
    if args.int8:
        int8 = Predictor.from_path(args.int8, import_plugins=False)
        results["int8_f1"], sides["int8"] = f1(int8, trees), parsing(int8, trees)
    if args.benepar:
        sides["two_layers"] = parsing(variant(MINILM, **LIKE_BENEPAR), trees)
        benepar = Benepar(args.benepar, trees, model._model.vocab.get_vocab_size(LABELS))
        size = results["benepar_best_subbatch"] = benepar.best_size("parse", len(trees))
        sides["benepar"] = lambda: benepar.run("parse", size, len(trees))
    if args.bert_base:
        base = variant(BERT_BASE)
        sides |= {"bert_base": parsing(base, trees), "bert_base_encoder": bare_encoder(base, trees)}

    times = race(sides, args.rounds)
    results |= {f"{name}_sentences_a_second": len(trees) / time for name, time in times.items()}
    ratios = [(name, "benepar") for name in ("two_layers", "model", "int8")]
    for ours, theirs in [*ratios, ("model", "encoder"), ("bert_base", "bert_base_encoder")]:
        if ours in times and theirs in times:
            results[f"{ours}_against_{theirs}"] = times[theirs] / times[ours]
    report(results, args.json)


if __name__ == "__main__":
    main()
