"""Sentences a second, from words to brackets, beside the bare int8 encoder and benepar.

MODEL is a named model, or an archive from `sapar export`. The other sides get its encoder, and
benepar also runs in the shape of its own English model, `benepar_en3`.
"""

import os
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import numpy
from common import THREADS, options, race, read_trees, report
from rival import MINILM, Benepar

from sapar_allen import Parser
from sapar_allen.features.batches import batches_within
from sapar_allen.inputs.records import item_of_record
from sapar_allen.runtime.encoder import mask_of, padded
from sapar_allen.runtime.session import Session
from sapar_allen.trees.tree import Tree

T5 = "google-t5/t5-small"


def usual_int8(name: str, layers: int | None, folder: Path) -> Session:
    """The hub's encoder as most people make it fast: traced, and dynamically quantised."""
    import torch
    from onnxruntime.quantization import quantize_dynamic

    from sapar_allen.compat.encoders import pretrained_encoder

    class States(torch.nn.Module):
        def __init__(self) -> None:
            super().__init__()
            self.encoder = pretrained_encoder(name, layers)

        def forward(self, pieces: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
            return self.encoder(input_ids=pieces, attention_mask=mask)[0]

    example, names = torch.tensor([[1, 1, 1], [1, 1, 0]]), ["pieces", "mask"]
    shapes = {"input_names": names, "dynamic_axes": {x: {0: "batch", 1: "length"} for x in names}}
    traced = str(folder / "fp32.onnx")
    torch.onnx.export(States().eval(), (example, example.clone()), traced, dynamo=False, **shapes)
    quantize_dynamic(traced, folder / "int8.onnx", per_channel=True, reduce_range=True)
    return Session(folder / "int8.onnx")


def whole(parser: Any, trees: list[Tree], threads: int) -> Callable[[], Any]:
    def run() -> list[str]:
        parser._engine.backend.use_threads(threads)
        return [result.brackets for result in parser.parse_many(tree.words for tree in trees)]

    return run


def bare(session: Session, parser: Any, trees: list[Tree], threads: int) -> Callable[[], Any]:
    """An encoder alone, on the parser's own batches, tokenised and padded already."""
    engine = parser._engine
    requests = (engine.request(item_of_record({"tokens": tree.words}), {}) for tree in trees)
    pieces = [engine.backend.prepare(x).inputs[0].framed.pieces for x in requests]
    groups = batches_within(engine.batch_pieces, list(map(len, pieces)))[::-1]
    batches = [
        {"pieces": padded(rows), "mask": mask_of(rows).astype(numpy.int64)}
        for rows in ([pieces[k] for k in group] for group in groups)
    ]

    def run() -> None:
        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(lambda batch: len(session(batch)), batches))

    return run


def main() -> None:
    arguments = options(__doc__)
    arguments.add_argument("--model", required=True)
    arguments.add_argument("--encoder", default=MINILM, help="the model's (default: MiniLM-L6)")
    arguments.add_argument("--layers", type=int, help="of that encoder, if the model has not all")
    arguments.add_argument("--benepar", metavar="PYTHON", help="the Python that has benepar")
    arguments.add_argument("--rounds", type=int, default=7)
    args = arguments.parse_args()
    os.environ["OMP_NUM_THREADS"] = str(THREADS)
    trees = read_trees(args.treebank)
    parser = Parser.load(args.model)
    (model,) = parser._engine.backend.models
    with tempfile.TemporaryDirectory() as folder:
        usual = usual_int8(args.encoder, args.layers, Path(folder))
    sides = {
        "parser": whole(parser, trees, THREADS),
        "own_encoder": bare(model.encoder.session, parser, trees, THREADS),
        "usual_int8_encoder": bare(usual, parser, trees, THREADS),
        "parser_on_one_core": whole(parser, trees, 1),
        "own_encoder_on_one_core": bare(model.encoder.session, parser, trees, 1),
    }
    results: dict[str, Any] = {"sentences": len(trees)}
    shapes = {"benepar": (args.encoder, args.layers), "benepar_over_t5": (T5, None)}
    for name, shape in shapes.items() if args.benepar else ():
        benepar = Benepar(args.benepar, trees, len(model.chains) - 1, *shape)
        size = results[f"{name}_best_subbatch"] = benepar.best_size("parse", len(trees))
        sides[name] = partial(benepar.run, "parse", size, len(trees))

    times = race(sides, args.rounds)
    results |= {f"{name}_sentences_a_second": len(trees) / time for name, time in times.items()}
    ours = times.pop("parser")
    report(results | {f"against_{name}": time / ours for name, time in times.items()}, args.json)


if __name__ == "__main__":
    main()
