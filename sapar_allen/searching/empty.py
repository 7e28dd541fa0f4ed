"""Give the trees that are searched or drawn their traces, where they have none."""

import logging
from collections.abc import Iterable, Iterator

from more_itertools import spy

from sapar_allen.errors import InputError
from sapar_allen.inputs.items import SentenceTree
from sapar_allen.inputs.trees import Document
from sapar_allen.traces.finding import find_gaps
from sapar_allen.traces.writing import with_gaps
from sapar_allen.trees.empty import has_empty_elements
from sapar_allen.trees.heads import is_english

logger = logging.getLogger(__name__)

_ENOUGH_TO_TELL = 100  # trees. A treebank that has traces has some in so many


def with_traces(subject: SentenceTree) -> SentenceTree:
    """Return a tree with its traces. If it came without, they are found, which needs English."""
    if subject.traced is not None:
        return subject
    if not is_english(subject.tree):
        problem = "this tree has no traces. They can be added only to English trees with Penn tags"
        raise InputError(subject.sentence.source.message(problem))
    return subject._replace(traced=with_gaps(subject.tree, find_gaps(subject.tree)))


def traced_documents(documents: Iterable[Document]) -> Iterator[Document]:
    """Yield documents whose trees are those with traces: their own, or else those that we find."""
    has_traces = has_said = False
    for document in documents:
        first, trees = spy(document.trees, _ENOUGH_TO_TELL)
        stored = [subject.tree for subject in first if subject and not subject.is_parsed]
        has_traces = has_traces or any(map(has_empty_elements, stored))
        if stored and not (has_traces or has_said) and document.file:
            logger.warning("%s has no traces, so a model adds them", document.file)
            has_said = True
        yield document._replace(trees=_traced(trees, keeps_stored=has_traces))


def _traced(
    subjects: Iterable[SentenceTree | None], *, keeps_stored: bool
) -> Iterator[SentenceTree | None]:
    for subject in subjects:
        if (
            subject is None
            or (keeps_stored and not subject.is_parsed)
            or has_empty_elements(subject.tree)
        ):
            yield subject
        else:
            yield subject._replace(tree=with_traces(subject).traced or subject.tree, is_parsed=True)
