"""An import hook that repairs AllenNLP's modules as they load, and does nothing until then.

The `allennlp` command imports all of AllenNLP before it looks at `--include-package`, so a plugin
that waited for its turn would come too late.
"""

import sys

TYPE_CHECKING = False  # `typing` would add milliseconds to every start of Python
if TYPE_CHECKING:
    from collections.abc import Sequence
    from importlib.machinery import ModuleSpec


class _Finder:
    """The entry in `sys.meta_path` that takes over the modules of AllenNLP that need repair."""

    def find_spec(
        self, name: str, path: "Sequence[str] | None" = None, target: object = None
    ) -> "ModuleSpec | None":
        """Return a spec that repairs the module, or None to leave it to the other finders."""
        if not name.startswith(("allennlp.", "allennlp_models.")):
            return None
        from sapar_allen.compat.repairs import repaired_spec

        return repaired_spec(name, path)


def install() -> None:
    """Add the hook, unless it is there, and repair what has been imported of AllenNLP already."""
    if any(isinstance(finder, _Finder) for finder in sys.meta_path):
        return
    sys.meta_path.insert(0, _Finder())
    if "allennlp" in sys.modules:
        from sapar_allen.compat.repairs import repair_loaded_modules

        repair_loaded_modules()
