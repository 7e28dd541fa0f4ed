"""Print a treebank's cleaned trees, one a line.

Cleaning removes empty elements and function tags, and roots each tree at TOP.
A PATH is a file (- for standard input), a folder, or a folder with a split.
A file can also hold the JSONL that `sapar parse` wrote, Universal Dependencies in CoNLL-U,
Negra's export format or Alpino's XML.

examples:
  sapar trees my_trees.mrg
  sapar trees my_trees.mrg --output-format conllu
  sapar trees LDC99T42#test --reader ptb > gold.txt
  sapar trees LDC2005T01#train LDC2005T01#dev --reader ctb --skip-bad-trees --stats
"""

import argparse
import logging
from dataclasses import replace

from sapar_allen.cli.options.simple import add_head_option
from sapar_allen.cli.options.treebank import add_treebank_options, chosen_treebank
from sapar_allen.errors import InputError
from sapar_allen.failures import Failures
from sapar_allen.grammar.conversions import FORMS, check_rules_suit, written_as
from sapar_allen.inputs.saved import saved_tree
from sapar_allen.inputs.trees import sentence_of
from sapar_allen.text.sentence import Sentence, Source
from sapar_allen.trees.constraints import check_listed, keep_labels
from sapar_allen.trees.heads import load_head_rules
from sapar_allen.trees.syntax import Entry
from sapar_allen.trees.tree import Tree

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the paths, how they are read, and what is printed of them."""
    parser.add_argument("paths", nargs="+", metavar="PATH")
    parser.add_argument(
        "--stats", action="store_true", help="print counts instead, as in the paper's Table 1"
    )
    parser.add_argument(
        "--keep",
        type=lambda text: text.replace(",", " ").split(),
        metavar="LABELS",
        help="print partial trees, with only these phrases, as in NP,PP",
    )
    parser.add_argument("--output-format", choices=FORMS, default="trees")
    add_head_option(parser)
    parser.add_argument("--function-tags", action="store_true", help="keep them, as in NP-SBJ")
    add_treebank_options(parser, "reading", can_skip=True)


def run(args: argparse.Namespace) -> None:
    """Print each tree in the chosen format or, with `--stats`, a row of counts for each path."""
    check_listed(",".join(args.keep or ()))
    if args.keep and args.output_format != "trees":
        raise InputError("partial trees have no heads, so --keep goes with --output-format trees")
    check_rules_suit(args.output_format, args.head_rules)
    rules = load_head_rules(args.head_rules) if args.head_rules else None
    rows = []
    unseen = set(args.keep or ())  # the labels that no tree has had so far
    failures = Failures()
    for path in args.paths:
        treebank = chosen_treebank(args, path)
        needs_functions = args.output_format == "conllu"
        treebank.function_tags = needs_functions or (args.function_tags and not args.keep)
        if args.stats:
            lengths = [len(tree.words) for tree in treebank.read(path)]
            mean = sum(lengths) / len(lengths)
            rows.append(f"{len(lengths):9} {sum(lengths):9} {mean:11.1f} {max(lengths):7}  {path}")
        else:
            for number, (entry, tree) in enumerate(treebank.read_with_entries(path), start=1):
                kept = keep_labels(tree, args.keep) if args.keep else tree
                source = Source(path, "tree", number)
                try:
                    sentence = _sentence_of(entry, tree, source)
                    print(written_as(args.output_format, kept, sentence, rules))
                except InputError as error:
                    failures.add(source.message(str(error)))
                unseen.difference_update(bracket.label for bracket in tree.brackets)
    if unseen and not args.stats:
        logger.warning("--keep: no tree has %s", ", ".join(sorted(unseen)))
    if rows:
        print("sentences    tokens mean length longest  path", *rows, sep="\n")
    failures.raise_if_any()


def _sentence_of(entry: Entry, tree: Tree, source: Source) -> Sentence:
    """Return a tree's sentence: as it was typed, if a saved record has that, or else its leaves."""
    if entry.record is not None:
        saved = saved_tree(entry.record).sentence
        if saved.text is not None and len(saved.words) == len(tree.words):
            return replace(saved, source=source)
    return sentence_of(entry, tree, source)
