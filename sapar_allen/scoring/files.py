"""Score predicted trees against gold ones: `sapar_allen.score`, and `sapar score`."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from sapar_allen.corpora.choosing import treebank_for
from sapar_allen.corpora.notations import converter_for
from sapar_allen.corpora.treebank import Treebank
from sapar_allen.errors import IncompleteError, InputError
from sapar_allen.files.lines import STANDARD_INPUT, read_lines
from sapar_allen.inputs.items import SentenceTree
from sapar_allen.inputs.trees import Trees, data_path_of, one_by_one
from sapar_allen.process import option_name
from sapar_allen.scoring.evalb import counted_label
from sapar_allen.scoring.pairing import Pairs, paired
from sapar_allen.scoring.report import Report
from sapar_allen.scoring.rules import Rules, load_rules
from sapar_allen.scoring.traces import ALL, TraceScore, trace_scores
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
    traces: bool = False,
    reader: str | None = None,
    encoding: str | None = None,
    drop_spare_s: bool = False,
    short_tags: bool = False,
) -> Report:
    """Score predicted trees against gold trees by their brackets, and return a `Report`.

    The scores are those of EVALB, the standard scorer, and the options are those of `sapar score`.
    Trees are paired by order. The last four options say how to read `gold` when it is a path, and
    each of them turns on `clean`, as does a `gold` that is a folder or a split.

    Args:
        gold: The right trees: a path as `read_trees` takes it, or a list of trees. A tree can be
            brackets in a string, a `Tree`, a `Result` or an `nltk.Tree`.
        predicted: The trees to score: a file, or such a list. A blank line, or `(())`, stands for a
            sentence with no parse.
        rules: `collins`, `nk`, `spmrl`, `spmrl_nk`, or the path of an EVALB parameter file. With
            any of these the scores are exactly EVALB's, which leaves out a sentence with no parse.
            The default is like `collins`, but such a sentence counts against recall, and no root
            counts as a bracket.
        spmrl: Whether to score as EVALB_SPMRL does, in which punctuation counts.
        clean: Whether to clean both sides first, as `read_trees` does.
        align: Whether to match the trees by their characters. Use it for a parse of raw text, whose
            words and sentences may differ from the gold ones.
        traces: Whether to score the empty elements too, in `Report.traces`. It turns on `clean`.
        reader: The corpus that `gold` is, such as `ptb`. See `read_trees`.
        encoding: The encoding of the gold files.
        drop_spare_s: Whether to remove the extra S that the Genia corpus has below each root.
        short_tags: For the reader `atb`, whether to map its long tags to short ones.
    """
    scorer = Scorer(
        gold,
        rules=rules,
        spmrl=spmrl,
        clean=clean,
        traces=traces,
        reader=reader,
        encoding=encoding,
        drop_spare_s=drop_spare_s,
        short_tags=short_tags,
    )
    return scorer.score(predicted, align=align)


class Scorer:
    """Scores any number of predictions against gold trees that it reads once.

    Its arguments are those of the function `score`.
    """

    def __init__(
        self,
        gold: Trees,
        *,
        rules: str | None = None,
        spmrl: bool = False,
        clean: bool = False,
        traces: bool = False,
        reader: str | None = None,
        encoding: str | None = None,
        drop_spare_s: bool = False,
        short_tags: bool = False,
    ) -> None:
        loaded = load_rules(rules)
        self._rules = replace(loaded, spmrl=loaded.spmrl or spmrl)
        name = data_path_of(gold) or ""
        is_file = name == STANDARD_INPUT or (Path(name).exists() and not Path(name).is_dir())
        asks_for_reader = any((clean, traces, reader, encoding, drop_spare_s, short_tags))
        self._clean = asks_for_reader or bool(name and not is_file)
        treebank = treebank_for(
            name, reader=reader, encoding=encoding, drop_spare_s=drop_spare_s, short_tags=short_tags
        )
        self._scores_traces = treebank.traces = traces
        if name and self._clean:
            self._gold = list(map(self._traces_aside, treebank.entries(name)))
        else:
            self._gold = self._entries(gold, "the gold trees", treebank)[0]
        _check_gold(self._gold, name or "the list")

    def check_all_were_read(self) -> None:
        """Raise an `IncompleteError` if a gold tree could not be read, and so is in no score.

        EVALB's own rules allow that, so only the default rules raise it.
        """
        if self._rules.is_strict and (count := sum(entry.malformed for entry in self._gold)):
            raise IncompleteError(
                f"gold trees that could not be read: {count}. The rest are scored"
            )

    def score(self, predicted: Trees, *, align: bool = False) -> Report:
        """Return the report on one parser's trees."""
        entries, places = self._entries(
            predicted, "the predicted trees", Treebank(traces=self._scores_traces)
        )
        report = Report(self._rules)
        if align and self._scores_traces:
            raise InputError(
                f"traces are scored on the gold words, so not with {option_name('align')}"
            )
        if align:
            report.add_aligned(self._gold, entries)
        else:
            pairs = paired(self._gold, entries, places)
            for pair in pairs:
                report.add(*pair)
            if self._scores_traces:
                report.traces = _trace_scores(pairs)
        for problem in report.problems:
            logger.warning(problem)
        if 2 * report.everything.errors > report.everything.sentences:
            logger.warning("most sentences are errors. %s", _likely_cause(entries, align))
        return report

    def _entries(self, trees: Trees, name: str, treebank: Treebank) -> tuple[list[Entry], int]:
        """Return the trees as the rules want them, and how many lines or objects held them.

        A sentence with no parse has no entry, just as a blank line has none. `treebank` cleans
        the trees, if they are to be cleaned.
        """
        if (path := data_path_of(trees)) is not None:
            name = path
            given = list(read_lines(path))
        else:
            given = list(one_by_one(trees))  # type: ignore[arg-type]
        if all(isinstance(line, str) for line in given):
            entries = self._entries_on_lines(name, given, treebank)
        else:
            entries = list(self._entries_of_objects(name, given, treebank))
        entries = [self._traces_aside(entry) for entry in entries if entry.problem != NO_PARSE]
        if self._rules.is_strict and not self._clean:
            entries = [
                entry._replace(tree=entry.tree and _with_plain_root(entry.tree))
                for entry in entries
            ]
        elif not self._clean:
            _warn_of_counted_roots(entries, self._rules)
        return entries, len(given)

    def _traces_aside(self, entry: Entry) -> Entry:
        """Return an entry with a clean tree for the brackets' score, if traces are scored too."""
        if not (self._scores_traces and entry.tree):
            return entry
        return Treebank().cleaned(entry)._replace(traced=entry.tree)

    def _entries_on_lines(self, name: str, lines: Sequence[str], treebank: Treebank) -> list[Entry]:
        lines = [line.replace("\n", " ") for line in lines]  # a given string may have several
        if self._clean or converter_for(lines):
            return list(treebank.entries_in(name, lines))
        return list(raw_entries(name, lines))

    def _entries_of_objects(
        self, name: str, given: Sequence[object], treebank: Treebank
    ) -> Iterator[Entry]:
        """Yield the entries of a list's items, with each item's number for its line."""
        for number, item in enumerate(given, start=1):
            tree = item
            if isinstance(item, SentenceTree):
                tree = item.traced if item.traced and self._scores_traces else item.tree
            if isinstance(tree, str):
                for entry in self._entries_on_lines(name, [tree], treebank):
                    yield entry._replace(line=number)
            elif isinstance(tree, Tree) and self._clean:
                yield treebank.cleaned(Entry(name, number, tree))
            elif isinstance(tree, Tree) and "" in tree.tags:
                yield Entry(name, number, None, UNTAGGED_WORD, malformed=True)
            elif isinstance(tree, Tree):
                yield Entry(name, number, tree)


