"""Patterns that compile on first use, which could otherwise hide a mistake until then."""

import copy
import gc
import pickle
import re

import pytest
from allennlp.common.util import import_module_and_submodules

from sapar_allen.patterns import LazyPattern, lazy_re, lazy_regex


def test_every_pattern_of_the_package_compiles():
    import_module_and_submodules("sapar_allen")
    gc.unfreeze()  # an earlier test may have run our command, which hides objects from the list
    ours = [found for found in gc.get_objects() if type(found) is LazyPattern]
    assert len(ours) > 100
    assert all(found.compiled.pattern == found.pattern for found in ours)


def test_it_answers_as_the_librarys_own_pattern_does():
    text = "Ab aB, Éb"
    assert lazy_re("ab", re.I).findall(text) == re.findall("ab", text, re.I) == ["Ab", "aB"]
    assert lazy_regex(r"\p{Lu}b").sub("-", text) == "- aB, -"


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
def test_it_can_go_to_another_process(duplicate):
    assert duplicate(lazy_re("a+")).match("aab")[0] == "aa"
