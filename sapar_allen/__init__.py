"""A constituency parser with span attention (Tian et al. 2020), as an AllenNLP plugin.

Python imports this module at start-up, through `sapar_allen.pth`, so it must stay cheap: each
public name is imported when it is first used.
"""

from sapar_allen.compat import hook as _hook

_hook.install()

TYPE_CHECKING = False  # `typing` would add milliseconds to every start of Python
if TYPE_CHECKING:
    from sapar_allen.grammar.measuring import measure
    from sapar_allen.drawing.given import draw
    from sapar_allen.search.searching import search
    from sapar_allen.corpora.choosing import read_trees
    from sapar_allen.errors import ArchiveError, InputError, ParseError, SaparError
    from sapar_allen.parsing.parser import Parser
    from sapar_allen.parsing.result import Constituent, Result
    from sapar_allen.scoring.files import score
    from sapar_allen.scoring.report import Report
    from sapar_allen.grammar.clauses import Clause
    from sapar_allen.search.pattern import Match
    from sapar_allen.trees.tree import Tree
else:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from importlib import import_module

        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


_HOMES = {
    "ArchiveError": "errors",
    "Clause": "grammar.clauses",
    "Constituent": "parsing.result",
    "InputError": "errors",
    "Match": "search.pattern",
    "ParseError": "errors",
    "Parser": "parsing.parser",
    "Report": "scoring.report",
    "Result": "parsing.result",
    "SaparError": "errors",
    "Tree": "trees.tree",
    "draw": "drawing.given",
    "measure": "grammar.measuring",
    "read_trees": "corpora.choosing",
    "score": "scoring.files",
    "search": "search.searching",
}
__all__ = [
    "ArchiveError",
    "Clause",
    "Constituent",
    "InputError",
    "Match",
    "ParseError",
    "Parser",
    "Report",
    "Result",
    "SaparError",
    "Tree",
    "draw",
    "measure",
    "read_trees",
    "score",
    "search",
]
