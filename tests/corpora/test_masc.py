"""The trees here are invented, in the style of the corpus."""

import pytest

from sapar_allen import InputError, read_trees
from sapar_allen.corpora.masc import _HELD_OUT

DOCUMENTS = ["Seedbombing", "tweets1", "pirates", "wsj_0006", "sw2015-ms98-a-trans", "lw1"]
SPLITS = {"train": ["pirates"], "dev": ["Seedbombing", "lw1"], "test": ["tweets1"]}


@pytest.mark.parametrize("split", SPLITS)
@pytest.mark.parametrize("joined", [False, True], ids=["as shipped", "joined by genre"])
def test_the_split_is_by_document_and_leaves_out_the_ldcs(tmp_path, split, joined):
    texts = {name: f"( (NP\n (NN {name})))\n" for name in DOCUMENTS}
    if joined:
        rows = [f"blog\t{name}\t{2 * k + 1}\t2\n" for k, name in enumerate(texts)]
        (tmp_path / "INDEX.tsv").write_text("genre\tdocument\tfirst_line\tlines\n" + "".join(rows))
        (tmp_path / "blog.mrg").write_text("".join(texts.values()))
    for name, text in () if joined else texts.items():
        (tmp_path / "MASC1").mkdir(exist_ok=True)
        (tmp_path / "MASC1" / f"{name}.mrg").write_text(text)
    found = [tree.words[0] for tree in read_trees(f"{tmp_path}#{split}", reader="masc")]
    assert sorted(found) == SPLITS[split]
    with pytest.raises(InputError, match="unknown split"):
        list(read_trees(f"{tmp_path}#valid", reader="masc"))


def test_every_genre_is_in_dev_and_test_and_no_document_in_both():
    documents = " ".join(names for pair in _HELD_OUT.values() for names in pair).split()
    assert len(_HELD_OUT) == 19 and all(map(all, _HELD_OUT.values()))
    assert len(set(documents)) == len(documents)


@pytest.mark.parametrize(
    "raw, clean",
    [
        (
            "(NP (CODE <begin_x>) (NN tea) (CODE -LRB-) (JJ hot) (CODE -RRB-) (SU /))",
            "(NP (NN tea) (-LRB- -LRB-) (JJ hot) (-RRB- -RRB-))",
        ),
        ('(NP (" ") (NN tea) (" "))', "(NP (`` \") (NN tea) ('' \"))"),
        ('(NP (NN tea) (. .) (" "))', "(NP (NN tea) (. .) ('' \"))"),
        ("(NP (PRO$ its) (CC-2 and$$or) (POS RSQUOs))", "(NP (PRP$ its) (CC and/or) (POS ’s))"),
        ("(S (REF (NP (NN tea))) (JJ (JJ hot)) ((NN pot)))", "(S (NP (NN tea)) (JJ hot) (NN pot))"),
        ("(S (NP-SBJ -NONE- *-1)\xa0(VP (VB do) (RB n?t)))", "(S (VP (VB do) (RB n't)))"),
    ],
)
def test_its_quirks_are_mended(tmp_path, raw, clean):
    (tmp_path / "a.mrg").write_text(f"( (CODE <TURN>))\n\n( {raw})\n", encoding="utf-8")
    assert list(map(str, read_trees(tmp_path, reader="masc"))) == [f"(TOP {clean})"]
