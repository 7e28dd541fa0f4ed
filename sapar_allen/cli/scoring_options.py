"""The options of the subcommands that score trees, and the reading of their files."""

import argparse
import logging
from dataclasses import replace
from pathlib import Path

from sapar_allen.cli.treebank_options import add_treebank_options, chosen_treebank
from sapar_allen.trees.constraints import is_partial
from sapar_allen.trees.evalb import counted_label
from sapar_allen.trees.pairing import paired
from sapar_allen.trees.records import ROOT_LABELS
from sapar_allen.trees.rules import Rules, load_rules
from sapar_allen.trees.scoring import Report
from sapar_allen.trees.syntax import Entry, raw_entries
from sapar_allen.trees.textfile import STANDARD_INPUT, InputError, read_lines
from sapar_allen.trees.treebank import Treebank

logger = logging.getLogger(__name__)


def add_scoring_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--rules", default="collins", help="a name (default: collins) or a .prm file")
    add("--spmrl", action="store_true", help="apply a .prm file as EVALB_SPMRL does")
    add("--clean", action="store_true", help="clean both sides first")
    add_treebank_options(parser, "reading GOLD")


class Scorer:
    def __init__(self, args: argparse.Namespace) -> None:
        rules = load_rules(args.rules)
        self._rules = replace(rules, spmrl=rules.spmrl or args.spmrl)
        path = Path(args.gold)
        is_file = args.gold == STANDARD_INPUT or (path.exists() and not path.is_dir())
        options = (args.clean, args.reader, args.encoding, args.drop_spare_s, args.short_tags)
        self._clean = any(options) or not is_file
        if self._clean:
            gold = list(chosen_treebank(args, args.gold).entries(args.gold))
        else:
            gold = list(raw_entries(args.gold, read_lines(args.gold)))
            _warn_of_counted_roots(gold, self._rules)
        if not any(entry.tree for entry in gold):
            cause = f"{gold[0].where}: {gold[0].problem}" if gold else f"{args.gold} is empty"
            raise InputError(f"no gold tree could be read. {cause}")
        if partial := [entry for entry in gold if entry.tree and is_partial(entry.tree)]:
            raise InputError(f"{partial[0].where}: a partial tree cannot be scored against")
        self._gold = gold

    def score(self, path: str) -> Report:
        lines = list(read_lines(path))
        if self._clean:
            predicted = list(Treebank().entries_in(path, lines))
        else:
            predicted = list(raw_entries(path, lines))
            _warn_of_counted_roots(predicted, self._rules)
        report = Report(self._rules)
        for pair in paired(self._gold, predicted, len(lines)):
            report.add(*pair)
        for problem in report.problems:
            logger.warning(problem)
        return report


def _warn_of_counted_roots(entries: list[Entry], rules: Rules) -> None:
    for entry in entries:
        if not (entry.tree and entry.tree.words and entry.tree.brackets):
            continue
        root = entry.tree.brackets[0].label
        if root.upper() in ("", *ROOT_LABELS) and counted_label(root, rules) is not None:
            logger.warning(
                "%s: the root %s is scored as a bracket, as in EVALB. --clean leaves it out",
                *(entry.where, root or "with no label"),
            )
            return
