"""Train small models with benepar 0.2.0 itself, and keep its trees as the oracle for ours.

It runs in benepar's own environment. For each shape it writes FOLDER/SHAPE, as benepar's loader
expects, and FOLDER/SHAPE.trees with that loader's parses of the sentences of TEST.

    python benchmarks/benepar_models.py TRAIN TEST FOLDER --width 128 --steps 600
"""

import argparse
import io
import random
import time
from collections import Counter
from pathlib import Path

import benepar
import nltk
import sentencepiece
import torch
import transformers
from benepar import decode_chart, nkutil, parse_chart, ptb_unescape

# The encoder's family, whether there are factored layers, and whether there is a tag head.
SHAPES = {
    "xlmr_factored_tags": ("xlm-roberta", True, True),
    "xlmr_plain_tags": ("xlm-roberta", False, True),
    "bert_factored": ("bert", True, False),
}


class Example:
    def __init__(self, tree: nltk.Tree) -> None:
        self.tree, self.pos = tree, tree.pos
        self.words = ptb_unescape.ptb_unescape(tree.leaves())
        self.space_after = ptb_unescape.guess_space_after(self.words)


def save_encoder(family: str, words: list[str], args: argparse.Namespace, folder: Path) -> None:
    """The tokenizer's files have the older form, in which the published models have them."""
    folder.mkdir(parents=True, exist_ok=True)
    if family == "bert":
        letters = sorted(set("".join(words)))
        common = [word for word, _ in Counter(words).most_common(args.pieces) if word.isalpha()]
        pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *common]
        pieces += [f"##{letter}" for letter in letters]
        (folder / "vocab.txt").write_text("\n".join(dict.fromkeys(pieces)) + "\n", "utf-8")
        tokenizer = transformers.BertTokenizer(folder / "vocab.txt", do_lower_case=False)
    else:
        model, sizes = io.BytesIO(), {"vocab_size": args.pieces, "hard_vocab_limit": False}
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(words),
            model_writer=model,
            minloglevel=2,
            normalization_rule_name=args.normalization,
            **sizes,
        )
        (folder / "sentencepiece.bpe.model").write_bytes(model.getvalue())
        tokenizer = transformers.XLMRobertaTokenizer(str(folder / "sentencepiece.bpe.model"))
    tokenizer.save_pretrained(folder)
    sizes = {"hidden_size": args.width, "intermediate_size": 4 * args.width}
    sizes |= {"num_hidden_layers": args.layers, "vocab_size": len(tokenizer)}
    sizes |= {"num_attention_heads": max(2, args.width // 64)}
    config = transformers.AutoConfig.for_model(family, max_position_embeddings=514, **sizes)
    transformers.AutoModel.from_config(config).save_pretrained(folder)


def trained(shape: str, trees: list, args: argparse.Namespace) -> parse_chart.ChartParser:
    _, has_layers, has_tags = SHAPES[shape]
    hparams = nkutil.HParams(
        **{"d_model": 2 * args.width, "d_ff": 2 * args.width, "num_heads": 2, "d_kv": 8},
        **{"num_layers": 2, "d_label_hidden": args.width + 2, "d_tag_hidden": args.width},
        **{f"{name}_dropout": 0.05 for name in ("morpho_emb", "attention", "relu", "residual")},
        **{"use_encoder": has_layers, "predict_tags": has_tags, "tag_loss_scale": 5.0},
        **{"use_pretrained": True, "use_chars_lstm": False, "encoder_max_len": 300},
        force_root_constituent=True,
        pretrained_model=str(args.folder / shape),
    )
    tags = sorted({tag for tree in trees for _, tag in tree.pos()})
    tag_ids = {tag: number for number, tag in enumerate(["UNK", *tags])}
    labels = decode_chart.ChartDecoder.build_vocab(trees)
    parser = parse_chart.ChartParser(tag_ids, labels, None, hparams)
    optimizer = torch.optim.Adam(parser.parameters(), lr=2e-3)
    for _ in range(args.steps):
        optimizer.zero_grad()
        batch = list(map(Example, random.sample(trees, 8)))
        for _, part in parser.encode_and_collate_subbatches(batch, 2000):
            parser.compute_loss(part).backward()
        optimizer.step()
    return parser


def save(parser: parse_chart.ChartParser, folder: Path) -> None:
    (folder / "model.safetensors").unlink()
    config = parser.pretrained_model.config
    config.benepar = parser.config
    config.benepar["hparams"]["pretrained_model"] = config._name_or_path = folder.name
    config.save_pretrained(folder)
    torch.save(parser.state_dict(), folder / "benepar_model.bin")


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    for name in ("train", "test", "folder"):
        options.add_argument(name, type=Path)
    for name, default in {"width": 128, "layers": 2, "steps": 600, "pieces": 2000}.items():
        options.add_argument(f"--{name}", type=int, default=default)
    options.add_argument("--normalization", default="nmt_nfkc", help="SentencePiece's rule")
    options.add_argument("--shapes", nargs="+", choices=SHAPES, default=list(SHAPES))
    args = options.parse_args()
    train, test = (
        list(map(nltk.Tree.fromstring, file.read_text("utf-8").splitlines()))
        for file in (args.train, args.test)
    )
    train = [tree for tree in train if len(tree.leaves()) <= 20]
    words = [word for tree in train for word in Example(tree).words]
    sentences = [benepar.InputSentence(escaped_words=tree.leaves()) for tree in test]
    for shape in args.shapes:
        family = SHAPES[shape][0]
        torch.manual_seed(0)
        random.seed(0)
        save_encoder(family, words, args, args.folder / shape)
        save(trained(shape, train, args), args.folder / shape)
        loaded, start = benepar.Parser(str(args.folder / shape)), time.perf_counter()
        parses = [tree.pformat(margin=10**9) for tree in loaded.parse_sents(sentences)]
        print(f"{shape}: {len(parses) / (time.perf_counter() - start):.1f} sentences a second")
        (args.folder / f"{shape}.trees").write_text("\n".join(parses) + "\n", "utf-8")


if __name__ == "__main__":
    main()
