"""Put a function of ours behind one of AllenNLP's subcommands, which keeps its own flags."""

from collections.abc import Callable
from typing import Any

from allennlp.commands import Subcommand

Run = Callable[[Any], Any]  # takes the parsed arguments


def runs_command(name: str) -> Callable[[Run], Run]:
    def register(run: Run) -> Run:
        stock: Any = Subcommand.by_name(name)

        @Subcommand.register(name, exist_ok=True)
        class Ours(stock):
            def add_subparser(self, parser: Any) -> Any:
                subparser = super().add_subparser(parser)
                subparser.set_defaults(func=run)
                return subparser

        return run

    return register
