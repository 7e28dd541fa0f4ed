"""Clauses and base noun phrases, against what a reader finds in each small tree."""

import re

import pytest

from sapar_allen.grammar.clauses import clauses_of
from sapar_allen.inputs.saved import saved_tree
from sapar_allen.parsing.result import Result
from sapar_allen.text.sentence import Sentence
from sapar_allen.trees.nested import base_noun_phrases
from tests.trees.english import TREES

PARTS = ("subject", "object", "indirect_object", "predicate", "agent", "antecedent")
FACTS = ("is_finite", "is_passive", "is_negated", "is_question", "shares_subject")

CLAUSES = {
    "object": ["main gave: subject=My old dog, object=a bone, indirect_object=me, is_finite"],
    "passive": ["main painted: subject=The door, agent=Ann Lee, is_finite, is_passive, is_negated"],
    "copula": ["main is: subject=She, predicate=a friend of ours, is_finite, is_negated"],
    "existential": ["main is: subject=no milk, is_finite, is_negated"],
    "relative": [
        "relative read: subject=I, object=that, antecedent=The book, is_finite",
        "main fell: subject=The book that I read, is_finite",
    ],
    "stranded": ["main talk: subject=you, is_finite, is_question"],
    "subject question": ["main won: subject=Who, is_finite, is_question"],
    "copular question": ["main is: subject=your name, predicate=What, is_finite, is_question"],
    "control": [
        "main want: subject=I, complement=to buy tea, is_finite",
        "complement buy: subject=I, object=tea, shares_subject",
    ],
    "raising": [
        "main wanted: subject=We, object=him, complement=to go, is_finite",
        "complement go: subject=him, shares_subject",
    ],
    "verbs": [
        "main bought: subject=They, object=shares, is_finite",
        "main sold: subject=They, object=shares, is_finite, shares_subject",
    ],
    "passive verbs": [
        "main washed: subject=It, is_finite, is_passive",
        "main dried: subject=It, is_finite, is_passive, shares_subject",
    ],
    "list": [],
    "adverbial": ["adverbial rains: subject=it, is_finite", "main stay: is_finite"],
    "complement": [
        "main said: subject=He, complement=that we lost, is_finite",
        "complement lost: subject=we, is_finite",
    ],
    "extraposed": ["main is: subject=to sleep, predicate=hard, is_finite", "subject sleep: "],
    "clausal predicate": [
        "main is: subject=Truth, predicate=that nobody came, is_finite",
        "complement came: subject=nobody, is_finite, is_negated",
    ],
    "deadline": ["main done: subject=It, is_finite, is_passive, is_negated"],
    "quotation": [
        "complement am: subject=I, predicate=tired, is_finite",
        "main said: subject=she, complement=I am tired, is_finite",
    ],
    "participle": ["relative sung: antecedent=Ann 's song, is_passive"],
}


def described(clause):
    parts = [f"{name}={part.text}" for name in PARTS if (part := getattr(clause, name))]
    parts += [f"complement={part.text}" for part in clause.complements]
    facts = [name for name in FACTS if getattr(clause, name)]
    return f"{clause.kind} {clause.verb.text}: {', '.join(parts + facts)}"


@pytest.mark.parametrize("name", CLAUSES)
def test_each_construction_has_its_clauses(name):
    tree = TREES[name]
    assert (
        list(map(described, clauses_of(tree, Sentence(tree.words).without_escapes())))
        == CLAUSES[name]
    )


@pytest.mark.parametrize(
    "name, expected",
    [
        ("copula", ["She", "a friend", "ours"]),
        ("participle", ["Ann 's song"]),
        ("relative", ["The book", "that", "I"]),
        ("list", ["tea", "milk", "sugar"]),
    ],
)
def test_base_noun_phrases(name, expected):
    tree = TREES[name]
    brackets = [tree.brackets[number] for number in base_noun_phrases(tree)]
    assert [" ".join(tree.words[start:end]) for _, start, end in brackets] == expected


def test_offsets_count_in_the_document():
    text = "We won.\r\nThe old  dog ate bread"
    offsets = [match.span() for match in re.finditer(r"\S+", text)][2:]
    tree = "(TOP (S (NP (DT The) (JJ old) (NN dog)) (VP (VBD ate) (NP (NN bread)))))"
    result = Result.of_saved(
        saved_tree({"trees": tree, "offsets": offsets, "sentence_text": text[9:]})
    )
    (clause,) = result.clauses
    for part in (clause, clause.subject, clause.verb, *clause.objects, *result.base_noun_phrases):
        assert text[part.start_char : part.end_char] == part.text
    assert clause.subject.text == "The old  dog" and clause.subject.head_word == "dog"
