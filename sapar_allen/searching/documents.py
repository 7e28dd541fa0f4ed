"""Search trees: `sapar_allen.search`."""

from collections.abc import Iterable, Iterator, Mapping

from sapar_allen.corpora.choosing import treebank_for
from sapar_allen.errors import InputError, PatternError
from sapar_allen.failures import Failures
from sapar_allen.files.lines import place, read_lines
from sapar_allen.files.tables import Row
from sapar_allen.inputs.headers import users_columns
from sapar_allen.inputs.trees import Document, Trees, data_path_of, documents_in
from sapar_allen.patterns import lazy_re
from sapar_allen.searching.constructions import construction_pattern, with_function_tags
from sapar_allen.searching.empty import traced_documents
from sapar_allen.searching.match import Match
from sapar_allen.searching.pattern import Pattern
from sapar_allen.trees.heads import HeadRules, load_head_rules

MATCH_COLUMNS = (
    "sentence_number",
    "label",
    "text",
    "start_char",
    "end_char",
    "brackets",
    "left",
    "right",
)
_RATIO = lazy_re(r"=\s*([^\s/]+)\s*/\s*([^\s/]+)")


def search(
    pattern: str,
    trees: Trees,
    *,
    construction: bool = False,
    reader: str | None = None,
    encoding: str | None = None,
    traces: bool = False,
    head_rules: str | None = None,
    exact_labels: bool = False,
) -> Iterator[Match]:
    """Yield a `Match` for each phrase, tag or word that fits a pattern, sentence by sentence.

    A wrong pattern raises an error at once. If some of a path's trees cannot be read, the rest are
    searched, and an `InputError` follows the last match. [Searching](../guides/search.md) explains
    the patterns.

    Args:
        pattern: A pattern in Tregex's language, such as `NP < PP` for a noun phrase with a
            prepositional phrase just below it.
        trees: A file or a folder, a string of bracketed trees, or else trees, results, records or
            spaCy's sentences.
        construction: Whether `pattern` is the name of an English construction, such as `passive`.
        reader: The reader for a treebank with a layout of its own, such as `ptb` or `masc`.
        encoding: The encoding of the files at a data path, if it is not the reader's usual one.
        traces: Whether the trees have their empty elements and indices. English trees that lack
            them gain them.
        head_rules: The table that finds heads, for relations such as `<#`: `english`, `chinese`, or
            the path of your own. By default, each tree's POS tags choose it.
        exact_labels: Whether `NP` never finds `NP-SBJ`, as in Tregex. Otherwise it does in a
            parser's results, and brackets in which that would matter raise an error.
    """
    asked = Search(pattern, construction, traces, reader, encoding, head_rules, exact_labels)
    failures = Failures()
    documents = asked.documents(trees, failures)

    def matches() -> Iterator[Match]:
        for document in documents:
            yield from matches_in(asked.pattern, document)
        failures.raise_if_any()

    return matches()


class Search:
    """A pattern, with the way to read the trees for it. The arguments are those of `search`."""

    def __init__(
        self,
        pattern: str,
        construction: bool,
        traces: bool,
        reader: str | None,
        encoding: str | None,
        head_rules: str | None = None,
        exact_labels: bool = False,
    ) -> None:
        rules = load_head_rules(head_rules) if head_rules else None
        text = construction_pattern(pattern) if construction else pattern
        self.pattern = Pattern(text, rules, exact_labels=exact_labels or construction)
        self._traces, self._is_construction = traces or construction, construction
        self._reader, self._encoding = reader, encoding

    def documents(self, trees: Trees, failures: Failures) -> Iterator[Document]:
        """Yield the documents to search. What cannot be read is reported to `failures`."""
        path = data_path_of(trees) or ""
        treebank = treebank_for(path, reader=self._reader, encoding=self._encoding)
        treebank.function_tags = treebank.as_typed = True
        treebank.traces = self._traces
        documents = documents_in(trees, treebank, failures)
        if self._is_construction:
            documents = map(with_function_tags, documents)
        yield from traced_documents(documents) if self._traces else documents


def matches_in(pattern: Pattern, document: Document) -> Iterator[Match]:
    """Yield a pattern's matches in one document. A sentence with no tree keeps its number."""
    for number, subject in enumerate(document.trees, start=1):
        if subject:
            yield from pattern.find(subject, document.file, number)


def document_columns(document: Document, ours: Iterable[str]) -> Row:
    """Return the cells that say which document a row is about: its file, and the user's columns.

    `ours` names the columns that we will add, which the user's must not clash with.
    """
    return {"file": document.file, **users_columns(document.columns, {*ours})}


def match_rows(pattern: Pattern, documents: Iterable[Document]) -> Iterator[Row]:
    """Yield a table's row for each match. Each named node has a column, with its text."""
    names = {f"named_{name}": name for name in sorted(pattern.names)}
    for document in documents:
        columns = document_columns(document, (*MATCH_COLUMNS, *names))
        for match in matches_in(pattern, document):
            row: Row = {} if match.id is None else {"id": match.id}
            row["sentence_number"] = match.sentence
            row |= {name: getattr(match, name) for name in MATCH_COLUMNS[1:]}
            for column, name in names.items():
                row[column] = match.named[name].text if name in match.named else None
            yield columns | row


def count_rows(
    patterns: Mapping[str, Pattern], documents: Iterable[Document], failures: Failures
) -> Iterator[Row]:
    """Yield a table's row for each document, with the number of matches of each pattern.

    `failures` must be the one that the documents report to. A document that was not read whole has
    no counts.
    """
    for document in documents:
        counts: dict[str, int] = dict.fromkeys(patterns, 0)
        before = failures.count
        for number, subject in enumerate(document.trees, start=1):
            if subject is None:
                continue
            for name, pattern in patterns.items():
                counts[name] += len(pattern.find(subject, document.file, number))
        is_whole = failures.count == before
        yield document_columns(document, patterns) | (counts if is_whole else {})


def read_patterns(
    path: str,
    head_rules: HeadRules | None,
    ratios: dict[str, tuple[str, str]] | None = None,
    *,
    exact_labels: bool = False,
) -> dict[str, Pattern]:
    """Read a file of named patterns, and return them by name.

    Each line has a name, white space, and a pattern. A line that starts with # is a comment.

    Args:
        path: The file.
        head_rules: The rules for relations to heads, or None to let each tree choose.
        ratios: If it is given, a line can also be NAME = COUNT / COUNT, and is then added to it.
        exact_labels: As for a `Pattern`.
    """
    patterns: dict[str, Pattern] = {}
    for number, line in enumerate(read_lines(path), start=1):
        name, *text = line.split(maxsplit=1) or ["#"]
        if name.startswith("#"):
            continue
        try:
            if name in patterns or name in (ratios or ()) or not text:
                raise PatternError("write a new name, a space, and then the pattern")
            if ratios is not None and (ratio := _RATIO.fullmatch(text[0].strip())):
                ratios[name] = ratio[1], ratio[2]
            else:
                patterns[name] = Pattern(text[0].strip(), head_rules, exact_labels=exact_labels)
        except PatternError as error:
            raise PatternError(f"{place(path, number)}: {error}") from None
    if not (patterns or ratios):
        raise InputError(f"{path} has no patterns")
    return patterns
