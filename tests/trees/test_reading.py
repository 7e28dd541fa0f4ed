import gzip
import logging
import random
import re

import nltk
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sapar_allen.corpora.treebank import Treebank
from sapar_allen.errors import InputError
from sapar_allen.trees.tree import Tree
from tests.support import PTB, RESAVED
from tests.trees.strategies import random_brackets

BODY = "(S (NP (PRP We)) (VP (VBD won)))"
GOOD = f"(TOP {BODY})"


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "some.mrg"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return [str(tree) for tree in Treebank(**options).read(path)]

    return read


def test_cleaning_drops_traces_and_function_tags_but_keeps_x_over_x(read):
    raw = """( (S (NP-SBJ-1 (NP=2 (NNS Hens)) (SBAR (-NONE- *ICH*-2)))
        (VP (VBP-X lay) (NP (CD 0) (-LRB- -LRB-) (SYM *) (-NONE-1 *U*)) (ADVP|PRT (RB up)))) )"""
    assert read(raw) == [
        "(TOP (S (NP (NP (NNS Hens))) (VP (VBP lay) (NP (CD 0) (-LRB- -LRB-) (SYM *)) "
        "(ADVP|PRT (RB up)))))"
    ]


@pytest.mark.parametrize(
    "form",
    ["{}", "( {})", "({})", "(TOP {})", "(ROOT {})", "(S1 {})", "(Root {})", "( (VROOT {}))"],
)
@pytest.mark.parametrize("gap", [" ", "\n", "\n\n    "])
def test_every_root_and_layout_gives_the_same_trees(read, form, gap):
    text = form.format(BODY).replace(" (", f"{gap}(")
    assert read(f"{text}\n{text}\n") == [GOOD, GOOD]


@pytest.mark.parametrize("way", RESAVED)
def test_resaving_a_file_changes_nothing(read, way):
    with open(f"{PTB}/wsj/22/wsj_2201.mrg") as file:
        text = file.read()
    assert read(RESAVED[way](text)) == read(text)


def test_gzip_is_read_and_a_cut_one_is_refused(tmp_path):
    path = tmp_path / "a.mrg.gz"
    path.write_bytes(gzip.compress(GOOD.encode()))
    assert [str(tree) for tree in Treebank().read(tmp_path)] == [GOOD]
    path.write_bytes(path.read_bytes()[:-12])
    with pytest.raises(InputError, match="a.mrg.gz"):
        list(Treebank().read(path))


@pytest.mark.parametrize(
    "text, expected",
    [
        (f"( {BODY} (. !) )", f"(TOP {BODY} (. !))"),
        ("(TOP (S (NN \\) (NN a\u00a0b)))", "(TOP (S (NN \\) (NN a\u00a0b)))"),
        ("(TOP (UH Hey))", "(TOP (UH Hey))"),
        ("(UH Hey)", "(TOP (UH Hey))"),
        ("(NP (SYM ##) (SYM <) (SYM ##) (SYM >))", "(TOP (NP (SYM ##) (SYM <) (SYM ##) (SYM >)))"),
    ],
)
def test_odd_but_sound_trees_are_kept_whole(read, text, expected):
    assert read(text) == [expected]


BAD = [
    "(S (NNP San Remo) (VBZ sleeps))",
    "(S (NP (NN a)) (VP (VB b))",
    "(TOP (S (NP (NN a)) (VP (VB b)))",
    "( (S\n    (NP (NN a)\n    (VP (VB b))))",
    "(TOP\n(S\n(NP (NN a)\n(VP (VB b))))",
    "( (S\n    (NP (NN a))))\n    (VP (VB b))\n    (. .) ))",
    "(S (NP (NN a))))",
    "(S (NP (cats)) (VP (VB b)))",
    "(S ( (NN a)) (VB b))",
    "some words",
]


@pytest.mark.parametrize("bad", BAD)
@pytest.mark.parametrize("good", [GOOD, f"( {BODY})".replace(" (VP", "\n    (VP")])
def test_a_bad_tree_is_named_by_its_first_line_and_costs_no_other(read, caplog, bad, good):
    text = f"{good}\n\n{bad}\n{good}\n{good}\n"
    with pytest.raises(InputError, match=rf"some.mrg, line {3 + good.count(chr(10))}: "):
        read(text)
    assert read(text, skip_bad_trees=True) == [GOOD] * 3
    assert "skipped 1; malformed: 1" in caplog.text


