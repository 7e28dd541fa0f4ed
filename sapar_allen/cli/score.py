"""Score predicted trees against gold trees, as EVALB does.

Trees are paired by order, and can span lines. A blank line, or (()), stands for a
sentence with no parse. By default the rules are collins, but such a sentence counts
against recall, and no root counts as a bracket. With --rules, the scores are EVALB's
to the last digit: those sentences are left out, and a root other than TOP counts.

--clean first cleans both as `sapar trees` does. So does any option for reading
GOLD, or a GOLD that is a folder or a split.

--align is for a parse of raw text, whose words and sentences may differ from the
gold ones, and for a parser that writes no real tags.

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
from typing import Any

from sapar_allen.cli.options.scoring import add_scoring_options, chosen_scorer
from sapar_allen.scoring.report import Report
from sapar_allen.scoring.totals import Totals

_SCORE_NAMES = (
    "Bracketing Recall",
    "Bracketing Precision",
    "Bracketing FMeasure",
    "Complete match",
    "Average crossing",
    "No crossing",
    "2 or less crossing",
    "Tagging accuracy",
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the two files of trees, the rules, and the form of the report."""
    parser.add_argument("gold", metavar="GOLD")
    parser.add_argument(
        "predicted", metavar="PREDICTED", help="in UTF-8 or UTF-16; - for standard input"
    )
    parser.add_argument("--align", action="store_true", help="match by characters: see below")
    parser.add_argument("--by-label", action="store_true", help="also score each phrase label")
    parser.add_argument("--traces", action="store_true", help="also score the empty elements")
    parser.add_argument("--json", action="store_true", help="print JSON, with scores in percent")
    add_scoring_options(parser)


def run(args: argparse.Namespace) -> None:
    """Print the scores. With the default rules, then fail if a gold tree could not be read."""
    scorer = chosen_scorer(args, traces=args.traces)
    report = scorer.score(args.predicted, align=args.align)
    print(_as_json(report, args.by_label) if args.json else _as_text(report, args.by_label))
    scorer.check_all_were_read()


def _counts(totals: Totals) -> dict[str, int]:
    """Return the numbers of sentences, in the order in which EVALB prints them."""
    return {
        "sentences": totals.sentences,
        "error_sentences": totals.errors,
        "skipped_sentences": totals.skipped,
        "valid_sentences": totals.valid,
    }


def _as_json(report: Report, by_label: bool) -> str:
    """Return a report as JSON, with the short sentences' scores under `within_cutoff`."""

    def block(totals: Totals) -> dict[str, Any]:
        brackets = {f"{k}_brackets": getattr(totals, k) for k in ("matched", "gold", "predicted")}
        return {**totals.scores(), **_counts(totals), **brackets}

    result = block(report.everything)
    result["within_cutoff"] = {"cutoff": report.rules.cutoff, **block(report.short)}
    if by_label:
        result["by_label"] = {label: row._asdict() for label, row in report.by_label().items()}
    if report.traces:
        result["traces"] = {kind: row._asdict() for kind, row in report.traces.items()}
    return json.dumps(result, indent=2)


def _as_text(report: Report, by_label: bool) -> str:
    """Return a report in the layout of EVALB's summary."""
    lines = ["=== Summary ==="]
    blocks = {"All": report.everything, f"len<={report.rules.cutoff}": report.short}
    for title, totals in blocks.items():
        lines += ["", f"-- {title} --"]
        kinds = ("", "Error ", "Skip  ", "Valid ")
        for kind, count in zip(kinds, _counts(totals).values(), strict=True):
            lines.append(f"{f'Number of {kind}sentence':26}= {count:6}")
        for name, score in zip(_SCORE_NAMES, totals.scores().values(), strict=True):
            lines.append(f"{name:26}= {score:6.2f}")
    if by_label:
        lines += ["", "-- By label --", "label          gold predicted recall precision     F1"]
        row = "{:10} {:8} {:9} {:6.2f} {:9.2f} {:6.2f}"
        lines += [
            row.format(label or "(none)", *scores) for label, scores in report.by_label().items()
        ]
    if report.traces:
        lines += ["", "-- Empty elements, F1 --", "kind           gold predicted detection linking"]
        row = "{:12} {:6} {:9} {:9.2f} {:7.2f}"
        lines += [row.format(kind, *scores) for kind, scores in report.traces.items()]
    return "\n".join(lines)
