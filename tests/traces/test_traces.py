"""Traces in gold trees that were written here, so that no parser's slips come into it."""

import random
import re

import pytest

from sapar_allen import Sentence, Tree, draw, read_trees, score
from sapar_allen.grammar.clauses import clauses_of
from sapar_allen.grammar.universal.conversion import universal_dependencies
from sapar_allen.text.lemmas import lemmas_of
from sapar_allen.traces.choosing import TraceModel
from sapar_allen.traces.finding import find_gaps
from sapar_allen.traces.writing import with_gaps
from sapar_allen.training.traces import learned_trace_model
from sapar_allen.trees.cleaning import clean
from sapar_allen.trees.empty import empty_elements
from tests.support import PTB
from tests.trees.strategies import random_brackets

_WRITTEN = """
(SBARQ (WHNP-1 (WP Whom)) (SQ (VBD did) (NP-SBJ (PRP they)) (VP (VB think) (SBAR (-NONE- 0)
  (S (NP-SBJ (NNP Ann)) (VP (VBD called) (NP (-NONE- *T*-1))))))) (. ?))

(NP (NP (DT a) (NN song)) (SBAR (WHNP-1 (-NONE- 0)) (S (NP-SBJ (PRP we)) (VP (VBP like)
  (NP (-NONE- *T*-1))))))

(S (NP-SBJ-1 (DT The) (NN hall)) (VP (VBD was) (VP (VBN built) (NP (-NONE- *-1))
  (PP (IN for) (NP ($ $) (CD 900) (-NONE- *U*))))))

(S (NP-SBJ-1 (PRP They)) (VP (VBD tried) (S (NP-SBJ (-NONE- *-1)) (VP (TO to) (VP (VB sleep))))))

(S (NP-SBJ (PRP It) (SBAR (-NONE- *EXP*-1))) (VP (VBZ is) (ADJP-PRD (JJ clear))
  (SBAR-1 (IN that) (S (NP-SBJ (PRP we)) (VP (VBD won))))))

(S (S-TPC-1 (NP-SBJ (NNS Prices)) (VP (VBD rose))) (, ,) (NP-SBJ (PRP she))
  (VP (VBD said) (SBAR (-NONE- 0) (S (-NONE- *T*-1)))) (. .))

(NP (NP (DT the) (NN town)) (SBAR (WHADVP-1 (WRB where)) (S (NP-SBJ (PRP I)) (VP (VBP live)
  (ADVP (-NONE- *T*-1))))))

(S (S (NP-SBJ (NNP Eve)) (VP (VBD bought) (NP (-NONE- *RNR*-1)))) (CC and) (S (NP-SBJ (NNP Max))
  (VP (VBD used) (NP (-NONE- *RNR*-1)) (NP-1 (DT the) (NN pen)))) (. .))

(S (NP-SBJ (DT A) (NN man) (SBAR (-NONE- *ICH*-1))) (VP (VBD came) (SBAR-1 (WHNP-2 (WP who))
  (S (NP-SBJ (-NONE- *T*-2)) (VP (VBD knew) (NP (PRP us)))))))

(NP (NP (NNS books)) (SBAR (WHNP-1 (WDT which)) (S (NP-SBJ (PRP he)) (VP (VP (VBD wrote)
  (NP (-NONE- *T*-1))) (CC and) (VP (VBD sold) (NP (-NONE- *T*-1)))))))
"""
GOLD = [Tree.from_string(f"(TOP {text})") for text in _WRITTEN.split("\n\n")]


def traced(tree, model=None):
    bare = clean(tree, function_tags=True)
    return with_gaps(bare, find_gaps(bare, model))


def roles(tree):
    bare = clean(tree, function_tags=True)
    parts = ((one.subject, one.verb, one.object) for one in clauses_of(bare, Sentence(bare.words)))
    return [tuple(part and part.text for part in clause) for clause in parts]


@pytest.mark.parametrize("gold", GOLD, ids=lambda tree: " ".join(tree.words))
def test_each_kind_is_put_back_as_the_treebank_writes_it(gold):
    assert str(traced(gold)) == str(gold)


def test_traces_change_no_phrase_of_any_tree():
    chance = random.Random(1)
    leaves = ["(VBN sold)", "(VBD said)", "(TO to)", "(PRP it)", "(, ,)", "(IN of)", "($ $)"]
    leaves += ["(CD 5)", "(WP who)", "(CC and)", "(VBZ is)"]
    labels = [
        "S",
        "S",
        "VP",
        "VP",
        "NP",
        "NP-SBJ",
        "SBAR",
        "WHNP",
        "PP",
        "PRN",
        "S-TPC",
        "QP",
        "SQ",
    ]
    trees = list(read_trees(f"{PTB}#train", reader="ptb", function_tags=True))
    for _ in range(1500):
        text = random_brackets(chance, chance.choices(leaves, k=chance.randint(1, 9)), labels)
        trees.append(Tree.from_string(f"(TOP {text})"))
    found = 0
    for tree in trees:
        whole = traced(tree)
        assert Tree.from_string(str(whole)) == whole
        assert clean(whole, function_tags=True) == tree
        assert len(universal_dependencies(tree)) == len(tree.words)
        clauses = clauses_of(tree, Sentence(tree.words))
        own = sorted(word for clause in clauses for word in clause.own_words)
        assert own == (list(range(len(tree.words))) if clauses else [])
        found += len(empty_elements(whole))
    assert found > 500


