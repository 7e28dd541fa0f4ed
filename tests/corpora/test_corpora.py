import shutil

import pytest

from sapar_allen.corpora.arabic import arabic_script, short_tag
from sapar_allen.corpora.atb import ArabicTreebank
from sapar_allen.corpora.atb_split import split_of
from sapar_allen.corpora.ctb import ChineseTreebank
from sapar_allen.corpora.ptb import PennTreebank
from sapar_allen.corpora.tagfile import with_tags
from sapar_allen.corpora.treebank import Treebank
from sapar_allen.errors import InputError
from tests.support import FIXTURES, PTB


def sentences(treebank, path):
    return [" ".join(tree.words) for tree in treebank.read(path)]


def numbered(folder, name, numbers):
    folder.mkdir(parents=True, exist_ok=True)
    for number in numbers:
        (folder / name.format(number)).write_text(f"( (NP (PRT|ADVP (CD {number}))))")


def test_wsj_splits_go_by_section_in_any_letter_case(tmp_path, caplog):
    numbered(tmp_path / "RAW/WSJ", "WSJ_{:04}.MRG", [1, 200, 2199, 2200, 2300, 2399, 2400])
    numbered(tmp_path / "prd", "wsj_{:04}.prd", [200])
    found = {
        s: sentences(PennTreebank(), f"{tmp_path}#{s}") for s in ("train", "Dev", "test", "1+2400")
    }
    assert found == {
        "train": ["200", "2199"],
        "Dev": ["2200"],
        "test": ["2300", "2399"],
        "1+2400": ["1", "2400"],
    }
    assert sentences(PennTreebank(), f"{tmp_path}#02-21") == found["train"]
    assert "2 trees, but the standard split has 39832" in caplog.text
    assert "(PRT (" in str(next(PennTreebank().read(f"{tmp_path}#train")))
    assert "(PRT|ADVP (" in str(next(PennTreebank().read(f"{tmp_path}#test")))
    with pytest.raises(InputError, match="unknown split #valid"):
        sentences(PennTreebank(), f"{tmp_path}#valid")


def test_two_copies_of_a_corpus_are_not_read_as_one(tmp_path):
    for copy in ("a", "b"):
        numbered(tmp_path / copy, "wsj_{:04}.mrg", [200])
    with pytest.raises(InputError, match="same name"):
        sentences(PennTreebank(), f"{tmp_path}#train")


def test_nltks_sample_is_found_and_has_its_own_split(tmp_path, monkeypatch):
    monkeypatch.setattr("nltk.data.path", [str(tmp_path)])
    with pytest.raises(InputError, match="nltk.downloader treebank"):
        sentences(PennTreebank(), "nltk:treebank#dev")
    numbered(tmp_path / "corpora/treebank/combined", "wsj_{:04}.mrg", [159, 160, 179, 180])
    assert sentences(PennTreebank(), "nltk:treebank#dev") == ["160", "179"]


def test_the_fixtures_hold_over_300_different_sentences():
    parts = [sentences(PennTreebank(), f"{PTB}#{split}") for split in ("train", "dev", "test")]
    assert [len(part) for part in parts] == [360, 30, 30]
    assert len(set().union(*parts)) == 420


def test_browns_banner_is_no_tree():
    expected = ["The lantern went out .", "Nobody minded the waiting !"]
    assert sentences(PennTreebank(), f"{PTB}#brown") == expected


def test_ctb_is_read_from_sgml_in_gb18030_with_the_constituency_split():
    ctb = FIXTURES / "ctb"
    assert sentences(ChineseTreebank(), f"{ctb}#train") == [
        *("渡船 停航", "老师 买 了 三 本 书 。", "已经 到 车站 。", "（ 完 ）"),
        *("林喆 获奖", "她 的 画 很 美 。"),
    ]
    assert sentences(ChineseTreebank(), f"{ctb}#dev") == ["天气 转晴", "我们 喜欢 音乐 。"]
    assert sentences(ChineseTreebank(), f"{ctb}#test")[0] == "桥 通车"


