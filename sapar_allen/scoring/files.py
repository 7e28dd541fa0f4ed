"""Score predicted trees against gold ones: `sapar_allen.score`, and `sapar score`."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from sapar_allen.corpora.choosing import treebank_for
from sapar_allen.corpora.treebank import Treebank
from sapar_allen.errors import IncompleteError, InputError
from sapar_allen.files.lines import STANDARD_INPUT, read_lines
from sapar_allen.inputs.items import SentenceTree
from sapar_allen.inputs.trees import Trees, data_path_of, one_by_one
from sapar_allen.process import option_name
from sapar_allen.scoring.evalb import counted_label
from sapar_allen.scoring.pairing import paired
from sapar_allen.scoring.report import Report
from sapar_allen.scoring.rules import Rules, load_rules
from sapar_allen.trees.chunks import ROOT_LABELS
from sapar_allen.trees.constraints import is_partial
from sapar_allen.trees.syntax import NO_PARSE, UNTAGGED_WORD, Entry, raw_entries
from sapar_allen.trees.tree import ROOT, Tree

logger = logging.getLogger(__name__)


def score(
    gold: Trees,
    predicted: Trees,
    *,
    rules: str | None = None,
    spmrl: bool = False,
    clean: bool = False,
    align: bool = False,
    reader: str | None = None,
    encoding: str | None = None,
    drop_spare_s: bool = False,
    short_tags: bool = False,
) -> Report:
    """The options are those of `sapar score`: the last four are for `gold`.

    With `rules` it is EVALB. Without, a missing parse counts against recall, and no root counts.
    """
    scorer = Scorer(
        gold,
        rules=rules,
        spmrl=spmrl,
        clean=clean,
        reader=reader,
        encoding=encoding,
        drop_spare_s=drop_spare_s,
        short_tags=short_tags,
    )
    return scorer.score(predicted, align=align)


class Scorer:
    """Reads the gold trees once, for any number of predictions."""

    def __init__(
        self,
        gold: Trees,
        *,
        rules: str | None = None,
        spmrl: bool = False,
        clean: bool = False,
        reader: str | None = None,
        encoding: str | None = None,
        drop_spare_s: bool = False,
        short_tags: bool = False,
    ) -> None:
        loaded = load_rules(rules)
        self._rules = replace(loaded, spmrl=loaded.spmrl or spmrl)
        self._clean = clean
        name = data_path_of(gold) or ""
        is_file = name == STANDARD_INPUT or (Path(name).exists() and not Path(name).is_dir())
        if name and (not is_file or any((clean, reader, encoding, drop_spare_s, short_tags))):
            self._clean = True
            treebank = treebank_for(
                name,
                reader=reader,
                encoding=encoding,
                drop_spare_s=drop_spare_s,
                short_tags=short_tags,
            )
            self._gold = list(treebank.entries(name))
        else:
            self._gold = self._entries(gold, "the gold trees")[0]
        _check_gold(self._gold, name or "the list")

    def check_all_were_read(self) -> None:
        """A gold tree that cannot be read is in no score. EVALB's own rules allow that."""
        if self._rules.is_strict and (count := sum(entry.malformed for entry in self._gold)):
            raise IncompleteError(
                f"gold trees that could not be read: {count}. The rest are scored"
            )

    def score(self, predicted: Trees, *, align: bool = False) -> Report:
        """Return the report on one parser's trees."""
        entries, places = self._entries(predicted, "the predicted trees")
        report = Report(self._rules)
        if align:
            report.add_aligned(self._gold, entries)
        else:
            for pair in paired(self._gold, entries, places):
                report.add(*pair)
        for problem in report.problems:
            logger.warning(problem)
        if 2 * report.everything.errors > report.everything.sentences:
            logger.warning("most sentences are errors. %s", _likely_cause(entries, align))
        return report

    def _entries(self, trees: Trees, name: str) -> tuple[list[Entry], int]:
        """Return the trees as the rules want them, and how many lines or objects held them.

        A sentence with no parse has no entry, just as a blank line has none.
        """
        if (path := data_path_of(trees)) is not None:
            name, given = path, list(read_lines(path))
        else:
            given = list(one_by_one(trees))  # type: ignore[arg-type]
        if all(isinstance(line, str) for line in given):
            entries = self._entries_on_lines(name, given)
        else:
            entries = list(self._entries_of_objects(name, given))
        entries = [entry for entry in entries if entry.problem != NO_PARSE]
        if self._rules.is_strict and not self._clean:
            entries = [
                entry._replace(tree=entry.tree and _with_plain_root(entry.tree))
                for entry in entries
            ]
        elif not self._clean:
            _warn_of_counted_roots(entries, self._rules)
        return entries, len(given)

    def _entries_on_lines(self, name: str, lines: Sequence[str]) -> list[Entry]:
        lines = [line.replace("\n", " ") for line in lines]  # a given string may have several
        if self._clean:
            return list(Treebank().entries_in(name, lines))
        return list(raw_entries(name, lines))

    def _entries_of_objects(self, name: str, given: Sequence[object]) -> Iterator[Entry]:
        for number, item in enumerate(given, start=1):
            tree = item.tree if isinstance(item, SentenceTree) else item
            if isinstance(tree, str):
                yield from (
                    one._replace(line=number) for one in self._entries_on_lines(name, [tree])
                )
            elif isinstance(tree, Tree) and self._clean:
                yield Treebank().cleaned(Entry(name, number, tree))
            elif isinstance(tree, Tree) and "" in tree.tags:
                yield Entry(name, number, None, UNTAGGED_WORD, malformed=True)
            elif isinstance(tree, Tree):
                yield Entry(name, number, tree)


def _likely_cause(predicted: list[Entry], align: bool) -> str:
    if 2 * sum(entry.malformed for entry in predicted) > len(predicted):
        return "Most predicted trees cannot be read: see the first message above"
    if align:
        return "The two files seem to be of different texts"
    tags = {tag for entry in predicted if entry.tree for tag in entry.tree.tags}
    if len(tags) == 1:
        return (
            f"Every predicted tag is {tags.pop()}, and EVALB finds punctuation by its tag. "
            f"{option_name('align')} uses the gold tags"
        )
    return (
        "The parser seems to have split or tagged the words in its own way. "
        f"Try {option_name('align')}"
    )


def _check_gold(gold: list[Entry], name: str) -> None:
    if not any(entry.tree for entry in gold):
        cause = f"{gold[0].where}: {gold[0].problem}" if gold else f"{name} is empty"
        raise InputError(f"no gold tree could be read. {cause}")
    if partial := [entry for entry in gold if entry.tree and is_partial(entry.tree)]:
        raise InputError(f"{partial[0].where}: a partial tree cannot be scored against")


def _with_plain_root(tree: Tree) -> Tree:
    """Give the label that is never scored to each root, under whatever name."""
    roots = list(
        takewhile(lambda bracket: bracket.label.upper() in ("", *ROOT_LABELS), tree.brackets)
    )
    plain = (root._replace(label=ROOT) for root in roots)
    return replace(tree, brackets=(*plain, *tree.brackets[len(roots) :]))


def _warn_of_counted_roots(entries: list[Entry], rules: Rules) -> None:
    for entry in entries:
        if not (entry.tree and entry.tree.words and entry.tree.brackets):
            continue
        root = entry.tree.brackets[0].label
        if root.upper() in ("", *ROOT_LABELS) and counted_label(root, rules) is not None:
            logger.warning(
                "%s: the root %s is scored as a bracket, as in EVALB. %s leaves it out",
                *(entry.where, root or "with no label", option_name("clean")),
            )
            return
