"""From CoNLL-U, Negra's export format and Alpino's XML to phrases."""

import lzma
import random
import re

import pytest

from sapar_allen import InputError, read_trees, score, search
from sapar_allen.cli.main import main
from sapar_allen.corpora.treebank import Treebank
from sapar_allen.corpora.ud.lifting import without_crossings
from sapar_allen.corpora.ud.words import NO_HEAD, Word
from sapar_allen.grammar.conversions import written_as
from sapar_allen.text.sentence import Sentence
from sapar_allen.trees.syntax import parse_trees
from tests.corpora.dependencies import conllu, toy_treebank
from tests.support import PTB, RESAVED

CASES = {
    "a VP lies beside its subject": (
        "Ann/PROPN/3/nsubj has/AUX/3/aux read/VERB/0/root it/PRON/3/obj ./PUNCT/3/punct",
        "(S (NP-SBJ Ann) (VP has (VP read (NP-OBJ it))) .)",
    ),
    "a subject between verb and object gives a flat clause": (
        "قرأ/VERB/0/root الولد/NOUN/1/nsubj كتاب/NOUN/1/obj المعلم/NOUN/3/nmod",
        "(S قرأ (NP-SBJ الولد) (NP-OBJ كتاب (NP المعلم)))",
    ),
    "so does an object before the subject": (
        "Книгу/NOUN/3/obj Анна/PROPN/3/nsubj читает/VERB/0/root",
        "(S (NP-OBJ Книгу) (NP-SBJ Анна) читает)",
    ),
    "postpositions and a last verb": (
        "猫+/NOUN/5/nsubj が+/ADP/1/case 魚+/NOUN/5/obj を+/ADP/3/case "
        "食べ+/VERB/0/root た/AUX/5/aux",
        "(S (PP-SBJ (NP 猫) が) (VP (PP-OBJ (NP 魚) を) 食べ た))",
    ),
    "a relative pronoun stands outside its clause": (
        "tea/NOUN/0/root which/PRON/4/obj/PronType=Rel we/PRON/4/nsubj like/VERB/1/acl:relcl",
        "(NP (NP tea) (SBAR (NP-OBJ which) (S (NP-SBJ we) (VP like))))",
    ),
    "a copula's predicate": (
        "It/PRON/4/nsubj is/AUX/4/cop very/ADV/4/advmod old/ADJ/0/root",
        "(S (NP-SBJ It) (VP is (ADJP very old)))",
    ),
    "conjuncts are joined at the layer that the second one fills": (
        "in/ADP/2/case Rome/PROPN/0/root or/CCONJ/5/cc at/ADP/5/case home/NOUN/2/conj",
        "(PP (PP in (NP Rome)) or (PP at (NP home)))",
    ),
    "a contraction that is no plain cut stays one word": (
        "pain/NOUN/0/root du=2 de/ADP/4/case le/DET/4/det four/NOUN/1/nmod",
        "(NP (NP pain) (PP du (NP four)))",
    ),
    "one that is a plain cut is split": (
        "We/PRON/4/nsubj didn't=2 did/AUX/4/aux n't/PART/4/advmod go/VERB/0/root",
        "(S (NP-SBJ We) (VP did n't (VP go)))",
    ),
    "brackets and spaces in words are escaped": (
        "Hà~Nội/PROPN/0/root (+/PUNCT/3/punct VN+/PROPN/1/appos )/PUNCT/3/punct",
        "(NP (NP Hà_Nội) (PRN -LRB- (NP VN) -RRB-))",
    ),
}
EXPORT = """%% word\tlemma\ttag\tmorph\tedge\tparent
#BOS 1
Tee\tTee\tNN\t--\tOA\t500
hat\thaben\tVAFIN\t--\tHD\t501
sie\tsie\tPPER\t--\tSB\t501
heute\theute\tADV\t--\tMO\t500
gekocht\tkochen\tVVPP\t--\tHD\t500
(\t(\t$(\t--\t--\t0
#500\t--\tVP\t--\tOC\t501
#501\t--\tS\t--\t--\t0
#EOS 1
"""
ALPINO = """<?xml version="1.0" encoding="UTF-8"?>
<alpino_ds><node cat="top" rel="top">
 <node cat="smain" rel="--">
  <node begin="1" pt="ww" rel="hd" word="heeft"/>
  <node begin="2" index="1" pt="vnw" rel="su" word="zij"/>
  <node cat="ppart" rel="vc"><node index="1" rel="su"/>
   <node begin="0" pt="n" rel="obj1" word="Thee"/><node begin="3" pt="ww" rel="hd" word="gezet"/>
  </node>
 </node><node begin="4" pt="let" rel="--" word="."/>
</node></alpino_ds>
"""


