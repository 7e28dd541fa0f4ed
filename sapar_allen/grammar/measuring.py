"""Counts and ratios over a document's trees: `sapar_allen.measure`."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from sapar_allen.corpora.choosing import treebank_for
from sapar_allen.errors import InputError, ParseError
from sapar_allen.failures import Failures
from sapar_allen.files.tables import Row
from sapar_allen.grammar.complexity import COUNTS, RATIOS
from sapar_allen.grammar.depths import depths_of
from sapar_allen.grammar.templates import COLUMNS as TEMPLATE_COLUMNS
from sapar_allen.grammar.templates import diversity_of
from sapar_allen.inputs.items import Refusal, SentenceTree
from sapar_allen.inputs.trees import Document, Trees, data_path_of, documents_in, one_by_one
from sapar_allen.searching.documents import document_columns
from sapar_allen.searching.pattern import Pattern
from sapar_allen.searching.relations import SearchedTree
from sapar_allen.trees.functions import bare_label
from sapar_allen.trees.heads import is_english

Ratios = Mapping[str, tuple[str, str]]
Measures = dict[str, float | None]

_DEPTHS = {"depth": ("deepest", "S"), "yngve": ("yngve", "words"), "frazier": ("frazier", "words")}


class Measurer:
    """Takes a document's measures: Lu's, the three depths, and any that the user defines.

    Args:
        counts: The user's patterns, by the names of their counts.
        ratios: The user's ratios by name, each as the names of the counts above and below the line.
        templates: The depth of the templates whose diversity is measured too, or None.

    Attributes:
        patterns: The pattern of each count, ours and the user's.
        columns: The names of all the measures, in the order in which they are written.
    """

    def __init__(
        self, counts: Mapping[str, Pattern], ratios: Ratios, templates: int | None = None
    ) -> None:
        self._template_depth = templates
        self._ours = {name: Pattern(text) for name, text in COUNTS.items()}
        self._theirs = counts
        self._ratios = ratios
        self.patterns = {**self._ours, **counts}
        self.columns = [
            *COUNTS,
            *RATIOS,
            *_DEPTHS,
            *counts,
            *ratios,
            *(TEMPLATE_COLUMNS if templates else ()),
        ]
        if taken := [name for name, uses in Counter(["file", *self.columns]).items() if uses > 1]:
            raise InputError(f"the name {taken[0]} is taken. Give your measure another")
        for name, parts in ratios.items():
            if unknown := [part for part in parts if part not in self.patterns]:
                raise InputError(f"the ratio {name} needs a count called {unknown[0]}")

    def measures(self, subjects: Iterable[SentenceTree | None]) -> Measures:
        """Return the measures of one document's trees, by name. A ratio over nothing is None."""
        counts, depths, templates = Counter[str](), Counter[str](), Counter[str]()
        is_all_english = True
        for number, subject in enumerate(subjects, start=1):
            if subject is None:
                continue
            if self._template_depth:
                templates[subject.tree.template(self._template_depth)] += 1
            if not is_english(subject.tree) and self._template_depth:
                is_all_english = False
                continue
            if not is_english(subject.tree):
                raise InputError(
                    f"sentence {number} lacks the labels and POS tags of the Penn Treebank, "
                    "which these measures need"
                )
            plain = SearchedTree(subject.tree, None)
            plain.labels[: plain.first_tag] = map(bare_label, plain.labels[: plain.first_tag])
            for name, pattern in self._ours.items():
                counts[name] += sum(1 for _ in pattern.nodes(plain))
            for name, pattern in self._theirs.items():
                counts[name] += len(pattern.find(subject._replace(is_parsed=True), "", number))
            depths.update(depths_of(plain)._asdict(), S=1)
        found = _divided({**RATIOS, **self._ratios}, counts) | _divided(_DEPTHS, depths)
        if self._template_depth:
            found |= diversity_of(templates)
        if not is_all_english:  # only the templates can be measured
            return dict.fromkeys(self.columns) | diversity_of(templates)
        return {name: found.get(name, counts[name]) for name in self.columns}

    def rows(self, documents: Iterable[Document], failures: Failures) -> Iterator[Row]:
        """Yield a table's row for each document. One that was not read whole has no numbers.

        `failures` must be the one that the documents report to.
        """
        for document in documents:
            before = failures.count
            measures = {}
            try:
                measures = self.measures(document.trees)
            except InputError as error:
                failures.add(f"{document.file}: {error}")
            is_whole = failures.count == before
            yield document_columns(document, self.columns) | (measures if is_whole else {})


def measure(
    trees: Trees,
    *,
    counts: Mapping[str, str] | None = None,
    ratios: Ratios | None = None,
    templates: int | None = None,
    reader: str | None = None,
    encoding: str | None = None,
) -> Measures:
    """Return the syntactic complexity of some English trees, taken as one document.

    The dictionary has each measure by name: the counts and indices of Lu (2010), such as `MLS`,
    three measures of depth, and any of your own. A ratio over nothing is None. A sentence that has
    no tree raises an error, since its absence would change every number. [Measuring
    complexity](../guides/measuring.md) explains each measure.

    Args:
        trees: A data path, brackets, or trees, results, records or spaCy's sentences.
        counts: Tregex patterns of your own to count, by name, as in `{"RC": "SBAR > NP"}`.
        ratios: Ratios of your own by name, each a pair of names of counts, as in `{"RC/C": ("RC",
            "C")}`.
        templates: A depth, such as 2. It adds how varied the sentences' templates are, and those
            measures are for any language.
        reader: The reader for a treebank with a layout of its own, such as `ptb` or `masc`.
        encoding: The encoding of the files at a data path, if it is not the reader's usual one.
    """
    patterns = {name: Pattern(text) for name, text in (counts or {}).items()}
    data_path = data_path_of(trees)
    failures = Failures()
    treebank = treebank_for(data_path or "", reader=reader, encoding=encoding, function_tags=True)
    given = map(_unless_lost, one_by_one(trees)) if data_path is None else data_path
    documents = documents_in(given, treebank, failures)
    subjects = (subject for document in documents for subject in document.trees)
    measures = Measurer(patterns, ratios or {}, templates).measures(subjects)
    failures.raise_if_any()
    return measures


def _unless_lost(sentence: object) -> object:
    """Raise an error for a sentence with no parse, whose absence would change every number."""
    if isinstance(sentence, Refusal) and not sentence.is_blank:
        raise ParseError(sentence.message)
    return sentence


def _divided(ratios: Ratios, counts: Mapping[str, float]) -> Measures:
    """Return the value of each ratio, or None where the count below the line is 0."""
    return {
        name: counts[above] / counts[below] if counts[below] else None
        for name, (above, below) in ratios.items()
    }
