"""The rules that make training trees for `en`, and the suite of constructions that tests it."""

import random
import sys

import pytest
from penn_style import with_regular_questions

from sapar_allen import read_trees, search
from sapar_allen.text.words import find_words
from sapar_allen.trees.functions import without_functions
from sapar_allen.trees.syntax import parse_trees
from tests.support import PTB, ROOT

STATEMENTS = """
(TOP (S (NP-SBJ (DT The) (NNS cooks)) (VP (VBD stopped) (NP (DT the) (NNS clocks))) (. .)))
(TOP (S (NP-SBJ (PRP We)) (VP (MD can) (VP (VB stop))) (. .)))
(TOP (S (NP-SBJ (NNP Li)) (VP (VBD knew)) (. .)))
"""


@pytest.fixture(autouse=True)
def _scripts(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    monkeypatch.syspath_prepend(ROOT / "recipes")
    yield
    for name in ("made", "questions", "statements", "rare_constructions", "constructions"):
        sys.modules.pop(name, None)


@pytest.mark.parametrize(
    "rule, expected",
    [
        ("yes_or_no", "(SQ (VBD Did) (NP (DT the) (NNS cooks)) (VP (VB stop) (NP"),
        ("about_subject", "(WHADJP (WRB How) (JJ many)) (NNS cooks)) (SQ (VP (VBD stopped)"),
        (
            "about_predicate",
            "(NNS clocks)) (SQ (VBD did) (NP (DT the) (NNS cooks)) (VP (VB stop)))",
        ),
        ("about_reported_clause", "(SQ (VBZ does) (NP (NNP Li)) (VP (VB "),
        ("about_reported_clause", "(IN that) (S (NP (DT the) (NNS cooks)) (VP (VBD stopped)))"),
    ],
)
def test_a_statement_becomes_a_question(rule, expected):
    from questions import Questions
    from statements import Material

    rules = Questions(Material(parse_trees(STATEMENTS)), random.Random(0))
    made = filter(None, (getattr(rules, rule)() for _ in range(100)))
    assert any(expected in str(without_functions(tree)) for tree in made)


def test_made_trees_are_whole_and_have_each_construction():
    from made import made_trees
    from statements import Material

    gold = list(read_trees(f"{PTB}#train", reader="ptb", function_tags=True))
    made = made_trees(Material(gold), random.Random(0))
    assert all(parse_trees(str(tree)) == [tree] for tree in made)
    for pattern in ("SBARQ < SQ", "ROOT < SQ", "UCP-PRD", "SINV", "S < (S !< VP < NP-SBJ)"):
        assert any(search(pattern, made)), pattern
    assert not any(search("SBARQ !< SQ", made))


def test_informal_trees_are_whole_and_have_each_kind():
    from made import informal_trees
    from statements import Material

    gold = list(read_trees(f"{PTB}#train", reader="ptb", function_tags=True))
    made = informal_trees(Material(gold), random.Random(0))
    assert all(parse_trees(str(tree)) == [tree] for tree in made)
    kinds = ("INTJ $+ NP-SBJ", "NN < /^#/", "NP $++ NP-SBJ", "ROOT < (S <, S <- S)")
    for pattern in kinds:
        assert any(search(pattern, made, exact_labels=True)), pattern
    assert not any(search("NP-SBJ $ NP-SBJ", made, exact_labels=True))


@pytest.mark.parametrize(
    "clause, expected",
    [
        ("(VP (VBD won))", "(SQ (VP (VBD won)))"),
        ("(S (VP (VBD won)))", "(SQ (VP (VBD won)))"),
        ("(SQ (VP (VBZ is)) (NP (PRP he)))", "(SQ (VBZ is) (NP (PRP he)))"),
        ("(SQ (VP (MD will) (VP (VB go))))", "(SQ (MD will) (VP (VB go)))"),
        ("(SQ (VP (VBZ has) (NP (PRP it))))", "(SQ (VP (VBZ has) (NP (PRP it))))"),
    ],
)
def test_questions_get_one_shape(clause, expected):
    frame = "(TOP (SBARQ (WHNP (WP Who)) {}))"
    assert str(with_regular_questions(*parse_trees(frame.format(clause)))) == frame.format(expected)


def test_no_pattern_of_the_suite_accepts_a_flat_tree_or_names_an_absent_word():
    from constructions import cases

    suite = list(cases())
    assert len({case.sentence for case in suite}) == 408 and len({x.kind for x in suite}) == 34
    for _, sentence, pattern in suite:
        words = find_words(sentence).words
        assert set(pattern.split('"')[1::2]) <= set(words), sentence
        flat = "(TOP (S " + " ".join(f"(NN {word})" for word in words if word not in "()") + "))"
        assert not any(search(pattern, [flat]))


def test_the_written_trees_are_whole_and_none_is_in_the_suite():
    from constructions import cases
    from en_data import WRITTEN

    written = list(read_trees(str(WRITTEN)))
    lines = sum(len(file.read_text("utf-8").splitlines()) for file in WRITTEN.glob("*.trees"))
    assert len({tree.words for tree in written}) == lines > 5000
    assert all(all(tree.tags) for tree in written)
    suite = {tuple(find_words(case.sentence).words) for case in cases()}
    assert suite.isdisjoint(tree.words for tree in written)
