"""The trees that `en` learns from and is scored on, all in one style."""

import random
from collections.abc import Iterable
from pathlib import Path

from sapar_allen.corpora.datapath import all_files
from sapar_allen.corpora.masc import Masc
from sapar_allen.corpora.penn_style import from_mctb, from_revised
from sapar_allen.corpora.treebank import Treebank
from sapar_allen.trees.tree import Tree

# By PubMed id. The text of these articles is under CC BY, as their trees are.
CRAFT_TRAIN = """
14737183 15314655 15314659 15320950 15328533 15345036 15492776 15550985 15588329 15630473 15676071
15760270 15819996 15836427 15876356 15921521 15938754 16098226 16103912 16109169 16110338 16121255
16121256 16216087 16255782 16279840 16362077 16433929 16462940 16504143 16504174 16507151 16539743
16579849 16628246 16670015 16700629 17002498 17020410 17022820 17078885 17083276
"""
CRAFT_DEV = """
17194222 17244351 17425782 17447844 17590087 17608565 17696610
"""
MCTB_DOMAINS = ("dialogue", "forum", "law")
MCTB_LINES = {"train": slice(0, 700), "dev": slice(700, 800), "test": slice(800, 1000)}

_LONGEST = 70  # words. Longer sentences are few, and cost the most
_CRAFT_TREES = 2500  # of 14,045: one genre must not outweigh the others
_MCTB_REPEATS = 2  # it is small, and the only corpus that was bracketed in the Penn style
_SHORT, _SHORT_SHARE = 4, 0.5  # MASC abounds in headers and one-word turns
_SPLIT_SHARE = 0.1  # of the trees keep their words split at hyphens, as spaCy's tokens are
_DEV_TREES = {"masc": 500, "craft": 100}  # checked during training, with all the MCTB's


def write_data(folder: Path, masc: Path, craft: Path, mctb: Path) -> None:
    """Write train/ and dev/ for the trainer, and scoring/ for the model card."""
    chance = random.Random(1)
    corpus = Masc(function_tags=True)
    revised = {
        "masc": list(corpus.read(f"{masc}#train")),
        "craft": chance.sample(_craft(craft, CRAFT_TRAIN), _CRAFT_TREES),
    }
    for name, trees in revised.items():
        unique = {tree.words: tree for tree in trees if len(tree.words) <= _LONGEST}.values()
        kept = [x for x in unique if len(x.words) > _SHORT or chance.random() < _SHORT_SHARE]
        styled = (from_revised(x, whole_words=chance.random() > _SPLIT_SHARE) for x in kept)
        _write(folder / "train" / f"{name}.trees", styled)

    dev = {"masc": list(corpus.read(f"{masc}#dev")), "craft": _craft(craft, CRAFT_DEV)}
    for name, trees in dev.items():
        sample = chance.sample(trees, _DEV_TREES[name])
        _write(folder / "dev" / f"{name}.trees", map(from_revised, sample))
    _write(folder / "scoring/masc.trees", map(from_revised, corpus.read(f"{masc}#test")))
    _write(folder / "scoring/craft.trees", map(from_revised, dev["craft"]))

    for domain in MCTB_DOMAINS:
        trees = list(Treebank().read(mctb / f"{domain}.txt"))
        train = trees[MCTB_LINES["train"]] * _MCTB_REPEATS
        _write(folder / "train" / f"{domain}.trees", map(from_mctb, train))
        _write(folder / "dev" / f"{domain}.trees", map(from_mctb, trees[MCTB_LINES["dev"]]))
        _write(folder / "scoring" / f"{domain}.trees", trees[MCTB_LINES["test"]])  # as published


def _craft(folder: Path, articles: str) -> list[Tree]:
    files = {file.name: file for file in all_files(folder)}
    treebank = Treebank(function_tags=True)
    paths = [files.get(f"{x}.tree", folder / f"{x}.tree") for x in articles.split()]
    return [tree for path in paths for tree in treebank.read(path)]


def _write(path: Path, trees: Iterable[Tree]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{tree}\n" for tree in trees), encoding="utf-8")
