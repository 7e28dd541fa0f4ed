"""Find constructions in trees, by name or by Tregex's patterns.

Each match is a line: its file, its sentence's number, and its brackets, parted by tabs.
With -o FILE.csv, it is a row, with its text, context and offsets. PATH holds trees, the
JSONL of `sapar parse` or, with --model, text. @NP finds both NP and NP-SBJ. So does NP in a
parser's results. In brackets where that would matter, write @NP or give --exact-labels.

  A < B    A is the parent of B        A << B   A is above B       A <# B   B is A's head child
  A . B    A ends where B starts       A .. B   A is before B      A $ B    they are sisters
  A|B      either label                /^VB/    a regular expression       __   any node
  !        negates a relation          [ | ]    either relation            =x   names a node
  {lemma:give}   a word with this lemma

examples:
  sapar search 'VP < PP' trees.txt
  sapar search --construction passive essays/ --model en_fast --context
  sapar search '@NP < (JJ=adjective $+ NN)' corpus/ --show adjective --words
  sapar search '@VP < /^VB/=verb' corpus/ --frequencies lemmas --show verb
  sapar search '@SBAR' essays/ --model en_fast --count
  sapar search --patterns complexity.txt essays/ --model en_fast --count
"""

import argparse
import sys
from collections.abc import Iterable, Iterator
from copy import copy

from sapar_allen.cli.options.inputs import refuse_text_without_model
from sapar_allen.cli.options.questions import (
    add_question_options,
    chosen_documents,
    guarded,
    named_patterns,
)
from sapar_allen.cli.options.simple import positive
from sapar_allen.drawing.concordance import USUAL_WIDTH, concordance_line
from sapar_allen.errors import InputError
from sapar_allen.failures import Failures
from sapar_allen.files.lines import STANDARD_INPUT
from sapar_allen.files.outputs import written_whole
from sapar_allen.files.tables import check_table_output, is_table, write_table
from sapar_allen.inputs.trees import Document
from sapar_allen.searching import counting
from sapar_allen.searching.constructions import construction_pattern
from sapar_allen.searching.documents import MATCH_COLUMNS, count_rows, match_rows, matches_in
from sapar_allen.searching.match import Match
from sapar_allen.searching.pattern import Pattern
from sapar_allen.trees.heads import load_head_rules


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the pattern, what to show of a match, and the options that `measure` has too."""
    add = parser.add_argument
    add("pattern", metavar="PATTERN", nargs="?", help="left out with --construction or --patterns")
    named = "an English construction, such as passive; with --count it can be repeated"
    add("--construction", action="append", default=[], metavar="NAME", help=named)
    form = parser.add_mutually_exclusive_group().add_argument
    form("--count", action="store_true", help="give CSV, with a row for each file or table row")
    form("--words", action="store_true", help="print a match's words, not its brackets")
    form("--context", action="store_true", help="print a concordance: each match in its sentence")
    form("--frequencies", choices=counting.UNITS, help="count the different ones of the matches")
    add("--width", type=positive, default=USUAL_WIDTH, help="of --context (default: %(default)s)")
    add("--against", metavar="PATH", help="a second corpus, to compare the frequencies with")
    add("--show", action="append", metavar="NAME", help="take this named node; can be repeated")
    add("--traces", action="store_true", help="keep empty elements, or add them if there are none")
    add("--exact-labels", action="store_true", help="NP never finds NP-SBJ, as in Tregex")
    add_question_options(parser)


def run(args: argparse.Namespace) -> None:
    """Write the counts, the frequencies, a table of the matches, or a line for each match."""
    _check_options(args)
    patterns = _patterns(args)
    first = next(iter(patterns.values()))
    args.paths = args.paths or [STANDARD_INPUT]
    check_table_output(args.output)
    failures = Failures()
    documents = _documents(args, args.paths, failures)
    everything = copy(args)
    everything.paths = [*args.paths, *filter(None, [args.against])]
    with guarded(everything):
        if args.count:
            write_table(count_rows(patterns, documents, failures), list(patterns), args.output)
        elif args.frequencies:
            _write_frequencies(first, documents, args, failures)
        elif is_table(args.output):
            write_table(match_rows(first, documents), MATCH_COLUMNS, args.output)
        elif args.output:
            with (
                written_whole(args.output) as path,
                path.open("w", encoding="utf-8", newline="\n") as file,
            ):
                file.writelines(_lines(first, documents, args))
        else:
            sys.stdout.writelines(_lines(first, documents, args))
    failures.raise_if_any()


def _check_options(args: argparse.Namespace) -> None:
    """Refuse an option that would have no effect."""
    if args.show and args.count:
        raise InputError("--count counts matches and shows none, so it cannot go with --show")
    if args.against and not args.frequencies:
        raise InputError("--against goes with --frequencies")
    if len(args.show or ()) > 1 and (args.frequencies or args.context):
        raise InputError("--frequencies and --context take one --show")
    if len(args.construction) > 1 and not args.count:
        raise InputError("several constructions go with --count")


def _patterns(args: argparse.Namespace) -> dict[str, Pattern]:
    """Return the patterns by name. A lone PATTERN is called `count`.

    With named patterns, what argparse took for PATTERN is the first path, and joins `args.paths`.
    """
    patterns = named_patterns(args, exact_labels=args.exact_labels)
    if patterns and not args.count:
        raise InputError("--patterns and --named go with --count")
    for name in args.construction:
        patterns[name] = Pattern(construction_pattern(name), exact_labels=True)
    if patterns:
        if args.pattern:
            args.paths = [args.pattern, *args.paths]
    elif args.pattern is None:
        raise InputError("give a PATTERN, such as 'VP < PP', or a --construction, such as passive")
    else:
        rules = load_head_rules(args.head_rules) if args.head_rules else None
        patterns = {"count": Pattern(args.pattern, rules, exact_labels=args.exact_labels)}
    if unknown := set(args.show or ()) - {name for one in patterns.values() for name in one.names}:
        raise InputError(f"--show: the pattern has no node called {unknown.pop()}")
    return patterns


def _documents(
    args: argparse.Namespace, paths: list[str], failures: Failures
) -> Iterator[Document]:
    """Return the documents of one corpus. A construction's pattern needs their traces."""
    own = copy(args)
    own.paths = paths
    refuse_text_without_model(own)
    traces = args.traces or bool(args.construction)
    return chosen_documents(own, failures, traces=traces, as_typed=True)


