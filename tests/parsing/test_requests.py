"""What a record can ask of a chart parser beyond its best tree."""

import json
import math
from collections import Counter

import pytest
import torch

from sapar_allen.cli.main import main
from sapar_allen.corpora.ptb import PennTreebank
from sapar_allen.errors import ArchiveError
from sapar_allen.trees.syntax import parse_trees
from sapar_allen.trees.tree import are_right
from tests.support import FIXTURES, PTB, load_predictor, tensors_of, train

SENTENCE = {"tokens": ["The", "old", "dog", "ate", "the", "bread", "in", "the", "garden", "."]}


def brackets(text):
    return parse_trees(text)[0].brackets[1:]


def test_requests_change_neither_the_tree_nor_their_neighbours(predictor):
    plain = predictor.predict_json(SENTENCE)
    everything = {"k_best": 5, "confidence": True, "explain": True, "hierplane": True}
    clash = {"require": [{"start": 0, "end": 2}, {"start": 1, "end": 3}], "id": 7}
    forced = {"sentence": "We won .", "require": [{"start": 1, "end": 3}]}
    full, failed, same, _ = predictor.predict_batch_json(
        [SENTENCE | everything, SENTENCE | clash, SENTENCE, forced]
    )
    assert same == plain and set(failed) == {"error", "id"} and "crosses" in failed["error"]
    assert full["trees"] == full["k_best"][0]["tree"] == plain["trees"]
    assert len({item["tree"] for item in full["k_best"]}) == 5
    assert full["hierplane_tree"]["text"] == " ".join(SENTENCE["tokens"])
    assert json.loads(json.dumps(full)) == full


def test_a_probability_is_the_share_of_all_trees_that_have_the_bracket(predictor):
    record = {"tokens": ["We", "won"], "forbid": [{"start": 1, "end": 2}]}
    result = predictor.predict_json(record | {"k_best": 1000, "confidence": True})
    assert len(result["k_best"]) == len(predictor._model.chains) ** 2
    weights = [math.exp(item["score"] / predictor._model.temperature) for item in result["k_best"]]
    trees = [Counter(brackets(item["tree"])) for item in result["k_best"]]
    assert result["constituents"]
    for phrase in result["constituents"]:
        has = [tree[phrase["label"], phrase["start"], phrase["end"]] > 0 for tree in trees]
        share = sum(x * y for x, y in zip(weights, has, strict=True)) / sum(weights)
        assert phrase["probability"] == pytest.approx(share, abs=1e-4)


def test_a_constraint_gives_the_first_of_the_k_best_that_obeys_it(predictor):
    ranked = [x["tree"] for x in predictor.predict_json(SENTENCE | {"k_best": 300})["k_best"]]
    best = brackets(ranked[0])
    others = {bracket for tree in ranked for bracket in brackets(tree)}.difference(best)
    cases = [("require", x, True) for x in sorted(others)[::3]]
    cases += [("forbid", x, False) for x in best if any(x not in brackets(t) for t in ranked)]
    assert {key for key, _, _ in cases} == {"require", "forbid"}
    results = predictor.predict_batch_json([SENTENCE | {key: [x._asdict()]} for key, x, _ in cases])
    for (_, bracket, present), result in zip(cases, results, strict=True):
        assert result["trees"] == next(x for x in ranked if (bracket in brackets(x)) == present)


def test_a_required_span_needs_no_label_and_is_certain(predictor):
    record = SENTENCE | {"require": [{"start": 2, "end": 5}], "k_best": 9, "confidence": True}
    result = predictor.predict_json(record)
    assert all((2, 5) in [x[1:] for x in brackets(item["tree"])] for item in result["k_best"])
    again = predictor.predict_json(record | {"require": result["constituents"]})
    assert [x["probability"] for x in again["constituents"]] == pytest.approx(
        [1] * len(result["constituents"])
    )


