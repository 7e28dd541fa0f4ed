"""Put a function of ours behind one of AllenNLP's subcommands, which keeps its own flags."""

from argparse import ArgumentParser
from collections.abc import Callable
from typing import Any

from allennlp.commands import Subcommand

Run = Callable[[Any], Any]  # takes the parsed arguments


def runs_command(
    name: str, change_flags: Callable[[ArgumentParser], None] | None = None
) -> Callable[[Run], Run]:
    """Return a decorator that makes a function the one that `allennlp NAME` runs.

    `change_flags` is given the subcommand's parser, once AllenNLP has added its flags.
    """

    def register(run: Run) -> Run:
        """Register a subclass of AllenNLP's subcommand, which calls `run`."""
        stock: Any = Subcommand.by_name(name)

        @Subcommand.register(name, exist_ok=True)
        class Ours(stock):
            """AllenNLP's subcommand, with our function behind it."""

            def add_subparser(self, parser: Any) -> ArgumentParser:
                """Add AllenNLP's own flags, and then our function and changes."""
                subparser = super().add_subparser(parser)
                subparser.set_defaults(func=run)
                if change_flags:
                    change_flags(subparser)
                return subparser

        return run

    return register
