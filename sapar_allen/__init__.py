"""A constituency parser with span attention (Tian et al. 2020), as an AllenNLP plugin.

Python imports this module at start-up, through `sapar_allen.pth`, so it must stay cheap: each
public name is imported when it is first used.
"""

from sapar_allen.compat import hook as _hook

_hook.install()

TYPE_CHECKING = False  # `typing` would add milliseconds to every start of Python
if TYPE_CHECKING:
    from sapar_allen.corpora.choosing import read_trees
    from sapar_allen.drawing.given import draw
    from sapar_allen.editing.chunks import Chunk
    from sapar_allen.errors import ArchiveError, InputError, ParseError, SaparError
    from sapar_allen.grammar.clauses import Clause, Part
    from sapar_allen.grammar.measuring import measure
    from sapar_allen.grammar.universal.conversion import Dependency
    from sapar_allen.inputs.options import Options
    from sapar_allen.parsing.parser import Parser
    from sapar_allen.parsing.phrases import Constituent, Trace
    from sapar_allen.parsing.result import Result, Results
    from sapar_allen.scoring.files import score
    from sapar_allen.scoring.report import LabelScore, Report
    from sapar_allen.scoring.traces import TraceScore
    from sapar_allen.searching.counting import frequencies
    from sapar_allen.searching.documents import search
    from sapar_allen.searching.match import Match
    from sapar_allen.text.sentence import Sentence, Source
    from sapar_allen.trees.tree import Bracket, Tree
    from sapar_allen.version import VERSION as __version__  # noqa: F401
else:

    def __getattr__(name: str) -> object:
        from importlib import import_module

        if name == "__version__":
            return import_module(f"{__name__}.version").VERSION
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]


_HOMES = {
    "ArchiveError": "errors",
    "Bracket": "trees.tree",
    "Chunk": "editing.chunks",
    "Clause": "grammar.clauses",
    "Constituent": "parsing.phrases",
    "Dependency": "grammar.universal.conversion",
    "InputError": "errors",
    "LabelScore": "scoring.report",
    "Match": "searching.match",
    "Options": "inputs.options",
    "ParseError": "errors",
    "Parser": "parsing.parser",
    "Part": "grammar.clauses",
    "Report": "scoring.report",
    "Result": "parsing.result",
    "Results": "parsing.result",
    "SaparError": "errors",
    "Sentence": "text.sentence",
    "Source": "text.sentence",
    "Trace": "parsing.phrases",
    "TraceScore": "scoring.traces",
    "Tree": "trees.tree",
    "draw": "drawing.given",
    "frequencies": "searching.counting",
    "measure": "grammar.measuring",
    "read_trees": "corpora.choosing",
    "score": "scoring.files",
    "search": "searching.documents",
}
__all__ = [
    "ArchiveError",
    "Bracket",
    "Chunk",
    "Clause",
    "Constituent",
    "Dependency",
    "InputError",
    "LabelScore",
    "Match",
    "Options",
    "ParseError",
    "Parser",
    "Part",
    "Report",
    "Result",
    "Results",
    "SaparError",
    "Sentence",
    "Source",
    "Trace",
    "TraceScore",
    "Tree",
    "draw",
    "frequencies",
    "measure",
    "read_trees",
    "score",
    "search",
]