def test_a_broken_ctb_block_costs_that_block_alone(tmp_path):
    data = (FIXTURES / "ctb/data/bracketed/chtb_001.fid").read_bytes()
    data = data.replace(b")) )", b") )", 1).replace("书".encode("gb18030"), b"\xff")
    (tmp_path / "chtb_001.fid").write_bytes(data)
    kept = sentences(ChineseTreebank(skip_bad_trees=True), tmp_path)
    assert kept == ["已经 到 车站 。", "（ 完 ）"]


def test_atb_is_read_unvocalised_in_arabic_script(caplog):
    atb = FIXTURES / "atb"
    assert sentences(ArabicTreebank(), f"{atb}#train") == [
        *("و كتب الطالب رسالة .", "وصل القطار .", "خرج ."),
        *("باعت شركة Nova 12 سيارة .", "يعملون في المطارات -LRB- بيروت -RRB- ."),
    ]
    assert "a lone leaf: 1" in caplog.text
    assert sentences(ArabicTreebank(), f"{atb}#dev") == ["شرب الولد الحليب ."]
    (tree,) = ArabicTreebank(short_tags=True).read(f"{atb}#test")
    assert tree.tags == ("VBD", "DTNN", "NN", "PRP$", "PUNC")


@pytest.mark.parametrize(
    "part, name, split",
    [
        (1, "20001115_AFP_ARB.0137.tree", "train"),
        (1, "20001115_AFP_ARB.0136.tree", "dev"),
        (1, "20001015_AFP_ARB.0229.tree", "dev"),
        (2, "UMAAH_UM.ARB_backissue_33-e.0009.tree", "dev"),
        (2, "UMAAH_UM.ARB_backissue_34-a.0019.tree", "train"),
        (2, "UMAAH_UM.ARB_backissue_34-a.0020.tree", "test"),
        (3, "ANN20021115.0035.tree", "train"),
        (3, "ANN20021215.0001.tree", "test"),
    ],
)
def test_the_johns_hopkins_split(part, name, split):
    assert split_of(part, name) == split


@pytest.mark.parametrize(
    "word, tag, expected",
    [
        ("*hb", "PV", "ذهب"),
        ("*", "PUNC", "*"),
        ("r", "PUNC", "ر"),
        (">w", "CONJ", "أو"),
        ("Ow", "CONJ", "أو"),
        ("r-RCB-ys", "NOUN", "رئيس"),
        ("-PLUS-", "NOUN", "-PLUS-"),
        ("F16", "NOUN", "F16"),
        ("Reuters", "NO_FUNC", "Reuters"),
        ("katab-LRB-null-RRB-", "PV", "كَتَب"),
    ],
)
def test_buckwalter_spares_what_is_not_arabic(word, tag, expected):
    assert arabic_script(word, tag) == expected


@pytest.mark.parametrize(
    "tag, short",
    [
        ("DET+NOUN+NSUFF_FEM_PL+CASE_DEF_NOM", "DTNNS"),
        ("NOUN_PROP", "NNP"),
        ("DET+ADJ+NSUFF_MASC_PL", "DTJJ"),
        ("FUT_PART+IV3MS+IV+IVSUFF_MOOD:I", "VBP"),
        ("PV_PASS+PVSUFF_SUBJ:3MS", "VBN"),
        ("IVSUFF_DO:3MS", "PRP"),
        ("DET", "DT"),
        ("NEG_PART", "RP"),
        ("NO_FUNC", "NO_FUNC"),
    ],
)
def test_short_tags_go_by_the_stem(tag, short):
    assert short_tag(tag) == short


def test_genias_spare_s_goes_only_on_request():
    kept, dropped = (list(Treebank(drop_spare_s=x).read(FIXTURES / "genia")) for x in (False, True))
    assert [tree.spans()[0].labels for tree in kept] == [("S", "S"), ("S", "NP")]
    assert [tree.spans()[0].labels for tree in dropped] == [("S",), ("NP",)]


