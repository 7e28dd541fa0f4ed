"""The trees that `en` learns from and is scored on, all in one style."""

import random
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path

from made import made_trees
from penn_style import from_mctb, from_revised, with_regular_questions

from sapar_allen.corpora.datapath import all_files
from sapar_allen.corpora.masc import Masc
from sapar_allen.corpora.treebank import Treebank
from sapar_allen.trees.functions import bare_label
from sapar_allen.trees.lengthening import worth_learning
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
WRITTEN = Path(__file__).resolve().parent / "written"

_LONG = 70  # words. Such trees are few, so every stage has all of them
_CRAFT_TREES = 2000  # a stage, of 14,045: one genre must not outweigh the others
_SHORT, _SHORT_SHARE = 4, 0.4  # MASC abounds in headers and one-word turns
_SPLIT_SHARE = 0.1  # of the trees keep their words split at hyphens, as spaCy's tokens are
_MASC_HELD_OUT = 5  # every fifth tree of MASC's dev split. The others are learned
_DEV_TREES = {"masc": 300, "craft": 50}  # checked during training, with all the MCTB's
_RARE_LABELS, _RARE_LONGEST = {"SINV", "UCP", "SQ", "RRC"}, 25  # such trees stand twice
_MADE_ROUNDS = 2  # for a student, which needs more examples of a construction than its teacher


@dataclass(frozen=True)
class Corpora:
    masc: Path
    craft: Path
    mctb: Path


@dataclass(frozen=True)
class Mixture:
    """How much of each source a stage has."""

    mctb_repeats: int = 2  # it is small, and the only corpus that was bracketed in the Penn style
    masc_share: float = 1.0  # a stage with less of it leans towards that style
    learns_written: bool = False  # our own model-labelled trees
    learns_mctb_dev: bool = False  # for a last stage, which is then checked on MASC and CRAFT alone


def write_training(folder: Path, corpora: Corpora, stage: int, mixture: Mixture) -> None:
    """Write train/ and dev/. Each stage has other trees of CRAFT, and other made ones."""
    chance, masc_share = random.Random(stage), mixture.masc_share
    masc_dev, spare = _masc_dev(corpora)
    masc = _styled([*_masc(corpora, "train"), *spare], chance)
    rare = [tree for tree in masc if _is_rare(tree)]
    # A stage that keeps them all draws no number here, so its other draws do not depend on this.
    kept = (tree for tree in masc + rare if masc_share == 1 or chance.random() < masc_share)
    _write(folder / "train/masc.trees", kept)
    _write(folder / "train/made.trees", made_trees(masc, chance))
    if mixture.learns_written:
        written = map(with_regular_questions, Treebank().read(WRITTEN))
        _write(folder / "train/written.trees", written)

    craft = _craft(corpora.craft, CRAFT_TRAIN)
    random.Random(0).shuffle(craft)
    drawn = islice(cycle(craft), (stage - 1) * _CRAFT_TREES, stage * _CRAFT_TREES)
    long = [tree for tree in craft if len(tree.words) > _LONG]
    _write(folder / "train/craft.trees", _styled([*drawn, *long], chance))

    for name, trees in {"masc": masc_dev, "craft": _craft(corpora.craft, CRAFT_DEV)}.items():
        sample = random.Random(0).sample(trees, _DEV_TREES[name])
        _write(folder / "dev" / f"{name}.trees", map(from_revised, sample))
    for domain in MCTB_DOMAINS:
        train, dev = (_mended_mctb(corpora, domain, split) for split in ("train", "dev"))
        if mixture.learns_mctb_dev:
            train += dev
        else:
            _write(folder / "dev" / f"{domain}.trees", dev)
        _write(folder / "train" / f"{domain}.trees", train * mixture.mctb_repeats)


def write_model_labelled(folder: Path, parsed: Path, stage: int) -> None:
    """Add a teacher's trees to train/, with the trees that rules make from them."""
    chance = random.Random(stage)
    read = worth_learning(Treebank(function_tags=True).read(parsed))
    trees = list(map(with_regular_questions, read))
    _write(folder / "train/model-labelled.trees", trees)
    made = (tree for _ in range(_MADE_ROUNDS) for tree in made_trees(trees, chance))
    _write(folder / "train/made-from-model-labelled.trees", dict.fromkeys(made))


def write_scoring(folder: Path, corpora: Corpora) -> None:
    """Write the sets on which the card scores a model."""
    _write(folder / "masc.trees", map(from_revised, _masc(corpora, "test")))
    _write(folder / "craft.trees", map(from_revised, _craft(corpora.craft, CRAFT_DEV)))
    for domain in MCTB_DOMAINS:
        _write(folder / f"{domain}.trees", _mctb(corpora, domain, "test"))  # as published


def _styled(trees: Iterable[Tree], chance: random.Random) -> list[Tree]:
    unique = worth_learning(trees)
    kept = [tree for tree in unique if len(tree.words) > _SHORT or chance.random() < _SHORT_SHARE]
    styled = (from_revised(tree, whole_words=chance.random() > _SPLIT_SHARE) for tree in kept)
    return list(map(with_regular_questions, styled))


def _is_rare(tree: Tree) -> bool:
    labels = {bare_label(bracket.label) for bracket in tree.brackets}
    return len(tree.words) <= _RARE_LONGEST and bool(labels & _RARE_LABELS)


def _masc(corpora: Corpora, split: str) -> list[Tree]:
    return list(Masc(function_tags=True).read(f"{corpora.masc}#{split}"))


def _masc_dev(corpora: Corpora) -> tuple[list[Tree], list[Tree]]:
    """Return the trees that are held out, and those that are not."""
    trees = _masc(corpora, "dev")
    held_out = trees[::_MASC_HELD_OUT]
    taken = {tree.words for tree in held_out}
    return held_out, [tree for tree in trees if tree.words not in taken]


def _mctb(corpora: Corpora, domain: str, split: str) -> list[Tree]:
    return list(Treebank().read(corpora.mctb / f"{domain}.txt"))[MCTB_LINES[split]]


def _mended_mctb(corpora: Corpora, domain: str, split: str) -> list[Tree]:
    return [with_regular_questions(from_mctb(tree)) for tree in _mctb(corpora, domain, split)]


def _craft(folder: Path, articles: str) -> list[Tree]:
    files = {file.name: file for file in all_files(folder)}
    treebank = Treebank(function_tags=True)
    paths = [
        files.get(f"{article}.tree", folder / f"{article}.tree") for article in articles.split()
    ]
    return [tree for path in paths for tree in treebank.read(path)]


def _write(path: Path, trees: Iterable[Tree]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{tree}\n" for tree in trees), encoding="utf-8")