def without_tags(tree):
    return re.sub(r"\([^\s()]+ ([^\s()]+)\)", r"\1", str(tree)).removeprefix("(TOP ")[:-1]


def entries(text):
    return list(Treebank(function_tags=True).entries_in("a.conllu", text.splitlines()))


@pytest.mark.parametrize("name", CASES)
def test_the_layers_give_the_phrases_that_the_manual_describes(name):
    sentence, expected = CASES[name]
    (entry,) = entries(conllu(sentence))
    assert without_tags(entry.tree) == expected


def test_the_typed_text_is_kept():
    found = entries(conllu(CASES["one that is a plain cut is split"][0]))
    assert found[0].typed == ("We didn't go", ["We", "did", "n't", "go"])


def random_words(chance):
    size = chance.randint(1, 12)
    order = chance.sample(range(size), size)
    heads = {word: chance.choice(order[:k]) if k else NO_HEAD for k, word in enumerate(order)}
    relations = "nsubj obj case conj cc mark aux cop det nmod acl:relcl advmod punct flat parataxis"
    tags = ["NOUN", "VERB", "ADJ", "NUM", "ADP", "PRON", "PUNCT", "SYM"]
    return [
        Word(
            chance.choice(["a", "(", ")", '"', "b"]),
            chance.choice(tags),
            frozenset(chance.choice([[], ["PronType=Rel"], ["VerbForm=Ger"]])),
            heads[word],
            chance.choice(relations.split()) if heads[word] != NO_HEAD else "root",
        )
        for word in range(size)
    ]


def ancestors(words, word):
    return [] if word == NO_HEAD else [word, *ancestors(words, words[word].head)]


def test_any_dependency_tree_gives_a_well_formed_tree_over_the_same_words():
    chance = random.Random(1)
    for _ in range(1500):
        words = random_words(chance)
        items = ("/".join([w.form, w.tag, str(w.head + 1), w.relation, *w.features]) for w in words)
        (entry,) = entries(conllu(" ".join(items)))
        assert entry.typed.words == [word.form for word in words], entry.problem
        assert parse_trees(str(entry.tree)) == [entry.tree]


def test_lifting_leaves_no_crossing_arc_and_moves_words_only_upwards():
    chance = random.Random(2)
    moved = 0
    for _ in range(500):
        words = random_words(chance)
        if any(word.relation == "punct" for word in words):
            continue
        lifted, count = without_crossings(words)
        moved += count
        assert count == sum(old.head != new.head for old, new in zip(words, lifted, strict=True))
        for position, word in enumerate(lifted):
            if word.head != NO_HEAD:
                assert word.head in ancestors(words, position)
                between = range(min(position, word.head), max(position, word.head))
                assert all(word.head in ancestors(lifted, other) for other in between)
    assert moved > 100


def test_english_trees_come_back_from_their_dependencies():
    gold = list(read_trees(f"{PTB}#train", reader="ptb", function_tags=True))
    blocks = (written_as("conllu", tree, Sentence(tree.words, has_leaves=True)) for tree in gold)
    back = [entry.tree for entry in entries("\n".join(blocks))]
    assert score(gold, back, align=True).f1 > 85


@pytest.mark.parametrize("way", ["bom", "crlf", "cr", "no last newline"])
def test_a_resaved_file_gives_the_same_trees(tmp_path, way):
    text = toy_treebank(3)
    (tmp_path / "a.conllu").write_bytes(RESAVED[way](text).encode())
    found = list(read_trees(tmp_path, function_tags=True))
    assert found == [entry.tree for entry in entries(text)] and len(found) == 3


