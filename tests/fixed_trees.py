"""A back end whose trees are written here, so that tests of tables and of the page can be exact.

Only the network is replaced. The scores go through the real decoding, so confidence, readings and
corrections work. `python -m tests.fixed_trees` is `sapar` with this back end.
"""

import io
import math
import tarfile
from pathlib import Path
from unittest.mock import patch

import numpy

from sapar_allen.chart.scores import EMPTY, SpanScores
from sapar_allen.cli.main import main
from sapar_allen.decoding.backend import Abilities, Prepared
from sapar_allen.decoding.decoder import decode_requests
from sapar_allen.decoding.tags import TagScores
from sapar_allen.parsing import loading
from sapar_allen.trees.tree import Span, Tree

FILE_NAME = "fixed-trees.tar.gz"
SURE = 20.0  # the score of a phrase that has no probability, and the penalty of an unlisted one

# `NP:0.75` is a phrase with that probability. Any other is certain.
_WRITTEN = """
(S (NP (DT The) (NN dog)) (VP (VBD saw) (NP:0.75 (NP (DT the) (NN man))
    (PP (IN in) (NP (DT the) (NN garden))))) (. .))

(S (NP (DT The) (JJ old) (NN dog)) (VP (VBD ate) (NP:0.9 (DT the) (NN bread))) (. .))

(S (NP:0.6 (NNS Birds)) (VP (VBD sang)) (. .))

(S (NP (PRP We)) (VP (VBD did) (RB n't) (VP (VB go))) (. .))

(S (NP (SYM =) (NNP Ann)) (VP (VBD saw) (NP (DT the) (NN ferry))) (. .))

(S (NP (DT The) (NN dog)) (VP (VBD ran)) (. .))

(S (NP (PRP We)) (VP (VBD saw) (NP (PRP it))) (. .))

(S (S (NP (PRP It)) (VP (VBD fell))) (CC and) (S (NP (PRP we)) (VP (VBD laughed))) (. .))

(S (NP (PRP We)) (VP (VBD won)) (. .))
"""
_TREES = [Tree.from_string(f"(TOP {text})") for text in _WRITTEN.split("\n\n")]
_BY_WORDS = {tree.words: tree for tree in _TREES}

# The one ambiguous sentence, and its readings.
SENTENCE = "The dog saw the man in the garden."
_AROUND = "(TOP (S (NP (DT The) (NN dog)) (VP (VBD saw) {}) (. .)))"
_MAN_AND_PLACE = "(NP (DT the) (NN man)) (PP (IN in) (NP (DT the) (NN garden)))"
MAN_IN_GARDEN = _AROUND.format(f"(NP {_MAN_AND_PLACE})")
SAW_IN_GARDEN = _AROUND.format(_MAN_AND_PLACE)

CHAINS = [(), ("NP",), ("VP",), ("PP",), ("ADVP",), ("S",)]
# With VBZ among them, corrections would follow the grammar of the ready model `en`.
TAGS = tuple(sorted({tag for tree in _TREES for tag in tree.tags}))


def fixed_tree(words):
    """Return the written tree of these words, or else a flat S of nouns and punctuation."""
    if tuple(words) in _BY_WORDS:
        return _BY_WORDS[tuple(words)]
    tags = ["NN" if any(map(str.isalnum, word)) else "." for word in words]
    return Tree.from_spans(words, tags, [Span(0, len(words), ("S",))])


def span_scores(trees):
    """Return scores under which each phrase of these trees has its written probability."""
    lengths = numpy.array([len(tree.words) for tree in trees])
    fences = lengths.max() + 1
    # Shape: (batch, fences, fences, labels)
    chart = numpy.zeros((len(trees), fences, fences, len(CHAINS)), numpy.float32)
    chart -= SURE + numpy.arange(len(CHAINS))  # no ties: a phrase that is required is an NP
    chart[..., EMPTY] = 0
    for row, tree in enumerate(trees):
        for written, start, end in tree.brackets[1:]:
            label, _, probability = written.partition(":")
            score = _log_odds(float(probability)) if probability else SURE
            chart[row, start, end, CHAINS.index((label,))] = score
    rows = numpy.arange(len(trees))[:, None]
    return SpanScores(lambda starts, ends: chart[rows, starts, ends], lengths, chunk=4096)


def _log_odds(probability):
    return math.log(probability / (1 - probability))


def tag_scores(tree):
    """Return scores under which each word is certain of its tag."""
    is_its_tag = numpy.array(tree.tags)[:, None] == numpy.array(TAGS)
    return TagScores(TAGS, SURE * is_its_tag)


class FixedTrees:
    """A `Backend` that scores each sentence by its `fixed_tree`."""

    abilities = Abilities(
        gives_tags=True, gives_probabilities=True, chains=CHAINS, tags=frozenset(TAGS)
    )
    batch_pieces = 256
    threads = 1

    def use_threads(self, count):
        self.threads = count

    def prepare(self, request, encoded=None):
        return Prepared(request, len(request.words), fixed_tree(request.words))

    def parse(self, batch):
        requests, trees = [item.request for item in batch], [item.inputs for item in batch]
        tags = list(map(tag_scores, trees))
        return decode_requests(requests, span_scores(trees), CHAINS, [1.0], tags)


def save_archive(folder):
    """Write the archive that stands for the back end. It holds only an empty config."""
    member, config = tarfile.TarInfo("config.json"), b"{}"
    member.size = len(config)
    with tarfile.open(folder / FILE_NAME, "w:gz") as archive:
        archive.addfile(member, io.BytesIO(config))
    return folder / FILE_NAME


def loadable():
    """Return a context in which that archive loads as `FixedTrees`, and any other as it does."""
    load_real_backend = loading.load_backend

    def load_backend(names, cuda_device):
        if Path(names[0]).name == FILE_NAME:
            return FixedTrees()
        return load_real_backend(names, cuda_device)

    return patch.object(loading, "load_backend", load_backend)


if __name__ == "__main__":
    with loadable():
        main()
