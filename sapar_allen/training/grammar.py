"""Count a chart parser's grammar from the trees that it is about to learn."""

import logging
from collections.abc import Iterable
from pathlib import Path

from allennlp.common.util import is_distributed
from allennlp.data import Instance
from torch import distributed

from sapar_allen.archive.run_files import START
from sapar_allen.decoding.counts import Counts
from sapar_allen.decoding.grammar import Grammar
from sapar_allen.decoding.stored_grammar import kept_grammar

logger = logging.getLogger(__name__)


def learned_grammar(instances: Iterable[Instance], run: Path) -> Grammar | None:
    """Return the grammar of a run's whole trees, or None if there is nothing to count.

    In fine-tuning, it goes on from the grammar of the model that the run started from.
    """
    trees = (instance["sentences"].metadata.gold for instance in instances)
    counts = Counts.of(tree for tree in trees if tree is not None)
    if is_distributed():  # each worker has read its own share
        shares = [Counts()] * distributed.get_world_size()
        distributed.all_gather_object(shares, counts)
        counts = sum(shares, Counts())
    if earlier := kept_grammar(run / START):
        counts = earlier.counts.adapted_to(counts)
    if not counts.pairs:
        return None
    logger.info("The grammar has %d kinds of neighbouring children", len(counts.pairs))
    return Grammar(counts)
