import json

import conllu
import pytest
import spacy

from sapar_allen import InputError, Parser, read_trees
from sapar_allen.cli.main import main
from sapar_allen.grammar.conversions import binarised, dependencies
from sapar_allen.grammar.universal.arcs import NO_HEAD
from sapar_allen.trees.heads import head_words, load_head_rules
from sapar_allen.trees.indexed import IndexedTree
from sapar_allen.trees.syntax import parse_trees
from tests.support import PTB, RESAVED

TREES = list(read_trees(f"{PTB}#dev", reader="ptb"))
SENTENCE = "The old dog ate the bread in the garden."


@pytest.mark.parametrize(
    "text, head",
    [
        ("(S (NP-SBJ (PRP We)) (VP (MD will) (VP (VB go))) (. .))", "will"),
        ("(VP (TO to) (VP (VB go)))", "to"),
        ("(NP (DT the) (NN steel) (NNS mills) (RB here))", "mills"),
        ("(NP (NNP Li) (POS 's))", "'s"),
        ("(NP (NP (NN tea)) (, ,) (NP (DT a) (NN drink)))", "tea"),
        ("(NP (NNS cats) (CC and) (NNS dogs))", "cats"),
        ("(NP ($ $) (CD 5))", "$"),
        ("(SBAR (IN that) (S (VP (VB go))))", "that"),
        ("(FRAG (NP (NN tea)) (ADVP (RB now)) (. !))", "now"),
        ("(NEW (`` ``) (XX a) (XX b))", "a"),
        ("(IP (NP (NN 天气)) (VP (ADVP (AD 已)) (VP (VV 转晴))) (PU 。))", "转晴"),
        ("(LCP (NP (NR 北京)) (LC 以北))", "以北"),
    ],
)
def test_the_shipped_rules(text, head):
    (tree,) = parse_trees(text)
    assert tree.words[head_words(tree)[0]] == head


def test_the_table_for_nltks_conversion_passes_over_to():
    (tree,) = parse_trees("(VP (TO to) (VP (VB go)))")
    assert head_words(tree, load_head_rules("NLTK")) == [1, 1]


@pytest.mark.parametrize("way", RESAVED)
def test_a_users_table_however_it_is_saved(tmp_path, way):
    table = "# Mine\nA,B  Right  X Y\nC right-any X Y\n* left\n"
    (tmp_path / "table").write_bytes(RESAVED[way](table).encode())
    rules = load_head_rules(str(tmp_path / "table"))
    assert [rules.head_of(label, ["Z", "X", "X", "Y", "Z"]) for label in "ABCD"] == [2, 2, 3, 0]
    (tmp_path / "table").write_text("A left X\nB sideways\n")
    with pytest.raises(InputError, match="line 2: a rule is"):
        load_head_rules(str(tmp_path / "table"))


def test_each_phrase_has_one_word_that_depends_on_something_outside_it_and_that_is_its_head():
    for tree in TREES:
        heads = dependencies(tree)
        assert heads.count(NO_HEAD) == 1
        for (_, start, end), head in zip(tree.brackets, head_words(tree), strict=True):
            assert [k for k in range(start, end) if not start <= heads[k] < end] == [head]


def test_binarising_adds_only_what_can_be_taken_out_again():
    for tree in TREES:
        binary = binarised(tree)
        indexed = IndexedTree(binary)
        assert all(len(indexed.children(k)) <= 2 for k in range(indexed.first_tag))
        assert tuple(x for x in binary.brackets if x.label[0] != "@") == tree.brackets
        assert parse_trees(str(binary)) == [binary]
    (tree,) = parse_trees("(VP (RB a) (RB b) (VB c) (NN d) (NN e))")
    assert str(binarised(tree)) == "(VP (RB a) (@VP (RB b) (@VP (@VP (VB c) (NN d)) (NN e))))"


def test_another_library_reads_our_conllu(tmp_path, capsys):
    (tmp_path / "in").write_text("(S (NP (PRP We)) (VP (VBD won) (-LRB- -LRB-)))\n(UH Oh)")
    main(["trees", str(tmp_path / "in"), "--output-format", "collins"])
    first, second = conllu.parse(capsys.readouterr().out)
    assert [(x["form"], x["xpos"], x["head"], x["deprel"]) for x in first] == [
        *(("We", "PRP", 2, "dep"), ("won", "VBD", 0, "root"), ("(", "-LRB-", 2, "dep"))
    ]
    assert second[0]["head"] == 0


def test_parsed_conllu_resumes_by_whole_sentences(archive, tmp_path):
    (tmp_path / "in").write_text(f"We won.\n\n{SENTENCE}\n")
    command = ["parse", str(archive), str(tmp_path / "in"), "-o", str(out := tmp_path / "out")]
    main([*command, "--output-format", "conllu"])
    whole = out.read_text()
    assert list(map(len, conllu.parse(whole))) == [3, 10]
    out.write_text(whole[:-60].replace("line1", "KEPT"))
    main([*command, "--output-format", "conllu", "--resume"])
    assert out.read_text() == whole.replace("line1", "KEPT")


def test_results_records_and_spacy_agree_on_heads_and_follow_a_users_table(
    archive, tmp_path, capsys
):
    (table := tmp_path / "table").write_text("* right\n")
    (tmp_path / "in").write_text(SENTENCE)
    result = Parser.load(archive, head_rules=table).parse(SENTENCE)
    assert all(x.head_word == result.tokens[x.end - 1] for x in result.constituents)
    assert "head" not in result.record["constituents"][0] and result.dependencies[-1] == NO_HEAD
    options = ["--output-format", "jsonl", "--heads", "--head-rules", str(table)]
    main(["parse", str(archive), str(tmp_path / "in"), *options])
    record = json.loads(capsys.readouterr().out)
    assert [x["head"] for x in record["constituents"]] == [x.head for x in result.constituents]
    nlp = spacy.blank("en")
    nlp.add_pipe("sapar", config={"model": str(archive), "head_rules": str(table)})
    (sentence,) = nlp(SENTENCE).sents
    assert all(span._.head == span[-1] for span in list(sentence._.constituents)[1:])


def test_a_results_helpers(archive):
    wanted = [("S", 0, 10), ("NP", 0, 3), ("VP", 3, 9), ("NP", 4, 6), ("PP", 6, 9), ("NP", 7, 9)]
    require = [{"label": x, "start": i, "end": j, "alone": True} for x, i, j in wanted]
    others = {(i, j) for j in range(11) for i in range(j)} - {x[1:] for x in wanted}
    forbid = [{"start": i, "end": j} for i, j in others]
    result = Parser.load(archive).parse(SENTENCE, require=require, forbid=forbid)
    s, subject, vp, bread, pp, garden = result.constituents
    assert result.phrases("NP", "PP") == [subject, bread, pp, garden]
    assert (result.parent(s), result.parent(garden)) == (None, pp)
    assert (result.children(vp), result.children(garden)) == ([bread, pp], [])
    at = SENTENCE.index
    assert result.smallest_phrase(at(" the garden"), at("den")) == garden
    assert result.smallest_phrase(at("bread"), at(" the garden")) == vp
    with pytest.raises(InputError, match="function_tags=True"):
        result.phrases("NP-SBJ")
    with pytest.raises(InputError, match="no text"):
        result.smallest_phrase(3, 4)