def _trace_scores(pairs: Pairs) -> dict[str, TraceScore]:
    """Return the scores of the empty elements. A tree over other words has found none."""
    traced = []
    for gold, entry in pairs:
        if gold.tree and gold.traced:
            fits = entry and entry.tree and len(entry.tree.words) == len(gold.tree.words)
            traced.append((gold.traced, entry.traced if entry and fits else None))
    scores = trace_scores(traced)
    for side, count in (("gold", scores[ALL].gold), ("predicted", scores[ALL].predicted)):
        if not count:
            logger.warning("the %s trees have no empty elements", side)
    return scores


def _likely_cause(predicted: list[Entry], align: bool) -> str:
    """Return a guess, for the user, at why most sentences are errors."""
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
    """Refuse gold trees of which none could be read, or one is partial."""
    if not any(entry.tree for entry in gold):
        cause = f"{gold[0].where}: {gold[0].problem}" if gold else f"{name} is empty"
        raise InputError(f"no gold tree could be read. {cause}")
    if partial := [entry for entry in gold if entry.tree and is_partial(entry.tree)]:
        raise InputError(f"{partial[0].where}: a partial tree cannot be scored against")


def _with_plain_root(tree: Tree) -> Tree:
    """Return a tree whose roots, under whatever name, are called TOP, which is never scored."""
    roots = list(
        takewhile(lambda bracket: bracket.label.upper() in ("", *ROOT_LABELS), tree.brackets)
    )
    plain = (root._replace(label=ROOT) for root in roots)
    return replace(tree, brackets=(*plain, *tree.brackets[len(roots) :]))


def _warn_of_counted_roots(entries: list[Entry], rules: Rules) -> None:
    """Warn, once, if the rules score a root as a bracket, which raises the scores."""
    for entry in entries:
        if not (entry.tree and entry.tree.words and entry.tree.brackets):
            continue
        root = entry.tree.brackets[0].label
        if root.upper() in ("", *ROOT_LABELS) and counted_label(root, rules) is not None:
            logger.warning(
                "%s: the root %s is scored as a bracket, as in EVALB. %s leaves it out",
                entry.where,
                root or "with no label",
                option_name("clean"),
            )
            return
