import csv
import json
from collections import Counter, defaultdict
from dataclasses import replace

import pytest
import torch
from allennlp.modules.span_extractors import EndpointSpanExtractor, SpanExtractor

from sapar_allen.cli.main import main
from sapar_allen.corpora.ptb import PennTreebank
from sapar_allen.scoring.comparison import differences, over_seeds
from sapar_allen.scoring.totals import Totals
from sapar_allen.trees.syntax import parse_trees
from tests.support import PTB, RESAVED, train

TREES = list(PennTreebank().read(f"{PTB}#train"))


@pytest.fixture
def sapar(capsys):
    def run(*arguments):
        capsys.readouterr()
        main(list(map(str, arguments)))
        output = capsys.readouterr().out
        return json.loads(output) if "--json" in arguments else output

    return run


def saved(path, trees):
    path.write_text("".join(f"{tree}\n" for tree in trees))
    return path


def without(label):
    return [replace(x, brackets=tuple(b for b in x.brackets if b.label != label)) for x in TREES]


def test_compare_gives_what_score_gives_overall_and_by_length(sapar, tmp_path):
    systems = {"=first": without("PP"), "_$second$": without("NP")}
    files = [saved(tmp_path / f"{name}.txt", trees) for name, trees in systems.items()]
    gold, folder = saved(tmp_path / "gold", TREES), tmp_path / "report"
    tables = sapar("compare", gold, *files, "--json", "--samples", 200, "-o", folder)
    for row, file in zip(tables["scores"], files, strict=True):
        expected = sapar("score", gold, file, "--json")
        assert all(row[x] == expected[x] for x in ("precision", "recall", "f1", "complete_match"))
    long = [
        saved(tmp_path / name, [tree for tree in trees if len(tree.words) >= 15])
        for name, trees in (("long gold", TREES), ("long", systems["=first"]))
    ]
    row = next(x for x in tables["f1_by_length"] if x["min_length"] == 15)
    assert row["f1"] == sapar("score", *long, "--json")["f1"]
    (gain,) = tables["differences"]
    assert gain["f1_gain"] == pytest.approx(tables["scores"][1]["f1"] - tables["scores"][0]["f1"])
    assert gain["low"] < gain["f1_gain"] < gain["high"] < 0
    with (folder / "scores.csv").open(encoding="utf-8-sig") as file:
        assert [row["system"] for row in csv.DictReader(file)] == ["'=first", "_$second$"]
    assert "_$second$" in (folder / "f1_by_length.svg").read_text()


def test_the_bootstrap_is_paired_and_has_the_normal_interval():
    def sentences(matches):
        return [Totals(sentences=1, matched=x, gold=10, predicted=10) for x in matches]

    # The gain is 10 F1 on half the sentences, so its standard error is 5 / sqrt(400).
    base = [0, 0, 9, 9] * 100
    systems = {"a": sentences(base), "b": sentences(x + k % 2 for k, x in enumerate(base))}
    systems["a"] += sentences([0] * 50)
    systems["b"] += [Totals(sentences=1, skipped=1)] * 50
    (row,) = differences(systems, 3000, seed=0)
    assert [row["low"], row["f1_gain"], row["high"]] == pytest.approx([4.51, 5, 5.49], abs=0.04)


def test_runs_are_averaged_and_their_gain_is_bootstrapped_over_sentences():
    def run(*matches):
        return [Totals(sentences=1, matched=x, gold=10, predicted=10) for x in matches * 200]

    runs = {"a": [run(4, 4), run(5, 5), run(6, 6)], "b": [run(4, 6), run(5, 7), run(6, 5)]}
    first, second = over_seeds(runs, 3000, seed=0)
    assert [first[x] for x in ("f1", "deviation", "low", "high")] == pytest.approx([50, 10, 0, 0])
    assert [second["f1"], second["deviation"]] == pytest.approx([55, 5])
    interval = [second[x] for x in ("low", "f1_gain", "high")]
    assert interval == pytest.approx([4.51, 5, 5.49], abs=0.04)


def test_a_sweep_groups_numbered_names(sapar, tmp_path):
    files = [saved(tmp_path / name, TREES[:5]) for name in ("sa-10.txt", "sa-2.txt", "base.txt")]
    table = sapar("compare", files[0], *files, "--sweep", "--json", "-o", tmp_path)["sweep"]
    assert [(x["series"], x["setting"]) for x in table] == [("base", ""), ("sa", 2), ("sa", 10)]
    assert (tmp_path / "sweep.png").stat().st_size > 1000


@pytest.mark.parametrize("resave", RESAVED)
def test_agree_keeps_the_shared_trees_whatever_the_gaps_tags_and_root(sapar, tmp_path, resave):
    untagged = [replace(tree, tags=("XX",) * len(tree.tags)) for tree in without("PP")[1:40]]
    text = "(S broken\n" + "".join(f"{tree}\n".replace("(TOP", "(ROOT") for tree in untagged)
    (tmp_path / "b").write_text(RESAVED[resave](text), encoding="utf-8", newline="")
    found = parse_trees(sapar("agree", saved(tmp_path / "a", TREES[:40]), tmp_path / "b"))
    assert found and found == [tree for tree in TREES[1:40] if "(PP" not in str(tree)]


def test_agree_resamples_to_a_treebanks_lengths(sapar, tmp_path):
    first = saved(tmp_path / "a", [f"(S{f' (X w{k})' * (1 + k % 3)})" for k in range(300)])
    like = saved(tmp_path / "like", ["(S (X a))", *["(S (X a) (X a) (X a))"] * 4])
    for options, expected in ((["--size", 50], {1: 10, 3: 40}), ([], {1: 27, 3: 100})):
        trees = parse_trees(sapar("agree", first, first, "--like", like, *options))
        assert Counter(len(tree.words) for tree in set(trees)) == expected


def test_ngrams_averages_the_predictors_weights(sapar, archive, predictor, tmp_path):
    weights = defaultdict(list)
    records = [{"tokens": tree.words, "explain": True} for tree in TREES[:30]]
    for result in predictor.predict_batch_json(records):
        for ngrams in {
            (x["start"], x["end"]): x["ngrams"] for x in result["constituents"]
        }.values():
            for item in ngrams:
                weights[item["ngram"]].append(item["weight"])
    means = {x: sum(values) / len(values) for x, values in weights.items() if " " not in x}
    corpus = saved(tmp_path / "trees", TREES[:30])
    options = ("--top", 3, "--min-sentences", 1, "--json", "-o", tmp_path)
    tables = sapar("ngrams", archive, corpus, *options)
    expected = sum(means.values()) / len(means)
    assert tables["weight_by_length"][0]["mean_weight"] == pytest.approx(expected)
    top = [row["mean_weight"] for row in tables["top_ngrams"] if row["length"] == 1]
    assert top == pytest.approx(sorted(means.values())[::-1][:3])
    assert (tmp_path / "weight_by_length.png").stat().st_size > 1000


@SpanExtractor.register("with_attention_of_its_own")
class WithAttentionOfItsOwn(EndpointSpanExtractor):
    def __init__(self, input_dim: int):
        super().__init__(input_dim)
        self.attention = torch.nn.Linear(input_dim, 1)


def test_ngrams_is_not_misled_by_a_part_called_attention(sapar, tiny_bert, tmp_path):
    model = train(tmp_path, tiny_bert, model__span_extractor={"type": "with_attention_of_its_own"})
    with pytest.raises(SystemExit, match="has no span attention"):
        sapar("ngrams", model, f"{PTB}#dev", "--reader", "ptb")
