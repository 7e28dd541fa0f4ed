"""The guard on the files that `allennlp predict` and `allennlp evaluate` write."""

import logging
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from sapar_allen.corpora.datapath import DataPath
from sapar_allen.corpora.tagfile import GOLD
from sapar_allen.errors import IncompleteError, InputError, SaparError
from sapar_allen.files.outputs import Source, guarded_output, is_stream, written_whole
from sapar_allen.process import is_own_command
from sapar_allen.training.console import asked_for_more


@contextmanager
def guarded(
    args: Namespace, options: list[str], inputs: list[str], models: list[Any], separator: str = "\0"
) -> Iterator[None]:
    """Run a command so that it overwrites nothing that it reads, and no output if it fails.

    Where an output exists, its option names a stand-in until the command has ended well. An error
    of ours ends the program with its message.

    Args:
        args: The command's arguments, in which the stand-ins are put.
        options: The names of the arguments that are outputs.
        inputs: The data paths that the command reads.
        models: The files that it reads beside its archive and weights. Any may be None.
        separator: What parts several files in one argument.
    """
    if is_own_command() and not asked_for_more():  # AllenNLP would list every option of the model
        logging.getLogger("allennlp").setLevel(logging.WARNING)
    incomplete = None
    stand_ins = {}
    try:
        with ExitStack() as stack:
            local = [path for path in inputs if "://" not in path and path != GOLD]
            reads: list[Source] = [DataPath.parse(path).location for path in local]
            reads += filter(None, [args.archive_file, args.weights_file, *models])
            for option in filter(vars(args).get, options):
                outputs = [Path(name) for name in getattr(args, option).split(separator)]
                for output in outputs:
                    stack.enter_context(guarded_output(output, reads))
                    if output.exists():
                        stand_ins[output] = stack.enter_context(written_whole(output))
                names = [str(stand_ins.get(output, output)) for output in outputs]
                setattr(args, option, separator.join(names))
            try:
                yield
            except IncompleteError as error:
                incomplete = error
            for output, stand_in in stand_ins.items():
                if not is_stream(output) and output.stat().st_size and not stand_in.stat().st_size:
                    raise InputError(f"no sentence was parsed, so {output} stays as it was")
    except SaparError as error:
        sys.exit(str(error))
    if incomplete:
        sys.exit(str(incomplete))
