"""Each rule on an invented tree. Here a leaf is written word/TAG."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from penn_style import from_mctb, from_revised

from sapar_allen.trees.syntax import parse_trees


def tree(text):
    return parse_trees("(TOP " + re.sub(r"([^\s()]+)/([^\s()]+)", r"(\2 \1)", text) + ")")[0]


OPEN, CLOSE = "-LRB-/-LRB-", "-RRB-/-RRB-"
REVISED = {
    "(NP a/DT (ADJP well/RB -/HYPH fed/VBN) cat/NN)": "(NP a/DT well-fed/JJ cat/NN)",
    "(NP (ADJP (NML New/NNP York/NNP) -/HYPH based/VBN) firms/NNS)": (
        "(NP (ADJP New/NNP York-based/VBN) firms/NNS)"
    ),
    "(NP (NML steel/NN mill/NN) workers/NNS)": "(NP steel/NN mill/NN workers/NNS)",
    "(NP (NML (NML Head/NNP) (PP of/IN (NP Sales/NNP))) Li/NNP)": (
        "(NP (NAC Head/NNP (PP of/IN (NP Sales/NNP))) Li/NNP)"
    ),
    f"(S (NP-SBJ Li/NNP {OPEN} (NP 1989/NN)) {CLOSE} (VP left/VBD))": (
        f"(S (NP-SBJ (NP Li/NNP) (PRN {OPEN} (NP 1989/CD) {CLOSE})) (VP left/VBD))"
    ),
    "(NP (QP some/DT of/IN) the/DT tea/NN)": "(NP (NP some/DT) (PP of/IN (NP the/DT tea/NN)))",
    "(NP $/$ (QP 5/CD million/CD))": "(NP (QP $/$ 5/CD million/CD))",
    "(NP (QP $/$ 5/CD))": "(NP $/$ 5/CD)",
    "(NP (QP about/RB 5/CD %/NN))": "(NP (QP about/RB 5/CD) %/NN)",
    "(NP more/JJR than/IN 5/CD cats/NNS)": "(NP (QP more/JJR than/IN 5/CD) cats/NNS)",
    "(NP a/DT (NML 5/CD %/NN) rise/NN)": "(NP a/DT (ADJP 5/CD %/NN) rise/NN)",
    "(ADJP (ADJP fond/JJ) (PP of/IN (NP tea/NN)))": "(ADJP fond/JJ (PP of/IN (NP tea/NN)))",
    "(ADJP (ADJP hotter/JJR) (PP than/IN (NP tea/NN)))": None,
    "(NP (NP a/DT right/NN) (S (VP to/TO (VP go/VB))))": (
        "(NP a/DT right/NN (S (VP to/TO (VP go/VB))))"
    ),
    "(S (S-TPC (VP Go/VB ,/,)) (VP said/VBD) (NP-SBJ Li/NNP))": (
        "(SINV (S-TPC (VP Go/VB)) ,/, (VP said/VBD) (NP-SBJ Li/NNP))"
    ),
    "(HEADING (S-IMP (VP Go/VB (PP-DIR to/IN (NP bed/NN)))) ;/,)": (
        "(S (VP Go/VB (PP-DIR to/TO (NP bed/NN))) ;/:)"
    ),
    "(S (NP-SBJ Li/NNP) (ADVP-MNR gladly/RB) (VP left/VBD))": (
        "(S (NP-SBJ Li/NNP) (VP (ADVP-MNR gladly/RB) left/VBD))"
    ),
    "(S (NP-SBJ Li/NNP) (ADVP-TMP often/RB) (VP left/VBD))": None,
    "(VP to/TO (ADVP really/RB) (VP go/VB))": "(VP to/TO (VP (ADVP really/RB) go/VB))",
    "(VP (VP ate/VBD) and/CC (ADVP then/RB) (VP left/VBD))": None,
    "(S (S (VP Sit/VB)) ,/, (S (ADVP so/RB) (NP-SBJ we/PRP) (VP sat/VBD)))": (
        "(S (S (VP Sit/VB)) ,/, so/RB (S (NP-SBJ we/PRP) (VP sat/VBD)))"
    ),
    "(SBAR (ADVP even/RB) if/IN (S (VP asked/VBN)))": "(SBAR even/RB if/IN (S (VP asked/VBN)))",
}
MCTB = {
    "(NP (NP (NP Li/NNP)))": "(NP Li/NNP)",
    "(NP a/DT cup/NN (PP of/IN (NP tea/NN)))": "(NP (NP a/DT cup/NN) (PP of/IN (NP tea/NN)))",
    "(NP (NP a/DT cup/NN) of/IN (NP tea/NN))": "(NP (NP a/DT cup/NN) (PP of/IN (NP tea/NN)))",
    "(VP (VP ate/VBD (NP it/PRP)) (ADVP fast/RB))": "(VP ate/VBD (NP it/PRP) (ADVP fast/RB))",
    "(VP (VP read/VBD) (NP the/DT (NP whole/JJ bill/NN)))": (
        "(VP read/VBD (NP the/DT whole/JJ bill/NN))"
    ),
    "(VP seem/VBP (PP to/TO (VP go/VB)))": "(VP seem/VBP (S (VP to/TO (VP go/VB))))",
    "(VP had/VBD healed/VBN)": "(VP had/VBD (VP healed/VBN))",
    "(PP in/IN (QP 1973/CD))": "(PP in/IN (NP 1973/CD))",
    "(VP (VP came/VBD) and/CC (VP went/VBD))": None,
}


@pytest.mark.parametrize("before", [*REVISED, *MCTB])
def test_each_rule(before):
    restyle, after = (
        (from_revised, REVISED[before]) if before in REVISED else (from_mctb, MCTB[before])
    )
    assert str(restyle(tree(before))) == str(tree(after or before))


LEAVES = [
    OPEN,
    CLOSE,
    "a/DT",
    "cat/NN",
    "5/CD",
    "$/$",
    "%/NN",
    "of/IN",
    "-/HYPH",
    ",/,",
    "--/:",
    "go/VB",
]
LABELS = ["NP", "NP-SBJ", "QP", "NML", "ADJP", "PRN", "S", "VP", "PP", "HEADING"]


def phrases(children):
    parts = st.tuples(st.sampled_from(LABELS), st.lists(children, min_size=1, max_size=4))
    return parts.map(lambda x: f"({x[0]} {' '.join(x[1])})")


@given(phrases(st.recursive(st.sampled_from(LEAVES), phrases, max_leaves=8)))
@pytest.mark.parametrize("restyle", [from_revised, from_mctb])
def test_no_character_is_lost_and_the_result_is_a_tree(restyle, text):
    result = restyle(tree(text))
    assert "".join(result.words) == "".join(tree(text).words)
    assert parse_trees(str(result)) == [result]
