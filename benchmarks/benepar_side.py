"""benepar's side of a race. It runs in benepar's own environment, and serves `rival.Benepar`.

The first line of input describes the job. Each later line names a task and a sub-batch size, and is
answered when the task is done. The heads are untrained, which does not change the arithmetic.
"""

import json
import random
import sys

import nltk
import torch
from benepar import decode_chart, nkutil, parse_chart

BATCH = 32  # sentences in a training step, as in benepar's trainer


class Example:
    def __init__(self, text: str, *, with_tree: bool) -> None:
        tree = nltk.Tree.fromstring(text)
        self.tagged = tree.pos()
        self.words = tree.leaves()
        self.space_after = [True] * len(self.words)
        self.tree = tree if with_tree else None

    def pos(self) -> list[tuple[str, str]]:
        return self.tagged


def build(job: dict) -> parse_chart.ChartParser:
    tags = {tag: number for number, tag in enumerate(job["tags"])}
    labels = decode_chart.ChartDecoder.build_vocab(map(nltk.Tree.fromstring, job["trees"]))
    labels |= {f"L{number}": number for number in range(len(labels), job["labels"] + 1)}
    sizes = {"d_model": 1024, "d_ff": 2048, "num_heads": 8, "d_kv": 64, "encoder_max_len": 512}
    sizes |= {"num_layers": 2, "d_label_hidden": 250, "d_tag_hidden": 250}
    dropouts = {"morpho_emb": 0.2, "attention": 0.2, "relu": 0.1, "residual": 0.2}
    hparams = nkutil.HParams(
        **sizes,
        **{f"{name}_dropout": rate for name, rate in dropouts.items()},
        **dict.fromkeys(("use_pretrained", "use_encoder", "predict_tags"), True),
        **dict.fromkeys(("use_chars_lstm", "force_root_constituent"), False),
        pretrained_model=job["encoder"],
        tag_loss_scale=5.0,
    )
    parser = parse_chart.ChartParser(tags, labels, None, hparams)
    if job["layers"]:
        del parser.pretrained_model.encoder.layer[job["layers"] :]
    return parser


def main() -> None:
    job = json.loads(sys.stdin.readline())
    torch.set_num_threads(job["threads"])
    parser = build(job)
    optimizer = torch.optim.Adam(parser.parameters(), lr=1e-5)
    plain, gold = ([Example(text, with_tree=x) for text in job["trees"]] for x in (False, True))
    random.Random(0).shuffle(gold)
    for line in sys.stdin:
        task, size, count = json.loads(line)
        if task == "parse":
            parser.parse(plain[:count], subbatch_max_tokens=size)
        for start in range(0, count if task == "train" else 0, BATCH):
            optimizer.zero_grad()
            for _, part in parser.encode_and_collate_subbatches(gold[start : start + BATCH], size):
                parser.compute_loss(part).backward()
            optimizer.step()
        print("done", flush=True)


if __name__ == "__main__":
    main()
