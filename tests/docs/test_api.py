"""The Python interface can be discovered, and its reference is current."""

import ast
import inspect
import runpy
from typing import get_type_hints

import pytest

import sapar_allen
from sapar_allen import InputError, Parser, Tree, search
from sapar_allen.version import VERSION
from tests.support import ROOT

WRITER = runpy.run_path(str(ROOT / "docs/reference/write_api.py"))
BRACKETS = "(S (NP (NNS Birds)) (VP (VBP sing)))"


def test_the_reference_is_current_and_has_every_public_name():
    assert WRITER["PAGE"].read_text("utf-8") == WRITER["page"](), "run docs/reference/write_api.py"
    listed = [name for names in WRITER["GROUPS"].values() for name in names]
    assert sorted([*listed, "__version__"]) == dir(sapar_allen)
    assert sapar_allen.__version__ == VERSION


@pytest.mark.parametrize("name", sapar_allen.__all__)
def test_each_public_name_has_a_docstring_and_types_that_resolve(name):
    thing = getattr(sapar_allen, name)
    assert ast.get_docstring(ast.parse(inspect.getsource(thing)).body[0])
    get_type_hints(thing)
    for member_name, member in WRITER["public_members"](name, thing):
        assert member.__doc__, member_name
        get_type_hints(getattr(member, "fget", getattr(member, "func", member)))


def test_a_tree_is_read_from_its_own_string():
    assert str(Tree.from_string(BRACKETS.replace(" (", "\n  ("))) == BRACKETS
    assert Tree.from_string("(NP the dog)").tags == ("", "")
    for text in ("", BRACKETS * 2, BRACKETS[:-1]):
        with pytest.raises(InputError):
            Tree.from_string(text)


def test_trees_matches_and_lists_of_results_draw_themselves(quick_model):
    (match,) = search("VP", BRACKETS)
    assert ">sing<" in match._repr_svg_() and ">Birds<" not in match._repr_svg_()
    assert ">Birds<" in Tree.from_string(BRACKETS)._repr_svg_()
    drawn = Parser.load(quick_model).parse_text("Birds sing. We won.")._repr_svg_()
    assert ">Birds<" in drawn and ">won<" in drawn