def _write_frequencies(
    pattern: Pattern, documents: Iterable[Document], args: argparse.Namespace, failures: Failures
) -> None:
    corpora = [documents]
    if args.against:
        corpora.append(_documents(args, [args.against], failures))
    node = args.show[0] if args.show else None
    tallies = [counting.tally(pattern, corpus, args.frequencies, node) for corpus in corpora]
    columns = counting.OF_TWO_CORPORA if args.against else counting.OF_ONE_CORPUS
    write_table(counting.frequency_rows(*tallies), columns, args.output)


def _lines(
    pattern: Pattern, documents: Iterable[Document], args: argparse.Namespace
) -> Iterator[str]:
    """Yield each match's file, sentence number and shown nodes, or its line of a concordance."""
    for document in documents:
        for match in matches_in(pattern, document):
            file = match.file if match.row is None else f"{match.file}, row {match.row}"
            shown = [match.named.get(name) for name in args.show] if args.show else [match]
            if not args.context:
                texts = (_text(node, args.words) for node in shown)
                yield "\t".join([file, str(match.sentence), *texts]) + "\n"
            elif shown[0]:
                yield f"{concordance_line(shown[0], args.width)}\t{file}\t{match.sentence}\n"


def _text(match: Match | None, as_words: bool) -> str:
    """Return a node's words or its brackets, or nothing for a name that matched no node."""
    if match is None:
        return ""
    return " ".join(match.words) if as_words else match.brackets
