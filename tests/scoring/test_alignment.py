import random
from dataclasses import replace

import pytest

from sapar_allen import InputError, read_trees, score
from sapar_allen.cli.main import main
from sapar_allen.trees.tree import Tree
from tests.support import PTB

GOLD = list(read_trees(f"{PTB}#train", reader="ptb"))[:120]


def spoiled(seed):
    """Drop and relabel some phrases, and mistag some nouns."""
    draw = random.Random(seed)
    trees = []
    for tree in GOLD:
        kept = [x for x in tree.brackets[1:] if draw.random() < 0.85]
        phrases = [x._replace(label="X") if draw.random() < 0.1 else x for x in kept]
        tags = tuple("JJ" if tag == "NN" and draw.random() < 0.3 else tag for tag in tree.tags)
        trees.append(Tree(tree.words, tags, (tree.brackets[0], *phrases)))
    return trees


def counts(report):
    return report.everything.matched, report.everything.gold, report.everything.predicted


@pytest.mark.parametrize("rules", ["collins", "nk", "spmrl"])
@pytest.mark.parametrize("seed", range(3))
def test_with_the_same_words_it_is_the_plain_score_even_with_gaps(seed, rules):
    predicted = [None if k % 17 in (seed, 3) else tree for k, tree in enumerate(spoiled(seed))]
    plain, aligned = (score(GOLD, predicted, rules=rules, align=x) for x in (False, True))
    assert 0 < plain.f1 < 100 and plain.everything.skipped
    assert (aligned.everything, aligned.short) == (plain.everything, plain.short)
    assert aligned.by_label() == plain.by_label()


def test_tags_of_no_meaning_are_explained_and_cost_nothing_with_it(caplog):
    predicted = spoiled(0)
    untagged = [replace(tree, tags=("_",) * len(tree.tags)) for tree in predicted]
    assert score(GOLD, untagged, rules="collins").everything.errors > 100
    assert "Every predicted tag is _" in caplog.text and "`align`" in caplog.text
    assert counts(score(GOLD, untagged, align=True)) == counts(score(GOLD, predicted))


@pytest.mark.parametrize("seed", range(3))
def test_split_words_and_joined_sentences_cost_nothing_in_themselves(seed):
    draw, predicted, lines = random.Random(seed), spoiled(seed), []
    for tree in predicted:
        halves = tuple(
            f"{x[0]}) (X {x[1:]}" if x.isalpha() and len(x) > 3 else x for x in tree.words
        )
        text = str(replace(tree, words=halves)).replace(" ``)", " “)").replace(" '')", " ”)")
        if lines and draw.random() < 0.6:
            lines[-1] = f"(TOP {lines[-1]} {text})"
        else:
            lines.append(text)
    with pytest.raises(InputError, match="`align`"):
        score(GOLD, lines)
    report = score(GOLD, lines, align=True)
    assert counts(report) == counts(score(GOLD, predicted)) and report.everything.valid == len(GOLD)


@pytest.mark.parametrize(
    "predicted, expected",
    [
        # The treebank adds a stop after an abbreviation, and the parser does not.
        (["(TOP (S (NP (X We)) (VP (X did) (X n't) (NP (X U.S.)))))"], (4, 4, 4)),
        # A word that holds a phrase's edge.
        (["(TOP (S (NP (X Wedid)) (VP (X n't) (NP (X U.S.)))))"], (2, 4, 4)),
        # A false sentence break loses the phrases across it.
        (["(TOP (S (NP (X We)) (X didn't)))", "(TOP (NP (X U.S) (X .) (X .)))"], (2, 4, 3)),
    ],
)
def test_counts_worked_out_one_by_one(predicted, expected):
    gold = "(TOP (S (NP (PRP We)) (VP (VBD did) (RB n't) (NP (NNP U.S.) (-NONE- *))) (. .)))"
    assert counts(score([gold], predicted, align=True)) == expected


def test_another_text_is_an_error_and_costs_no_other_sentence(tmp_path, capsys):
    predicted = [*GOLD[:3], "(TOP (NP (X zzz)))", *GOLD[4:9]]
    for name, trees in (("gold", GOLD[:9]), ("predicted", predicted)):
        (tmp_path / name).write_text("".join(f"{tree}\n" for tree in trees))
    main(
        ["score", str(tmp_path / "gold"), str(tmp_path / "predicted"), "--align", "--rules=collins"]
    )
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert {"Number of Error sentence = 1", "Bracketing FMeasure = 100.00"} <= set(lines)
