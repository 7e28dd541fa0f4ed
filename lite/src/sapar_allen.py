"""Give the folder `sapar_allen_lite` the name `sapar_allen`.

If the full distribution is installed too, Python takes its package and never reads this module.
"""

import sys
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

if __name__ == "__main__":  # python -m sapar_allen
    from sapar_allen.cli.main import main

    main()
else:
    spec = spec_from_file_location(__name__, Path(__file__).parent / "sapar_allen_lite/__init__.py")
    assert spec is not None and spec.loader is not None
    sys.modules[__name__] = module_from_spec(spec)
    spec.loader.exec_module(sys.modules[__name__])
