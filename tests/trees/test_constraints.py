import pytest

from sapar_allen.corpora.treebank import Treebank
from sapar_allen.errors import InputError
from sapar_allen.inputs.items import Refusal
from sapar_allen.inputs.records import item_of_record
from sapar_allen.parsing.checking import RequestMaker
from sapar_allen.trees.constraints import keep_labels, partial_marks
from tests.support import RESAVED

CHAINS = [(), ("NP",), ("S",), ("VP",), ("S", "VP"), ("S", "NP"), ("NP", "NP")]


def read(tmp_path, text):
    (tmp_path / "trees").write_text(text, encoding="utf-8", newline="")
    return list(Treebank().read(tmp_path / "trees"))


def allowed(constraints, place):
    return [" ".join(chain) for chain in CHAINS if constraints.allows(place, chain)]


def test_a_partial_trees_brackets_may_stand_in_longer_chains(tmp_path):
    (tree,) = read(tmp_path, "(PARTIAL (NP (XX a) (XX b)) (? (S (XX c))) (? (XX d)) (XX e))")
    marks = partial_marks(tree)
    assert allowed(marks, (0, 2)) == ["NP", "S NP", "NP NP"]
    assert allowed(marks, (2, 3)) == []
    assert allowed(marks, (3, 4)) == [" ".join(chain) for chain in CHAINS[1:]]
    assert allowed(marks, (0, 5)) == allowed(marks, None) == [" ".join(x) for x in CHAINS]


@pytest.mark.parametrize("resave", RESAVED)
@pytest.mark.parametrize("frame", ["{}", "( {} )", "(ROOT {})"])
def test_listed_labels_stand_only_where_they_are_marked(tmp_path, resave, frame):
    text = frame.format("(Partial:NP,S\n  (NP-SBJ (XX a) (XX b))\n  (XX c))") + "\n"
    marks = partial_marks(*read(tmp_path, RESAVED[resave](text)))
    assert allowed(marks, (0, 2)) == ["NP"]
    assert allowed(marks, None) == ["", "VP"]


def test_keeping_labels_gives_a_partial_tree_that_the_whole_one_completes(tmp_path):
    (whole,) = read(tmp_path, "(S (NP (NP (NN a))) (VP (VB b) (S (NP (NN c)))))")
    assert partial_marks(whole) is None
    (partial,) = read(tmp_path, str(keep_labels(whole, ["NP"])))
    assert str(partial) == "(TOP (PARTIAL:NP (NP (NP (NN a))) (VB b) (NP (NN c))))"
    assert all(partial_marks(partial).allows(span[:2], span.labels) for span in whole.spans())


@pytest.mark.parametrize(
    "text, cause",
    [
        ("(S (PARTIAL (X a)) (X b))", "outermost"),
        ("(PARTIAL:np (NP (X a)))", "letter case"),
        ("(PARTIAL:NP-SBJ,PP (X a))", "plain labels"),
    ],
)
def test_an_unclear_mark_is_an_error_with_its_line(tmp_path, text, cause):
    with pytest.raises(InputError, match=f"line 2: .*{cause}"):
        read(tmp_path, f"(S (X a))\n{text}")


def request_for(keys):
    request = RequestMaker(100, None)(item_of_record({"tokens": list("abcd"), **keys}), {})
    if isinstance(request, Refusal):
        raise InputError(request.problem)
    return request


def test_a_required_label_can_be_made_to_stand_alone():
    items = [
        bracket(0, 2, "NP") | {"alone": True},
        bracket(2, 4) | {"alone": True},
        bracket(0, 4, "NP"),
    ]
    constraints = request_for({"require": items}).constraints
    assert allowed(constraints, (0, 2)) == ["NP"]
    assert allowed(constraints, (2, 4)) == ["NP", "S", "VP"]
    assert allowed(constraints, (0, 4)) == ["NP", "S NP", "NP NP"]


def test_a_records_own_data_under_the_same_keys_asks_for_nothing():
    assert request_for({"confidence": 0.9, "k_best": [{"tree": ""}]}) == request_for({})


def bracket(start, end, label=None):
    return {"start": start, "end": end, "label": label}


@pytest.mark.parametrize(
    "record, message",
    [
        (
            {"require": [bracket(0, 4), bracket(0, 2, "NP"), bracket(1, 3)]},
            "NP from 0 to 2 crosses",
        ),
        ({"require": [bracket(0, 2, "NP")], "forbid": [bracket(0, 2)]}, "`forbid` of any phrase"),
        ({"require": [bracket(0, 2, "NP"), bracket(0, 2, "VP")]}, "NP and VP .* no such chain"),
        ({"forbid": [bracket(0, 2, "np")]}, "no label 'np'"),
        ({"require": [bracket(2, 2)]}, "start < end"),
        ({"require": [bracket(0, 5)]}, "end <= 4"),
        ({"require": [bracket(0, 2.0)]}, "whole numbers"),
        ({"require": [{"start": 0, "end": 2, "lable": "NP"}]}, "not 'lable'"),
        ({"require": bracket(0, 2)}, "must be a list"),
        ({"k_best": True}, "whole number"),
        ({"k_best": 1001}, "at most 1000"),
        ({"confidence": "no"}, "true or false"),
    ],
)
def test_a_bad_or_impossible_request_names_its_cause(record, message):
    with pytest.raises(InputError, match=message):
        request_for(record).constraints.check(CHAINS)
