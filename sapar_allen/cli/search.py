"""Find constructions in trees, by Tregex's patterns.

Each match is a line: its file, its sentence's number, and its brackets, parted by tabs.
In a treebank, NP does not find NP-SBJ, and @NP finds both. With --model, NP finds both.

  A < B    A is the parent of B        A << B   A is above B       A <# B   B is A's head child
  A . B    A ends where B starts       A .. B   A is before B      A $ B    they are sisters
  A|B      either label                /^VB/    a regular expression       __   any node
  !        negates a relation          [ | ]    either relation            =x   names a node

examples:
  sapar search 'VP < PP' trees.txt
  sapar search '@NP < (JJ=adjective $+ NN)' corpus/ --show adjective --words
  sapar search '@SBAR' essays/ --model en_fast --count
  sapar search --patterns complexity.txt essays/ --model en_fast --count
"""

import argparse
import sys
from collections.abc import Iterator

from sapar_allen.analysis.parses import parsed_documents
from sapar_allen.analysis.tables import write_rows
from sapar_allen.cli.options.inputs import (
    add_input_options,
    chosen_sources,
    refuse_text_without_model,
)
from sapar_allen.cli.options.model import add_engine_options, engine_options
from sapar_allen.cli.options.treebank import add_treebank_options, chosen_treebank
from sapar_allen.corpora.searching import (
    Document,
    counts_in,
    documents_at,
    matches_in,
    read_patterns,
)
from sapar_allen.errors import InputError
from sapar_allen.failures import Failures
from sapar_allen.files.lines import STANDARD_INPUT
from sapar_allen.parsing.loading import load_engine
from sapar_allen.trees.heads import load_head_rules
from sapar_allen.trees.search.pattern import Match, Pattern


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("pattern", metavar="PATTERN", nargs="?", help="left out with --patterns or --named")
    add("paths", metavar="PATH", nargs="*", help="files or folders (default: standard input)")
    add("--count", action="store_true", help="print CSV, with a row for each file")
    add("--words", action="store_true", help="print a match's words, not its brackets")
    add("--show", action="append", metavar="NAME", help="print this named node; can be repeated")
    add("--patterns", metavar="FILE", help="with --count: a name and a pattern on each line")
    add(
        "--named",
        nargs=2,
        action="append",
        default=[],
        metavar=("NAME", "PATTERN"),
        help="with --count: a column; can be repeated",
    )
    add("--traces", action="store_true", help="keep empty elements and indices")
    add_engine_options(parser, "--model")
    add_input_options(parser, "text")
    add("--function-tags", action="store_true", help="with --model: have it give NP-SBJ and such")
    add_treebank_options(parser, "reading PATH")


def run(args: argparse.Namespace) -> None:
    rules = load_head_rules(args.head_rules) if args.head_rules else None
    patterns = read_patterns(args.patterns, rules) if args.patterns else {}
    patterns |= {name: Pattern(text, rules) for name, text in args.named}
    paths = args.paths
    if patterns and not args.count:
        raise InputError("--patterns and --named go with --count")
    if patterns:
        paths = [args.pattern, *paths] if args.pattern else paths
    elif args.pattern is None:
        raise InputError("give a PATTERN, such as 'VP < PP'")
    else:
        patterns = {"count": Pattern(args.pattern, rules)}
    if unknown := set(args.show or ()) - {name for one in patterns.values() for name in one.names}:
        raise InputError(f"--show: the pattern has no node called {unknown.pop()}")
    failures = Failures()
    documents = _documents(args, paths or [STANDARD_INPUT], failures)
    if args.count:
        rows = ([file, *counts] for file, counts in counts_in(patterns, documents, failures))
        write_rows(["file", *patterns], rows, sys.stdout, line_end="\n")
    else:
        for match in matches_in(patterns["count"], documents):
            shown = [match.named.get(name) for name in args.show] if args.show else [match]
            print(
                match.file, match.sentence, *(_text(node, args.words) for node in shown), sep="\t"
            )
    failures.raise_if_any()


def _documents(
    args: argparse.Namespace, paths: list[str], failures: Failures
) -> Iterator[Document]:
    refuse_text_without_model(args)
    if args.model:
        sources, engine = chosen_sources(args, paths), load_engine(engine_options(args))
        yield from parsed_documents(engine, sources, failures, function_tags=args.function_tags)
        return
    for path in paths:
        treebank = chosen_treebank(args, path)
        treebank.function_tags, treebank.traces = True, args.traces
        yield from documents_at(path, treebank, failures)


def _text(match: Match | None, as_words: bool) -> str:
    if match is None:
        return ""
    return " ".join(match.words) if as_words else match.brackets
