"""Score predicted trees against gold trees, as EVALB does.

Trees are paired by order, and can span lines. A blank line, or (()), stands for a
sentence with no parse. Like EVALB, this leaves error and skipped sentences out of
the scores; it counts them, and names each on standard error.

Two files are scored as they stand, so a root other than TOP counts as a bracket.
--clean first cleans both as `sapar trees` does. So does any option for reading
GOLD, or a GOLD that is a folder or a split.

rules:
  collins   English, COLLINS.prm: punctuation is deleted, and ADVP equals PRT
  nk        the same with the root S1 and quote repair: the paper's, for English
  spmrl     EVALB_SPMRL: punctuation counts
  spmrl_nk  the same, and ADVP equals PRT: the paper's, for Chinese and Arabic

examples:
  sapar score gold.txt predicted.txt
  sapar score LDC99T42#test predicted.txt --reader ptb --rules nk --by-label --json
"""

import argparse
import json
import logging
from dataclasses import replace
from pathlib import Path
from typing import Any

from sapar_allen.cli.treebank_options import add_treebank_options, chosen_treebank
from sapar_allen.trees.evalb import counted_label
from sapar_allen.trees.pairing import paired
from sapar_allen.trees.records import ROOT_LABELS
from sapar_allen.trees.rules import Rules, load_rules
from sapar_allen.trees.scoring import Report
from sapar_allen.trees.syntax import Entry, raw_entries
from sapar_allen.trees.textfile import STANDARD_INPUT, InputError, read_lines
from sapar_allen.trees.totals import Totals
from sapar_allen.trees.treebank import Treebank

logger = logging.getLogger(__name__)

_SCORE_NAMES = (
    *("Bracketing Recall", "Bracketing Precision", "Bracketing FMeasure", "Complete match"),
    *("Average crossing", "No crossing", "2 or less crossing", "Tagging accuracy"),
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("gold", metavar="GOLD")
    parser.add_argument("predicted", metavar="PREDICTED", help="in UTF-8; - for standard input")
    parser.add_argument(
        "--rules", default="collins", help="a name (default: collins) or a .prm file"
    )
    parser.add_argument(
        "--spmrl", action="store_true", help="apply a .prm file as EVALB_SPMRL does"
    )
    parser.add_argument("--clean", action="store_true", help="clean both sides first")
    parser.add_argument("--by-label", action="store_true", help="also score each phrase label")
    parser.add_argument("--json", action="store_true", help="print JSON, with scores in percent")
    add_treebank_options(parser, "reading GOLD")


def run(args: argparse.Namespace) -> None:
    rules = load_rules(args.rules)
    rules = replace(rules, spmrl=rules.spmrl or args.spmrl)
    lines = list(read_lines(args.predicted))
    path = Path(args.gold)
    is_file = args.gold == STANDARD_INPUT or (path.exists() and not path.is_dir())
    options = (args.clean, args.reader, args.encoding, args.drop_spare_s, args.short_tags)
    if any(options) or not is_file:
        gold = list(chosen_treebank(args, args.gold).entries(args.gold))
        predicted = list(Treebank().entries_in(args.predicted, lines))
    else:
        gold = list(raw_entries(args.gold, read_lines(args.gold)))
        predicted = list(raw_entries(args.predicted, lines))
        for entries in (gold, predicted):
            _warn_of_counted_roots(entries, rules)
    if not any(entry.tree for entry in gold):
        cause = f"{gold[0].where}: {gold[0].problem}" if gold else f"{args.gold} is empty"
        raise InputError(f"no gold tree could be read. {cause}")
    report = Report(rules)
    for pair in paired(gold, predicted, len(lines)):
        report.add(*pair)
    for problem in report.problems:
        logger.warning(problem)
    print(_as_json(report, args.by_label) if args.json else _as_text(report, args.by_label))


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


def _counts(totals: Totals) -> dict[str, int]:
    return {
        "sentences": totals.sentences,
        "error_sentences": totals.errors,
        "skipped_sentences": totals.skipped,
        "valid_sentences": totals.valid,
    }


def _as_json(report: Report, by_label: bool) -> str:
    def block(totals: Totals) -> dict[str, Any]:
        brackets = {f"{k}_brackets": getattr(totals, k) for k in ("matched", "gold", "predicted")}
        return {**totals.scores(), **_counts(totals), **brackets}

    result = block(report.everything)
    result["within_cutoff"] = {"cutoff": report.rules.cutoff, **block(report.short)}
    if by_label:
        result["by_label"] = {label: row._asdict() for label, row in report.by_label().items()}
    return json.dumps(result, indent=2)


def _as_text(report: Report, by_label: bool) -> str:
    lines = ["=== Summary ==="]
    for title, totals in (
        ("All", report.everything),
        (f"len<={report.rules.cutoff}", report.short),
    ):
        lines += ["", f"-- {title} --"]
        for kind, count in zip(
            ("", "Error ", "Skip  ", "Valid "), _counts(totals).values(), strict=True
        ):
            lines.append(f"{f'Number of {kind}sentence':26}= {count:6}")
        for name, score in zip(_SCORE_NAMES, totals.scores().values(), strict=True):
            lines.append(f"{name:26}= {score:6.2f}")
    if by_label:
        lines += ["", "-- By label --", "label          gold predicted recall precision     F1"]
        row = "{:10} {:8} {:9} {:6.2f} {:9.2f} {:6.2f}"
        lines += [row.format(label or "(none)", *x) for label, x in report.by_label().items()]
    return "\n".join(lines)
