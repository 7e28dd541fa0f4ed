"""No modules import each other in a circle. `lint-imports` holds the packages' order."""

from graphlib import TopologicalSorter

import pytest


def test_the_imports_have_no_circle():
    graph = pytest.importorskip("grimp").build_graph("sapar_allen", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    order = list(TopologicalSorter(imports).static_order())  # it raises an error at a circle
    assert order.index("sapar_allen.trees.tree") < order.index("sapar_allen.parsing.parser")
