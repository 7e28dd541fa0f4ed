"""The arguments of every subcommand that loads a model."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager

from sapar_allen.cli.options.simple import add_head_option, positive
from sapar_allen.errors import InputError, ModelNotFoundError
from sapar_allen.parsing.loading import EngineOptions, prepare_allennlp
from sapar_allen.store.finding import checked_model_name
from sapar_allen.trees.tree import MAX_WORDS


def model_name(text: str) -> str:
    """Check an argument that names a model, so that argparse reports one that is not found."""
    try:
        return checked_model_name(text)
    except ModelNotFoundError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def add_model_options(parser: argparse.ArgumentParser, name: str = "model") -> None:
    """Add the model, as `name`, and `--include-package`. With `--model` it is optional."""
    add = parser.add_argument
    kinds = "a name such as en_fast, an archive, a run's folder, hf://USER/REPO, or benepar's"
    add(name, metavar="MODEL", type=model_name, help=kinds)
    add("--include-package", action="append", default=[], metavar="NAME", help="for your own parts")


def add_engine_options(parser: argparse.ArgumentParser, name: str = "model") -> None:
    """Add the model and all that says how it runs, for the subcommands that parse."""
    add_model_options(parser, name)
    add_head_option(parser)
    add = parser.add_argument
    add("--max-words", type=positive, default=MAX_WORDS, metavar="N", help="default: %(default)s")
    add("--tagger", type=model_name, metavar="MODEL", help="tags for a model that needs POS tags")
    add("--segmenter", metavar="NAME", help="finds words: english, xx, jieba or MODULE:FUNCTION")
    add("--any-language", action="store_true", help="parse what is not in the model's language")
    add("--cuda-device", type=int, default=-1, metavar="N", help="default: the CPU")
    add(
        "--ensemble",
        type=model_name,
        action="append",
        default=[],
        metavar="MODEL",
        help="a further model that parses together with the first; can be repeated",
    )


def engine_options(args: argparse.Namespace) -> EngineOptions:
    """Return what the arguments of `add_engine_options` ask for."""
    return EngineOptions(
        model=args.model,
        ensemble=tuple(args.ensemble),
        tagger=args.tagger,
        cuda_device=args.cuda_device,
        max_words=args.max_words,
        head_rules=args.head_rules,
        segmenter=args.segmenter,
        any_language=args.any_language,
        packages=tuple(args.include_package),
    )


@contextmanager
def training_code(args: argparse.Namespace) -> Iterator[None]:
    """Get AllenNLP ready for the code within, and report its config errors as ours.

    Import anything of `training` within this, since AllenNLP may be absent.
    """
    prepare_allennlp(tuple(args.include_package))
    from allennlp.common.checks import ConfigurationError

    try:
        yield
    except ConfigurationError as error:
        raise InputError(str(error)) from None