def test_spmrl_features_go_even_with_spaces_in_them():
    assert [str(tree) for tree in Treebank().read(f"{FIXTURES}/spmrl#train")] == [
        "(TOP (S (NP (ART Der) (NN Bäcker)) (VVFIN schläft)) ($. .))",
        "(TOP (S (NE Bad-Ulm) (VVFIN feierte)))",
        "(TOP (ITJ Ach))",
    ]


def test_a_folders_other_files_are_left_out_with_a_warning(tmp_path, caplog):
    shutil.copytree(FIXTURES / "ontonotes", tmp_path / "corpus")
    (tmp_path / "corpus/LICENSE.txt").write_text("Free (mostly).")
    assert sentences(Treebank(), tmp_path) == [
        "Well , we sold the second - hand piano /.",
        "Did you /?",
    ]
    assert "inv_0000.name" in caplog.text


@pytest.mark.parametrize(
    "text, problem",
    [
        ("A B\n\nC D E\n", None),
        ("\ufeff天气_A\t转晴_B\r\n我们/C 喜欢/D 音乐/E", None),
        ("A B\n", "ends after 1 sentences"),
        ("A B\nC D\n", "line 2: 2 tags, but tree 2 has 3 words"),
        ("A B\nC D E\nF\n", "line 3: more sentences"),
        ("天气_A 下雨_B\nC D E\n", "line 1: '下雨_B' does not tag"),
        ("明天_A 下雨_B\nC D E\n", "line 1: '明天_A' does not tag"),
    ],
)
def test_a_tag_file_must_fit_the_trees(tmp_path, text, problem):
    trees = list(
        Treebank().entries_in(
            "f", ["(IP (NN 天气) (VV 转晴))", "(IP (PN 我们) (VV 喜欢) (NN 音乐))"]
        )
    )
    (tmp_path / "tags").write_bytes(text.encode())
    tagged = with_tags([entry.tree for entry in trees], tmp_path / "tags")
    if problem is None:
        assert [tags for _, tags in tagged] == [["A", "B"], ["C", "D", "E"]]
    else:
        with pytest.raises(InputError, match=problem):
            list(tagged)


def test_a_named_split_is_never_merged_from_two_folders(tmp_path):
    for folder in ("gold", "predicted"):
        numbered(tmp_path / folder, "train.{}.mrg", [1, 2])
    with pytest.raises(InputError, match="both .*gold and .*predicted"):
        sentences(Treebank(), f"{tmp_path}#train")
    numbered(tmp_path, "train.{}.mrg", [3])
    assert sentences(Treebank(), f"{tmp_path}#train") == ["3"]


def test_a_folders_files_are_each_read_once(tmp_path):
    numbered(tmp_path, "photocopying{}.mrg", [1])
    (tmp_path / "loop").symlink_to(tmp_path)
    assert sentences(Treebank(), tmp_path) == ["1"]


@pytest.mark.parametrize(
    "treebank, text, kept",
    [
        (ArabicTreebank, "(S (X (N 1))\n(S (N 2))\n(S (N 3(null))))", [None, "2", "3"]),
        (ArabicTreebank, "(S\n  (N 1))\n  (X (N 2)))\n(S (N 3))", [None, "3"]),
        (Treebank, "(S (N 0))\n(S (X (N 1))\n(S (N 2))\n(S (N 3)))", ["0", None, "2", None]),
        (Treebank, "(S\n(X (N 1))\n(X (N 2))", [None]),
        (Treebank, "<t>(S (N 1))</t>\n(S (N##x 2) (N##y## 3))", [None, "2 3"]),
        (ChineseTreebank, "<S ID=1>\n( (X (N 1)))\n(X (N 2))\n(N 3)) )\n</S>\n(N 4)", [None, "4"]),
        (ChineseTreebank, "<S ID=1>\n( (X (N 1)))\n( (X (N 2)))\n</S>", ["1", "2"]),
    ],
)
def test_no_fragment_passes_for_a_sentence_and_no_tree_vanishes(treebank, text, kept):
    entries = treebank().entries_in("f", text.split("\n"))
    assert [entry.tree and " ".join(entry.tree.words) for entry in entries] == kept
