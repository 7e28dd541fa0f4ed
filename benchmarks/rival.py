"""The parsers that race: ours with untrained heads, and benepar in a process of its own."""

import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from allennlp.commands.train import TrainModel
from allennlp.common import Params
from common import THREADS, seconds

from sapar_allen.trees.tree import Tree

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
CONFIG = Path(__file__).resolve().parents[1] / "training_configs/wsj_sample_catsa.jsonnet"
LIKE_BENEPAR = {
    "model.text_field_embedder.token_embedders.words.both_ends": False,
    "model.text_field_embedder.token_embedders.words.train_pieces": True,
    "model.encoder": {"type": "factored_transformer", "num_layers": 2},
    "model.boundary_product": False,
    "model.loss": {"type": "hinge"},
}


def untrained(trees: list[Tree], vocabulary: str | None, encoder: str, **changes: Any) -> Any:
    """Return the trainer of `wsj_sample_catsa` on these trees."""
    with tempfile.TemporaryDirectory() as folder:
        data = Path(folder, "trees")
        data.write_text("".join(f"{tree}\n" for tree in trees), encoding="utf-8")
        changes |= {
            "train_data_path": str(data),
            "validation_data_path": None,
            "test_data_path": None,
            "dataset_reader.token_indexers.words.model_name": encoder,
            "model.text_field_embedder.token_embedders.words.model_name": encoder,
            "trainer.cuda_device": -1,
        }
        if vocabulary:
            changes["vocabulary"] = {"type": "from_files", "directory": vocabulary}
        params = Params.from_file(CONFIG, changes)
        params.pop("include_in_archive")
        return TrainModel.from_params(params, serialization_dir=folder, local_rank=0).trainer


class Benepar:
    """benepar with two factored layers and as many labels as our side has.

    With `layers`, an encoder of BERT's family keeps only so many.
    """

    def __init__(
        self,
        python: str,
        trees: list[Tree],
        labels: int,
        encoder: str = MINILM,
        layers: int | None = None,
    ) -> None:
        script = Path(__file__).with_name("benepar_side.py")
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self._process = subprocess.Popen([python, script], text=True, **pipes)
        tags = sorted({tag for tree in trees for tag in tree.tags})
        job = {"trees": list(map(str, trees)), "tags": tags, "labels": labels, "encoder": encoder}
        job |= {"layers": layers, "threads": THREADS}
        print(json.dumps(job), file=self._process.stdin, flush=True)

    def run(self, task: str, size: int, count: int) -> None:
        print(json.dumps([task, size, count]), file=self._process.stdin, flush=True)
        if not self._process.stdout.readline():
            raise SystemExit("benepar failed")

    def best_size(self, task: str, count: int) -> int:
        """Return its fastest `subbatch_max_tokens`."""
        self.run(task, 250, 32)
        sizes = (125, 250, 500, 1000)
        return min(sizes, key=lambda size: seconds(lambda: self.run(task, size, count)))
