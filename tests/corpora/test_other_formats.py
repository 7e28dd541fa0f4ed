"""Invented samples of each format."""

import pytest

from sapar_allen import InputError, read_trees, score
from tests.support import RESAVED

PSD = """/~*
a comment (with a bracket
*~/
( (CODE <P_1>) (ID A,.0))

( (IP-MAT (NP-SBJ *pro*)
    (CODE {COM:x})
    (VBD saw)
    (NP-OB1 (NUM 0) (NS ships) (CP-REL (WNP-1 0) (C 0) (IP-SUB (NP-SBJ *T*-1) (VBD sank))))
    (. .)) (ID A,.1))
"""
LEMMAS = "( (IP-MAT (NP-SBJ (NPR-N Ann-Li-ann-li)) (, ---) (VBDI fór-fara) (. .-.)) (ID B,.1))\n"
CONLL = """#begin document (a); part 000
a 0 0 We PRP (TOP(S(NP*) - - - - * -
a 0 1 won VBD (VP* win 01 - - * -
a 0 2 ( -LRB- *))) - - - - * -

a 0 0 nullp XX (TOP*) - - - - * -

#end document
"""
FOREIGN = {
    "TIGER XML": '<?xml version="1.0"?>\n<graph root="s1_500">\n</graph>\n',
    "Sinica": "#1:1.[1] S(agent:NP(Head:Nhaa:我)|Head:VA4:走)#。(PERIODCATEGORY)\n",
    "discontinuous": "(S (VP (VB 0=Wake) (RP 2=up)) (NP 1=me))\n",
    'reader="conll2012"': CONLL,
    'reader="psd"': LEMMAS,
}


def trees(tmp_path, text, name="a.txt", **options):
    (tmp_path / name).write_bytes(text.encode())
    return list(map(str, read_trees(tmp_path, **options)))


@pytest.mark.parametrize("way", RESAVED)
def test_historical_files_lose_their_markup_and_empty_leaves(tmp_path, way):
    text = RESAVED[way](PSD) if way != "tabs" else PSD
    assert trees(tmp_path, text, "a.psd", reader="psd", function_tags=True) == [
        "(TOP (IP-MAT (VBD saw) (NP-OB1 (NUM 0) (NS ships) (CP-REL (IP-SUB (VBD sank)))) (. .)))"
    ]


def test_lemmas_are_cut_only_in_a_file_that_has_them(tmp_path):
    (tmp_path / "b.psd").write_text("( (NP (ADJ well-fed) (NS cats)) (ID A,.1))")
    assert trees(tmp_path, LEMMAS, "a.psd", reader="psd") == [
        "(TOP (IP (NP (NPR Ann-Li)) (, -) (VBDI fór) (. .)))",
        "(TOP (NP (ADJ well-fed) (NS cats)))",
    ]


@pytest.mark.parametrize("way", RESAVED)
def test_the_parse_column_of_conll_2012(tmp_path, way):
    (tmp_path / "development").mkdir()
    for kind in ("gold", "auto"):
        text = CONLL if way == "blank lines" else RESAVED[way](CONLL)  # there they end a sentence
        (tmp_path / f"development/a.v4_{kind}_conll").write_bytes(text.encode())
    found = read_trees(f"{tmp_path}#dev", reader="conll2012")
    assert list(map(str, found)) == ["(TOP (S (NP (PRP We)) (VP (VBD won) (-LRB- -LRB-))))"]


@pytest.mark.parametrize(
    "old, new, problem",
    [
        ("(VP*", "(VP", "line 3: the sixth"),
        ("*)))", "*)", "line 2: .*lacks"),
        ("We", "[WORD]", "skeleton"),
    ],
)
def test_a_bad_conll_file_is_named_with_its_line(tmp_path, old, new, problem):
    with pytest.raises(InputError, match=problem):
        trees(tmp_path, CONLL.replace(old, new), "a.conll", reader="conll2012")


@pytest.mark.parametrize("way", RESAVED)
@pytest.mark.parametrize("name", FOREIGN)
def test_the_general_reader_refuses_each_by_name_even_when_told_to_skip(tmp_path, name, way):
    with pytest.raises(InputError, match=name) as caught:
        trees(tmp_path, RESAVED[way](FOREIGN[name]), skip_bad_trees=True)
    assert "skip" not in str(caught.value).partition(", line")[2]


@pytest.mark.parametrize("text", ["(IP (NP-SBJ *pro*) (VB go))", "(S (CODE <P_1>) (VB go))"])
def test_historical_leaves_are_refused_with_no_id_too(tmp_path, text):
    with pytest.raises(InputError, match='reader="psd"'):
        trees(tmp_path, text)


def test_the_scorer_refuses_discontinuous_trees_but_an_equation_is_a_word():
    with pytest.raises(InputError, match="discontinuous"):
        score([FOREIGN["discontinuous"]], [FOREIGN["discontinuous"]])
    assert score(*[["(S (SYM 1=1) (VBZ holds))"]] * 2).f1 == 100


def test_a_no_break_space_between_nodes_is_white_space_and_in_a_leaf_is_not(tmp_path):
    text = "\xa0(S\xa0(NP (CD 1\xa0000))\xa0 \n\xa0\xa0(VP\xa0\n\xa0\xa0(X \xa0)\xa0))\xa0\n"
    assert trees(tmp_path, text) == ["(TOP (S (NP (CD 1\xa0000)) (VP (X \xa0))))"]
