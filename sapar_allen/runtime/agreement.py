"""How far a model's trees in int8 are those that it has in fp32."""

import random
from collections.abc import Iterator
from pathlib import Path

from sapar_allen.archive.runtime import Runtime, load_description
from sapar_allen.decoding.request import Request
from sapar_allen.runtime.backend import OnnxBackend
from sapar_allen.runtime.exported_model import ExportedModel
from sapar_allen.text.sentence import Sentence
from sapar_allen.trees.tree import UNKNOWN_TAG, Tree, are_right

_SENTENCES = 100
# For a model with no lexicon.
_PHRASES = (
    "the old ferry", "left the harbor", "at dawn", "she said that", ", and", "was late again",
    "which we had seen", "in 1998", "two small firms", "will pay", "if nobody comes", "they",
)  # fmt: skip


def agreement(rounded: Path, exact: Path) -> float:
    """Return the F1, from 0 to 1, of one exported folder's trees against another's.

    An archive keeps no text, so the sentences are strung together from its lexicon's n-grams. On
    such nonsense a model is unsure, so two forms of it agree less than on real text.
    """
    pairs = list(zip(_sample_trees(rounded), _sample_trees(exact), strict=True))
    shared = sum(sum(are_right(one, other)) for one, other in pairs)
    brackets = sum(len(tree.brackets) - 1 for pair in pairs for tree in pair)
    return 2 * shared / brackets if brackets else 1.0


def _sample_trees(folder: Path) -> Iterator[Tree]:
    model = ExportedModel(folder, load_description(Runtime, folder))
    backend, chance = OnnxBackend([model]), random.Random(0)
    phrases = [ngram for ngram in model.ngrams if " " in ngram] or _PHRASES
    try:
        for _ in range(_SENTENCES):
            words = " ".join(chance.choices(phrases, k=chance.randint(1, 6))).split()
            tags = [UNKNOWN_TAG] * len(words) if model.abilities.needs_tags else None
            (parse,) = backend.parse([backend.prepare(Request(Sentence(words), tags))])
            yield parse.tree
    finally:
        model.close()