def test_an_unclosed_tree_does_not_swallow_rootless_neighbours(read):
    assert read(f"{BODY}\n{BODY[:-1]}\n{BODY}\n{BODY}", skip_bad_trees=True) == [GOOD] * 3


def test_a_missing_and_a_surplus_bracket_do_not_cancel(read):
    assert read(f"{GOOD[:-1]}\n{GOOD}\n{GOOD})", skip_bad_trees=True) == [GOOD]


def test_a_tree_of_traces_is_skipped_and_counted(read, caplog):
    with caplog.at_level(logging.INFO):
        assert read(f"( (S (NP (-NONE- *))))\n{GOOD}") == [GOOD]
    assert "read 1 trees from 1 files, skipped 1" in caplog.text


@pytest.mark.parametrize(
    "text",
    ["(TOP (S" + " (NN a)" * 1200 + "))", "(TOP " + "(S (NN a) " * 1200 + "(NN b)" + ")" * 1201],
)
def test_wide_and_deep_trees_survive_reading_and_spans(tmp_path, text):
    (tmp_path / "a.mrg").write_text(text)
    (tree,) = Treebank().read(tmp_path)
    assert str(Tree.from_spans(tree.words, tree.tags, tree.spans())) == text


@pytest.mark.parametrize(
    "saved, declared",
    [("gb18030", "utf-8"), ("utf-8", "gb18030"), ("utf-16-le", "utf-8"), ("utf-8", "x")],
)
def test_the_wrong_encoding_is_named(read, saved, declared):
    with pytest.raises(InputError, match=r"some.mrg.*`encoding`"):
        read("(IP (NN 小猫) (VV 睡觉))".encode(saved), encoding=declared)


def test_missing_and_empty_paths_are_errors(tmp_path, read):
    for path in (tmp_path / "absent", tmp_path, f"{tmp_path}#train"):
        with pytest.raises(InputError, match="no such file|no treebank files"):
            list(Treebank().read(path))
    with pytest.raises(InputError, match="read 0 trees"):
        read("\n")


def test_tree_to_spans_to_tree_is_the_identity_and_agrees_with_nltk(read, tmp_path):
    rng = random.Random(0)
    leaves = [[f"(T w{k})" for k in range(rng.randint(1, 12))] for _ in range(300)]
    texts = [f"(TOP {random_brackets(rng, row, ['S', 'NP', 'A+B'])})" for row in leaves]
    assert read("\n".join(texts)) == texts
    for tree in [*Treebank().read(tmp_path), *Treebank().read(PTB)]:
        spans = tree.spans()
        assert len({span[:2] for span in spans}) == len(spans)
        rng.shuffle(spans)
        assert Tree.from_spans(tree.words, tree.tags, spans) == tree
        assert nltk.Tree.fromstring(str(tree)).pos() == list(
            zip(tree.words, tree.tags, strict=True)
        )


PIECES = [
    "(",
    ")",
    "(",
    ")",
    " ",
    "\n",
    "\n  ",
    "(S ",
    "(TOP ",
    "(NN a)",
    "(VB b)",
    "(-NONE- *)",
    "x",
]


@settings(max_examples=1500)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=14).map("".join))
def test_any_text_gives_all_its_leaves_or_a_placed_error(text):
    lines = text.split("\n")
    entries = list(Treebank().entries_in("f", lines))
    assert all(entry.tree or entry.problem for entry in entries)
    assert all(1 <= entry.line <= len(lines) for entry in entries)
    if not any(entry.malformed for entry in entries) and not re.search(r"[<;]|\*x|##", text):
        leaves = re.findall(r"\(\s*([^\s()]+)\s+([^\s()]+)\s*\)", text, re.ASCII)
        words = [word for entry in entries if entry.tree for word in entry.tree.words]
        assert words == [word for tag, word in leaves if not tag.startswith("-NONE-")]