def test_explanations_are_the_softmax_of_the_equations(predictor):
    instances = [predictor._json_to_instance(SENTENCE)]
    tensors, model = tensors_of(predictor, instances), predictor._model
    states = model.encode(tensors["tokens"], tensors["ngrams"]).states[0].detach()
    table = model.span_scorer.extractor.ngram_embeddings.weight.detach()
    lexicon = model.vocab.get_token_to_index_vocabulary("ngrams")
    words = [word.lower() for word in SENTENCE["tokens"]]
    phrases = predictor.predict_json(SENTENCE | {"explain": True})["constituents"]
    assert max(len(phrase["ngrams"]) for phrase in phrases) > 3
    for phrase in phrases:
        start, end = phrase["start"], phrase["end"]
        change = states[end : end + 2] - states[start : start + 2]
        vector = torch.cat([change[0, 0::2], change[1, 1::2]])
        expected = {}
        for size in range(1, 6):
            inside = {" ".join(words[k : k + size]) for k in range(start, end - size + 1)}
            entries = sorted(inside & lexicon.keys())
            weights = (table[[lexicon[x] for x in entries]] @ vector).softmax(0).tolist()
            expected |= zip(entries, weights, strict=True)
        found = {x["ngram"]: x["weight"] for x in phrase["ngrams"]}
        assert found == pytest.approx(expected, abs=1e-4)
        assert all(" ".join(words[x["start"] : x["end"]]) == x["ngram"] for x in phrase["ngrams"])


def test_an_ensemble_averages_charts_over_different_lexicons(archive, tiny_bert, tmp_path, capsys):
    changes = {"train_data_path": f"{PTB}#train", "vocabulary.max_length": 1}
    other = train(tmp_path / "other", tiny_bert, model__loss="tree_crf", **changes)
    record = {"tokens": ["Go"], "pos_tags": ["VB"], "k_best": 99}
    (tmp_path / "in").write_text(json.dumps(record))
    capsys.readouterr()
    formats = ["--input-format", "jsonl", "--output-format", "jsonl"]
    main(["parse", str(archive), str(tmp_path / "in"), "--ensemble", str(other), *formats])
    results = [load_predictor(x).predict_json(record) for x in (archive, other)]
    first, second, both = (
        {item["tree"]: item["score"] for item in result["k_best"]}
        for result in (*results, json.loads(capsys.readouterr().out))
    )
    assert both == pytest.approx({x: (first[x] + second[x]) / 2 for x in first}, abs=1e-4)
    with pytest.raises(ArchiveError, match="its labels"):
        load_predictor(archive, ensemble=[str(train(tmp_path / "fewer labels", tiny_bert))])


def test_flags_stand_for_keys_and_need_jsonl(archive, tmp_path, capsys):
    (tmp_path / "in").write_text("We won.\n")
    command = ["parse", str(archive), str(tmp_path / "in"), "--k-best", "3", "--confidence"]
    with pytest.raises(SystemExit, match="needs --output-format jsonl"):
        main(command)
    main([*command, "--output-format", "jsonl"])
    result = json.loads(capsys.readouterr().out)
    assert len(result["k_best"]) == 3 and 0 < result["constituents"][0]["probability"] <= 1


def test_training_fits_the_temperature_with_the_least_log_loss_on_dev(archive):
    predictor, gold = load_predictor(archive), list(PennTreebank().read(f"{PTB}#dev"))
    records = [{"tokens": tree.words, "confidence": True} for tree in gold]
    fitted, losses = predictor._model.temperature, []
    for predictor._model.temperature in (fitted / 1.3, fitted, fitted * 1.3):
        losses.append(0)
        for tree, result in zip(gold, predictor.predict_batch_json(records), strict=True):
            right = are_right(parse_trees(result["trees"])[0], tree)
            sure = [phrase["probability"] for phrase in result["constituents"]]
            losses[-1] -= sum(math.log(p if x else 1 - p) for p, x in zip(sure, right, strict=True))
    assert losses[0] > losses[1] < losses[2]


def test_an_old_archive_gives_no_confidence_until_it_is_calibrated(tmp_path):
    old, record = FIXTURES / "archives/v1.tar.gz", SENTENCE | {"confidence": True}
    refused, before = load_predictor(old).predict_batch_json([record, SENTENCE])
    assert "sapar calibrate" in refused["error"]
    main(["calibrate", str(old), f"{PTB}#dev", str(tmp_path / "new.tar.gz"), "--reader", "ptb"])
    after = load_predictor(tmp_path / "new.tar.gz").predict_json(record)
    assert after["trees"] == before["trees"] and after["constituents"] != before["constituents"]
