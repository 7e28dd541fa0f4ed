"""Universal Dependencies, against the analyses in UD's guidelines and against its validator."""

import json
import sys

import conllu
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from sapar_allen import InputError, Parser
from sapar_allen.cli.main import main
from sapar_allen.grammar.clauses import clauses_of
from sapar_allen.grammar.universal.conversion import universal_dependencies
from sapar_allen.text.sentence import Sentence
from sapar_allen.trees.functions import without_functions
from sapar_allen.trees.syntax import parse_trees
from tests.support import PTB, losing, run
from tests.trees.english import TREES

# For each word: its relation and its head word.
ARCS = {
    "object": "nmod:poss/dog amod/dog nsubj/gave root iobj/gave det/bone obj/gave "
    "obl:unmarked/gave punct/gave",
    "passive": "det/door nsubj:pass/painted aux/painted advmod/painted aux:pass/painted root "
    "case/Ann obl:agent/painted flat/Ann",
    "copula": "nsubj/friend cop/friend advmod/friend det/friend root case/ours nmod/friend",
    "existential": "expl/is root det/milk nsubj/is",
    "relative": "det/book nsubj/fell obj/read nsubj/read acl:relcl/book root",
    "stranded": "obl/talk aux/talk nsubj/talk root case/Who punct/talk",
    "subject question": "nsubj/won root punct/won",
    "copular question": "root cop/What nmod:poss/name nsubj/What punct/What",
    "control": "nsubj/want root mark/buy xcomp/want obj/buy",
    "raising": "nsubj/wanted root obj/wanted mark/go xcomp/wanted",
    "verbs": "nsubj/bought root cc/sold conj/bought obj/bought",
    "passive verbs": "nsubj:pass/washed aux:pass/washed root cc/dried conj/washed",
    "list": "root punct/milk conj/tea cc/sugar conj/tea",
    "adverbial": "mark/rains nsubj/rains advcl/stay punct/rains root case/me fixed/because "
    "obl/stay punct/stay",
    "complement": "nsubj/said root mark/lost nsubj/lost ccomp/said",
    "extraposed": "expl/hard cop/hard root mark/sleep csubj/hard",
    "free relative": "nsubj/ate root obj/ate nsubj/made acl:relcl/what",
    "clausal predicate": "nsubj:outer/came cop/came mark/came nsubj/came root",
    "deadline": "nsubj:pass/done aux:pass/done advmod/longer advmod/done root case/Friday obl/done",
    "quotation": "punct/tired nsubj/tired cop/tired ccomp/said punct/tired punct/tired nsubj/said "
    "root",
    "participle": "nmod:poss/song case/Ann root acl/song advmod/sung",
}


@pytest.mark.parametrize("change", [lambda tree: tree, without_functions], ids=["tags", "no tags"])
@pytest.mark.parametrize("name", TREES)
def test_each_construction_has_the_arcs_that_the_guidelines_give(name, change):
    tree = change(TREES[name])
    found = [
        relation if head == -1 else f"{relation}/{tree.words[head]}"
        for head, relation, _ in universal_dependencies(tree)
    ]
    assert found == ARCS[name].split()


@pytest.mark.parametrize(
    "name, expected",
    [
        ("passive", "DET NOUN AUX PART AUX VERB ADP PROPN PROPN"),
        ("existential", "PRON VERB DET NOUN"),
        ("adverbial", "SCONJ PRON VERB PUNCT VERB ADP ADP PRON PUNCT"),
        ("extraposed", "PRON AUX ADJ PART VERB"),
    ],
)
def test_universal_tags(name, expected):
    assert [word.upos for word in universal_dependencies(TREES[name])] == expected.split()


LEAVES = """(NN tea) (NNP Ann) (NNP Mr.) (VBZ is) (VBN sold) (VB go) (MD can) (TO to) (IN of)
(CC and) (IN because) (, ,) (: -) (. ?) (WP what) (EX there) (PRP it) (RB not) (JJ old) (POS 's)
(SYM <) (-LRB- -LRB-) (-RRB- -RRB-) (CC either) (RB as) (RB well) (CD 2)"""
LABELS = "S S SQ SINV SBAR SBARQ VP VP NP NP NP-SBJ NP-PRD PP WHNP WHADVP ADJP UCP CONJP PRN FRAG"
ANY_TREE = st.recursive(
    st.sampled_from([f"({leaf.strip()})" for leaf in LEAVES.replace(")", "").split("(")[1:]]),
    lambda below: st.builds(
        lambda label, children: f"({label} {' '.join(children)})",
        st.sampled_from(LABELS.split()),
        st.lists(below, min_size=1, max_size=5),
    ),
    max_leaves=14,
)