@pytest.mark.parametrize("reader", [None, "conllu"])
def test_a_treebanks_folder_has_splits_and_its_plain_text_is_passed_over(tmp_path, reader):
    (tmp_path / "xx_toy-ud-train.conllu.xz").write_bytes(lzma.compress(toy_treebank(5).encode()))
    (tmp_path / "xx_toy-ud-dev.conllu").write_text(toy_treebank(2))
    (tmp_path / "xx_toy-ud-dev.txt").write_text("Mira gedoka u tolo.")
    sizes = [
        len(list(read_trees(f"{tmp_path}#{name}", reader=reader))) for name in ("train", "dev")
    ]
    assert sizes == [5, 2]


@pytest.mark.parametrize(
    "old, new, problem",
    [
        ("\t0\troot", "\t1\troot", "line 2: .*0 words with the head 0"),
        ("\t2\tnsubj", "\t_\tnsubj", "line 2: word 1 has no head"),
        ("\t2\tobj", "\t9\tobj", "beyond"),
        ("\t2\tobl", "\t4\tobl", "circle"),
        ("ka\t_\t", "ka ", "line 4: .*10 columns"),
    ],
)
def test_a_bad_sentence_is_named_and_costs_no_other(tmp_path, old, new, problem):
    (tmp_path / "a.conllu").write_text(toy_treebank(3).replace(old, new, 1))
    with pytest.raises(InputError, match=problem):
        list(read_trees(tmp_path))
    assert len(list(read_trees(tmp_path, skip_bad_trees=True))) == 2


def test_lifted_arcs_are_counted(caplog):
    entries(conllu("a/NOUN/2/nsubj b/VERB/0/root c/NOUN/1/nmod"))
    assert "lifted 1 crossing arcs in 1 sentences" in caplog.text


def test_score_and_search_take_conllu(tmp_path, capsys):
    (file := tmp_path / "a.conllu").write_text(toy_treebank(4))
    assert score(file, list(read_trees(file))).f1 == 100
    assert next(search("@VP", file)).text == "gedoka u tolo"
    main(["search", "NP-OBJ", str(file), "--count"])
    assert capsys.readouterr().out.endswith(",4\n")


@pytest.mark.parametrize("way", ["bom", "crlf", "blank lines"])
def test_crossing_branches_are_raised(tmp_path, way, caplog):
    (tmp_path / "a.export").write_bytes(RESAVED[way](EXPORT).encode())
    (tmp_path / "b.xml").write_bytes(RESAVED[way](ALPINO).encode())
    (negra,) = read_trees(tmp_path, reader="negra", function_tags=True)
    (alpino,) = read_trees(tmp_path, reader="alpino", function_tags=True)
    assert without_tags(negra) == "(S Tee hat sie (VP-OC heute gekocht)) -LRB-"
    assert without_tags(alpino) == "(SMAIN Thee heeft zij (PPART-VC gezet)) ."
    assert caplog.text.count("raised 1 crossing branches") == 2


def test_a_bad_sentence_of_xml_costs_no_other_and_a_hashtag_is_a_word(tmp_path):
    (tmp_path / "a.xml").write_text(ALPINO + ALPINO.replace("Thee", "&") + ALPINO)
    assert len(list(Treebank(skip_bad_trees=True).read(tmp_path / "a.xml"))) == 2
    (tmp_path / "a.export").write_text(EXPORT.replace("heute", "#2020"))
    assert "#2020" in next(iter(read_trees(tmp_path / "a.export"))).words


@pytest.mark.parametrize(
    "text, problem",
    [
        (EXPORT.replace("#EOS 1", ""), "line 2: .*no #EOS"),
        (EXPORT.replace("OC\t501", "OC\t507"), "no phrase #507"),
        (EXPORT.replace("OC\t501", "OC\t500"), "circle"),
        (ALPINO.replace("</node></alpino_ds>", ""), "not XML"),
    ],
)
def test_damage_is_named(tmp_path, text, problem):
    (tmp_path / "a.txt").write_text(text)
    with pytest.raises(InputError, match=problem):
        list(read_trees(tmp_path))
