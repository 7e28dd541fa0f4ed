"""The trees that `en_fast` learns from: the gold ones, and its teacher's for plain text."""

import lzma
import random
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from commands import call
from en_data import GoldTrees, write_trees
from made import made_trees
from penn_style import with_regular_questions
from recipe import Inputs
from statements import Material

from sapar_allen.corpora.treebank import Treebank
from sapar_allen.errors import InputError, ModelNotFoundError
from sapar_allen.files.outputs import written_whole
from sapar_allen.jobs.output import is_complete
from sapar_allen.store.finding import checked_model_name
from sapar_allen.training.lengthening import worth_learning
from sapar_allen.trees.tree import Tree

TEXT = "text/sentences.tsv.xz"

_SHARE_ALIKE = "CC-BY-SA"  # such text could bind the weights to its licence
_MADE_ROUNDS = 2  # a student needs more examples of a construction than its teacher


@dataclass(frozen=True)
class TaughtTrees:
    """Gold trees, the teacher's trees for a share of the text, and trees that rules make."""

    gold: GoldTrees
    text_share: float = 1.0

    def write(self, folder: Path, inputs: Inputs, stage: int) -> None:
        drawing = random.Random(stage)
        drawn = (tree for tree in _model_labelled(inputs) if drawing.random() < self.text_share)
        trees = list(map(with_regular_questions, worth_learning(drawn)))
        write_trees(folder / "train/model-labelled.trees", trees)
        material, chance = Material(trees), random.Random(stage)
        made = (tree for _ in range(_MADE_ROUNDS) for tree in made_trees(material, chance))
        write_trees(folder / "train/made-from-model-labelled.trees", dict.fromkeys(made))
        self.gold.write(folder, inputs, stage)


def usable_sentences(table: Path) -> Iterator[str]:
    """Yield the sentences of the table whose licence lets a ready model learn them."""
    if not table.is_file():
        raise InputError(f"{table}: no such file")
    with lzma.open(table, "rt", encoding="utf-8") as lines:
        for number, line in enumerate(lines, start=1):
            columns = line.rstrip("\n").split("\t", 2)
            if len(columns) < 3:
                raise InputError(f"{table}, line {number}: it needs a source, licence and sentence")
            _, licence, sentence = columns
            if licence != _SHARE_ALIKE:
                yield sentence


def _model_labelled(inputs: Inputs) -> Iterator[Tree]:
    """Return the teacher's trees for the text. It parses the text once, for all the stages."""
    text, trees = inputs.kept / "text.txt", inputs.kept / "model-labelled.trees"
    if not is_complete(trees):
        teacher = _found(str(inputs.teacher))
        if not text.exists():
            lines = "".join(f"{line}\n" for line in usable_sentences(inputs.corpora / TEXT))
            with written_whole(text) as unfinished:
                unfinished.write_text(lines, encoding="utf-8")
        wishes = ("--function-tags", "--any-language")
        call("-m", "sapar_allen", "parse", teacher, text, *wishes, "-o", trees)
    return Treebank(function_tags=True).read(trees)


def _found(teacher: str) -> str:
    try:
        return checked_model_name(teacher)
    except ModelNotFoundError:
        advice = "Build it first, or name another with --teacher"
        raise InputError(f"there is no teacher {teacher}. {advice}") from None
