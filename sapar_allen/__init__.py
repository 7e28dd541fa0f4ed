"""A constituency parser with span attention (Tian et al. 2020), as an AllenNLP plugin.

Python imports this module at start-up, through `sapar_allen.pth`, so it must stay cheap.
"""

from sapar_allen.compat import hook as _hook

_hook.install()


def __getattr__(name: str) -> type:
    if name not in ("Parser", "ParseError"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from sapar_allen.predictors import parser

    return getattr(parser, name)
