"""The trees that `en` learns from and is scored on, all in one style."""

import random
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path

from made import informal_trees, made_trees
from penn_style import from_mctb, from_revised, with_regular_questions
from recipe import Benchmark, Inputs
from statements import Material

from sapar_allen.corpora.datapath import all_files
from sapar_allen.corpora.masc import Masc
from sapar_allen.corpora.ptb import PennTreebank
from sapar_allen.corpora.treebank import Treebank
from sapar_allen.training.lengthening import worth_learning
from sapar_allen.trees.functions import bare_label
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
_MCTB_REPEATS = 2  # it is small, and the only corpus that was bracketed in the Penn style
_SHORT, _SHORT_SHARE = 4, 0.4  # MASC abounds in headers and one-word turns
_SPLIT_SHARE = 0.1  # of the trees keep their words split at hyphens, as spaCy's tokens are
_MASC_HELD_OUT = 5  # every fifth tree of MASC's dev split. The others are learned
_DEV_TREES = {"masc": 300, "craft": 50}  # checked during training, with all the MCTB's
_RARE_LABELS, _RARE_LONGEST = {"SINV", "UCP", "SQ", "RRC"}, 25  # such trees stand twice

# Corpora that no model learns, and that a build can do without: each one's place, split and reader.
_ONLY_FOR_SCORING = {
    "wsj": ("nltk_data/corpora/treebank/combined", "#test", PennTreebank(function_tags=True)),
    "genia": ("genia/test.trees", "", Treebank(drop_spare_s=True)),
    "questions": ("questions/dev.txt", "", Treebank(function_tags=True)),
}
_NOT_POOLED = ("genia", "questions")


@dataclass(frozen=True)
class GoldTrees:
    """One stage's trees of MASC, CRAFT and the MCTB, with our written ones and those made by rule.

    Attributes:
        masc_share: How much of MASC it has. With less, it leans towards the MCTB's Penn style.
        craft_count: How many of CRAFT's 14,045 it has. One genre must not outweigh the others.
        learns_mctb_dev: If true, it learns the MCTB's dev lines, so that MASC and CRAFT alone
            check it. That is for a last stage.
    """

    masc_share: float = 1.0
    craft_count: int = 7000
    learns_mctb_dev: bool = False

    def write(self, folder: Path, inputs: Inputs, stage: int) -> None:
        chance = random.Random(stage)
        self._write_masc(folder, inputs.corpora, chance)
        self._write_craft(folder, inputs.corpora, stage, chance)
        self._write_mctb(folder, inputs.corpora)
        written = map(with_regular_questions, Treebank().read(WRITTEN))
        write_trees(folder / "train/written.trees", written)

    def _write_masc(self, folder: Path, corpora: Path, chance: random.Random) -> None:
        held_out, spare = _masc_dev(corpora)
        masc = _styled([*_masc(corpora, "train"), *spare], chance)
        rare = [tree for tree in masc if _is_rare(tree)]
        kept = (tree for tree in masc + rare if chance.random() < self.masc_share)
        write_trees(folder / "train/masc.trees", kept)
        material = Material(masc)
        write_trees(folder / "train/made.trees", made_trees(material, chance))
        write_trees(folder / "train/informal.trees", informal_trees(material, chance))
        _write_dev_sample(folder, "masc", held_out)

    def _write_craft(self, folder: Path, corpora: Path, stage: int, chance: random.Random) -> None:
        """Write the stage's share of CRAFT. Each stage starts at another of its halves."""
        craft = craft_trees(corpora, CRAFT_TRAIN)
        random.Random(0).shuffle(craft)
        first = (stage - 1) * len(craft) // 2
        drawn = islice(cycle(craft), first, first + self.craft_count)
        long = [tree for tree in craft if len(tree.words) > _LONG]
        write_trees(folder / "train/craft.trees", _styled([*drawn, *long], chance))
        _write_dev_sample(folder, "craft", craft_trees(corpora, CRAFT_DEV))

    def _write_mctb(self, folder: Path, corpora: Path) -> None:
        for domain in MCTB_DOMAINS:
            train, dev = (_mended_mctb(corpora, domain, split) for split in ("train", "dev"))
            if self.learns_mctb_dev:
                train += dev
            else:
                write_trees(folder / "dev" / f"{domain}.trees", dev)
            write_trees(folder / "train" / f"{domain}.trees", train * _MCTB_REPEATS)