@given(ANY_TREE)
@example("(NP (CD 2) (CC and) (NN tea) (PP (IN of) (NP (PRP it))) (CC and) (CD 2))")
@example("(UCP (JJ old) (-LRB- -LRB-) (, ,) (NP (PRP it)) (SYM /) (NN tea))")
@settings(max_examples=500)
def test_any_tree_gives_one_root_that_every_word_reaches_and_clauses_within_it(text):
    (tree,) = parse_trees(f"(TOP {text})")
    words = universal_dependencies(tree)
    assert [word.relation for word in words if word.head == -1] == ["root"]
    assert sum(word.relation == "root" for word in words) == 1
    for position in range(len(words)):
        for _ in words:
            position = position if position == -1 else words[position].head
        assert position == -1
    for clause in clauses_of(tree, Sentence(tree.words).without_escapes()):
        assert 0 <= clause.start <= clause.verb.start < clause.end <= len(words)


def test_a_tree_of_another_language_is_refused_and_can_have_unlabelled_arcs(tmp_path, capsys):
    (tmp_path / "zh.trees").write_text("(IP (NP (NN 猫)) (VP (VV 睡)))\n", encoding="utf-8")
    with losing(1):
        main(["trees", str(tmp_path / "zh.trees"), "--output-format", "conllu"])
    main(["trees", str(tmp_path / "zh.trees"), "--output-format", "collins"])
    assert [word["head"] for word in conllu.parse(capsys.readouterr().out)[0]] == [2, 0]
    with pytest.raises(SystemExit, match="take no head rules"):
        main(["trees", PTB, "--output-format", "conllu", "--head-rules", "nltk"])
    with pytest.raises(InputError, match="Penn Treebank"):
        universal_dependencies(parse_trees("(TOP (S (XX a) (XX b)))")[0])


def validated(file, level=2):
    pytest.importorskip("udtools")
    command = (sys.executable, "-m", "udtools.cli", "--lang", "en", "--level", str(level), file)
    result = run(*command, check=False)
    assert result.returncode == 0 and "PASSED" in result.stderr, result.stderr
    return conllu.parse(file.read_text("utf-8"))


def test_the_validator_passes_arcs_between_odd_words_at_level_3(tmp_path, capsys):
    trees = tmp_path / "odd.trees"
    trees.write_text(
        "(S (NP-SBJ (PRP We)) (VP (VBD went) (ADVP (NN west)) "
        "(PP (JJ due) (IN to) (NP (NN rain)))))\n"
        "(S (NP-SBJ (PRP He)) (VP (VBD said) (`` ``) (S (VP (VB go))) (. .) ('' '')))\n"
    )
    main(["trees", str(trees), "--output-format", "conllu"])
    (file := tmp_path / "odd.conllu").write_text(capsys.readouterr().out)
    assert validated(file, level=3)[0][2]["deprel"] == "obl"


def test_the_validator_passes_what_is_parsed_among_blank_and_failed_lines(quick_model, tmp_path):
    records = [
        {"sentence": "We didn't  go (to the cafe\u0301).", "id": "a/b 1"},
        {"sentence": " "},
        {"sentence": 3},
        {"tokens": ["New\tYork", "-LRB-", "sleeps"], "id": "a/b 1"},
    ]
    lines = tmp_path / "my input.jsonl"
    lines.write_text("".join(f"{json.dumps(record)}\n\n" for record in records))
    with losing(1):
        main(["parse", str(quick_model), str(lines), "-o", str(tmp_path / "out.conllu")])
    first, second = validated(tmp_path / "out.conllu")
    assert first.metadata["text"] == "We didn't  go (to the café)."
    assert first.metadata["sent_id"].endswith("my%20input.jsonl:line1:id=a%2Fb%201")
    assert [word["form"] for word in first if word["misc"]] == ["did", "(", "café", ")"]
    assert [word["form"] for word in second] == ["New York", "(", "sleeps"]


def test_the_validator_passes_a_table_and_a_treebank(quick_model, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "t.csv").write_text('id,text\n7,"The dog\nran. It fell."\n8,\n9,Go\n')
    main(["parse", str(quick_model), "t.csv", "-o", "t.conllu"])
    found = [tuple(sentence.metadata.values()) for sentence in validated(tmp_path / "t.conllu")]
    assert found == [
        ("t.csv:row1:id=7:s1", "The dog ran."),
        ("t.csv:row1:id=7:s2", "It fell."),
        ("t.csv:row3:id=9:s1", "Go"),
    ]
    main(["trees", PTB, "--reader", "ptb", "--output-format", "conllu"])
    (tmp_path / "gold.conllu").write_text(capsys.readouterr().out, encoding="utf-8")
    assert len(validated(tmp_path / "gold.conllu")) > 300


def test_a_result_gives_the_same_arcs_as_its_block(quick_model):
    result = Parser.load(quick_model).parse("The old dog ate the bread.", function_tags=True)
    (block,) = conllu.parse(result.written_as("conllu"))
    written = [(word["head"] - 1, word["deprel"], word["upos"]) for word in block]
    assert written == result.universal_dependencies
    (block,) = conllu.parse(result.written_as("collins"))
    assert [word["head"] - 1 for word in block] == result.dependencies
