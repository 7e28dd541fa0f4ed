"""What `sapar search` and `sapar measure` share: their patterns, their trees and their output."""

import argparse
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from sapar_allen.cli.options.inputs import add_input_options, chosen_sources
from sapar_allen.cli.options.model import add_engine_options, engine_options
from sapar_allen.cli.options.treebank import add_treebank_options, chosen_treebank
from sapar_allen.errors import InputError
from sapar_allen.failures import Failures
from sapar_allen.files.outputs import Source, guarded_output
from sapar_allen.inputs.items import SentenceTree
from sapar_allen.inputs.trees import Document, documents_at
from sapar_allen.parsing.documents import parsed_documents
from sapar_allen.parsing.loading import load_engine
from sapar_allen.searching.constructions import with_function_tags
from sapar_allen.searching.documents import read_patterns
from sapar_allen.searching.empty import traced_documents
from sapar_allen.searching.pattern import Pattern
from sapar_allen.trees.heads import load_head_rules


def add_question_options(parser: argparse.ArgumentParser) -> None:
    """Add the inputs, the output, the named patterns, and a model to parse text with."""
    add = parser.add_argument
    add("paths", metavar="PATH", nargs="*", help="files or folders (default: standard input)")
    add("-o", "--output", type=_output, help=".csv, .tsv or .parquet (default: standard output)")
    add("--patterns", metavar="FILE", help="counts: a name and a pattern on each line")
    repeated = "a count; can be repeated"
    add("--named", nargs=2, action="append", default=[], metavar=("NAME", "PATTERN"), help=repeated)
    add_engine_options(parser, "--model")
    add_input_options(parser, "text")
    add("--function-tags", action="store_true", help="have the model give NP-SBJ and such")
    add_treebank_options(parser, "reading PATH")


def named_patterns(
    args: argparse.Namespace,
    ratios: dict[str, tuple[str, str]] | None = None,
    *,
    exact_labels: bool = False,
) -> dict[str, Pattern]:
    """Return the patterns of `--patterns` and `--named`, by name.

    Any ratios that the file defines are added to `ratios`.
    """
    rules = load_head_rules(args.head_rules) if args.head_rules else None
    patterns = {}
    if args.patterns:
        patterns = read_patterns(args.patterns, rules, ratios, exact_labels=exact_labels)
    for name, text in args.named:
        if name in patterns or name == "file":
            raise InputError(f"the name {name} is taken. Give your count another")
        patterns[name] = Pattern(text, rules, exact_labels=exact_labels)
    return patterns


def chosen_documents(
    args: argparse.Namespace, failures: Failures, *, traces: bool = False, as_typed: bool = False
) -> Iterator[Document]:
    """Yield the trees at the paths, by document: as a model parses them, or as they are stored.

    With `traces`, the trees have their empty elements. `as_typed` is as for a `Treebank`.
    If all the input fails, an `InputError` keeps an earlier output from being replaced.
    """
    has_trees = False

    def noted(tree: SentenceTree | None) -> SentenceTree | None:
        nonlocal has_trees
        has_trees = has_trees or tree is not None
        return tree

    documents = _documents(args, failures, traces=traces, as_typed=as_typed)
    if getattr(args, "construction", None):
        documents = map(with_function_tags, documents)
    for document in traced_documents(documents) if traces else documents:
        yield document._replace(trees=map(noted, document.trees))
    has_output = args.output and args.output.is_file() and args.output.stat().st_size
    if has_output and failures.count and not has_trees:
        raise InputError(f"no sentence was read, so {args.output} stays as it was")


def _documents(
    args: argparse.Namespace, failures: Failures, *, traces: bool, as_typed: bool
) -> Iterator[Document]:
    if args.model:
        sources = chosen_sources(args, args.paths)
        engine = load_engine(engine_options(args))
        yield from parsed_documents(
            engine, sources, failures, function_tags=args.function_tags, traces=traces
        )
        return
    for path in args.paths:
        treebank = chosen_treebank(args, path)
        treebank.function_tags = True
        treebank.traces = traces
        treebank.as_typed = as_typed
        yield from documents_at(path, treebank, failures)


def guarded(args: argparse.Namespace) -> AbstractContextManager[None]:
    """Return a guard that refuses an output which the command reads, or another run writes."""
    if args.output is None:
        return nullcontext()
    sources = chosen_sources(args, args.paths)
    sources.check_apart(args.output)
    reads: list[Source] = [*sources.files, *filter(None, [args.patterns, args.head_rules])]
    if args.model:
        reads += engine_options(args).files()
    return guarded_output(args.output, reads)


def _output(name: str) -> Path | None:
    """Return the file that `-o` names, or None for `-`, which is standard output."""
    return None if name == "-" else Path(name)