def english_benchmarks(corpora: Path, folder: Path) -> list[Benchmark]:
    """Write the test sets of the models' card, and return the benchmarks that score them.

    The card's table by length pools the first benchmark's sets.
    """
    sets: dict[str, Iterable[Tree]] = {
        "masc": map(from_revised, _masc(corpora, "test")),
        "craft": map(from_revised, craft_trees(corpora, CRAFT_DEV)),
        **{domain: _mctb(corpora, domain, "test") for domain in MCTB_DOMAINS},  # as published
    }
    for name, (location, split, treebank) in _ONLY_FOR_SCORING.items():
        if (corpora / location).exists():
            sets[name] = treebank.read(f"{corpora / location}{split}")
        else:
            print(f"The model is not scored on {name}, since there is no {corpora / location}")
    pooled: list[Path] = []
    apart: list[Path] = []
    for name, trees in sets.items():
        write_trees(file := folder / f"{name}.trees", trees)
        (apart if name in _NOT_POOLED else pooled).append(file)
    return [Benchmark("english.py", files) for files in (pooled, apart) if files]


def write_trees(path: Path, trees: Iterable[Tree]) -> None:
    """Write a tree on each line. With no trees, write no file, since a reader would refuse it."""
    if lines := "".join(f"{tree}\n" for tree in trees):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(lines, encoding="utf-8")


def _write_dev_sample(folder: Path, corpus: str, trees: list[Tree]) -> None:
    sample = random.Random(0).sample(trees, min(len(trees), _DEV_TREES[corpus]))
    write_trees(folder / "dev" / f"{corpus}.trees", map(from_revised, sample))


def _styled(trees: Iterable[Tree], chance: random.Random) -> list[Tree]:
    unique = worth_learning(trees)
    kept = [tree for tree in unique if len(tree.words) > _SHORT or chance.random() < _SHORT_SHARE]
    styled = (from_revised(tree, whole_words=chance.random() > _SPLIT_SHARE) for tree in kept)
    return list(map(with_regular_questions, styled))


def _is_rare(tree: Tree) -> bool:
    labels = {bare_label(bracket.label) for bracket in tree.brackets}
    return len(tree.words) <= _RARE_LONGEST and bool(labels & _RARE_LABELS)


def _masc(corpora: Path, split: str) -> list[Tree]:
    return list(Masc(function_tags=True).read(f"{corpora / 'masc'}#{split}"))


def _masc_dev(corpora: Path) -> tuple[list[Tree], list[Tree]]:
    """Return the trees that are held out, and those that are not."""
    trees = _masc(corpora, "dev")
    held_out = trees[::_MASC_HELD_OUT]
    taken = {tree.words for tree in held_out}
    return held_out, [tree for tree in trees if tree.words not in taken]


def _mctb(corpora: Path, domain: str, split: str) -> list[Tree]:
    return list(Treebank().read(corpora / "mctb_en" / f"{domain}.txt"))[MCTB_LINES[split]]


def _mended_mctb(corpora: Path, domain: str, split: str) -> list[Tree]:
    return [with_regular_questions(from_mctb(tree)) for tree in _mctb(corpora, domain, split)]


def craft_trees(corpora: Path, articles: str, *, traces: bool = False) -> list[Tree]:
    """Return the trees of some of CRAFT's articles, given by their ids."""
    folder = corpora / "craft"
    files = {file.name: file for file in all_files(folder)}
    treebank = Treebank(function_tags=True, traces=traces)
    paths = [
        files.get(f"{article}.tree", folder / f"{article}.tree") for article in articles.split()
    ]
    return [tree for path in paths for tree in treebank.read(path)]