@pytest.mark.parametrize(
    "number, expected",
    [
        (0, [("they", "think", None), ("Ann", "called", "Whom")]),
        (1, [("we", "like", "a song")]),
        (3, [("They", "tried", None), ("They", "sleep", None)]),
        (7, [("Eve", "bought", "the pen"), ("Max", "used", "the pen")]),
        (9, [("he", "wrote", "which"), ("he", "sold", "which")]),
    ],
)
def test_clauses_follow_the_gaps(number, expected):
    assert roles(GOLD[number]) == expected


@pytest.mark.parametrize(
    "text, expected",
    [
        (
            "(NP (CONJP (RB not) (RB only)) (NP (NN tea)) "
            "(CONJP (CC but) (RB also)) (NP (NN jam)))",
            "advmod:tea advmod:tea root cc:jam advmod:jam conj:tea",
        ),
        (
            "(SINV (VP (VBN Enclosed)) (VP (VBP are)) (NP (NNS forms)))",
            "root aux:pass:Enclosed nsubj:pass:Enclosed",
        ),
        (
            "(SBARQ (WHNP (WP Who)) (SQ (VBZ is) (NP (PRP he)) (ADJP (JJ proud) (PP (IN of)))))",
            "obl:proud cop:proud nsubj:proud root case:Who",
        ),
        (
            "(VP (VB Find) (NP (NN work)) "
            "(UCP (PP (IN at) (NP (NN home))) (CC or) (ADVP (RB here))))",
            "root obj:Find case:home obl:Find cc:here conj:home",
        ),
    ],
)
def test_arcs_of_right_trees(text, expected):
    tree = Tree.from_string(f"(TOP {text})")
    arcs = universal_dependencies(tree)
    found = (arc.relation + (f":{tree.words[arc.head]}" if arc.head >= 0 else "") for arc in arcs)
    assert " ".join(found) == expected


def test_johnsons_scores_by_hand():
    """Of the three elements, one is in the wrong place, and one has the wrong antecedent."""
    gold = (
        "(TOP (S (NP-SBJ-1 (PRP We)) (VP (VBD asked) (NP (PRP him)) (S (NP-SBJ (-NONE- *PRO*-1)) "
        "(VP (TO to) (VP (VB pay) (NP ($ $) (CD 5) (-NONE- *U*)) (NP (-NONE- *))))))))"
    )
    guess = gold.replace("NP-SBJ-1", "NP-SBJ").replace("(NP (PRP him", "(NP-1 (PRP him")
    guess = guess.replace("*PRO*", "*").replace("(CD 5) (-NONE- *U*)", "(-NONE- *U*) (CD 5)")
    report = score([gold], [guess], traces=True)
    assert report.f1 == 100
    assert report.traces["all"] == pytest.approx((3, 3, 200 / 3, 100 / 3))
    assert report.traces["NP *"] == (2, 2, 100, 50)


def test_crafts_indices_link_as_the_penn_treebanks_do():
    craft = re.sub(
        r"(\(\S+) \(-NONE- (\*T\*|\*)-1\)", r"\1-1 (-NONE- \2)", "\n".join(map(str, GOLD[:4]))
    )
    assert "*-1" not in craft
    report = score(GOLD[:4], craft.replace("-NONE- 0", "-NONE- *0*").splitlines(), traces=True)
    assert report.traces["all"].linking == 100


def test_a_treebank_teaches_its_own_habits(tmp_path):
    """Here, a sum of money has no *U*, and a passive's object no antecedent."""
    own = str(GOLD[2]).replace(" (-NONE- *U*)", "").replace("-1", "")
    assert learned_trace_model([Tree.from_string(own)] * 10) is None
    learned_trace_model([Tree.from_string(own), GOLD[3]] * 600).save(tmp_path / "model.json.gz")
    model = TraceModel.load(tmp_path / "model.json.gz")
    assert [str(traced(tree, model)) for tree in GOLD[2:4]] == [own, str(GOLD[3])]


@pytest.mark.parametrize("style", ["treebank", "textbook"])
def test_drawings_have_an_arrow_for_each_link(style):
    assert draw(GOLD[9], traces=True, style=style).count('class="arrow"') == 2
    assert draw(GOLD[9], "latex", traces=True, style=style).count("\\draw[->") == 2
    assert 'class="arrow"' not in draw(GOLD[9], style=style)


def test_lemmas():
    cases = """gave/VBD/give Mice/NNS/mouse better/JJR/good saw/NN/saw is/VBZ/be n't/RB/not me/PRP/I
    London/NNP/London Americans/NNPS/American blorfed/VBD/blorf glimming/VBG/glim The/DT/the
    co-authors/NNS/co-author 's/VBZ/have been/VBN/be -LRB-/-LRB-/( zorbifies/VBZ/zorbify"""
    words, tags, lemmas = zip(*(case.split("/") for case in cases.split()), strict=True)
    assert lemmas_of(words, tags) == list(lemmas)
