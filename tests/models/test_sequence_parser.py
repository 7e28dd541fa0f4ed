import itertools
import json

import pytest
import torch
from allennlp.commands.evaluate import evaluate_from_archive
from allennlp.commands.train import train_model_from_file
from allennlp.common.util import END_SYMBOL
from allennlp.models import load_archive
from allennlp.nn.beam_search import BeamSearch
from torch.testing import assert_close

from sapar_allen.cli.main import main
from sapar_allen.corpora.ptb import PennTreebank
from sapar_allen.modules.sequence.tree_constraint import WellFormedTree
from sapar_allen.trees.linear import linearise, repaired_spans
from sapar_allen.trees.syntax import parse_trees
from sapar_allen.trees.tree import Tree
from tests.shrinking import shrinking_overrides
from tests.support import CONFIGS, PTB, load_predictor, tensors_of

CONFIG = "ptb_seq2seq.jsonnet"
SYMBOLS = [END_SYMBOL, "XX", "(A", ")A", "(B", ")B"]
SENTENCE = {"sentence": "The dog ate the bread."}


def rebuilt(symbols, length):
    return Tree.from_spans("w" * length, ["XX"] * length, repaired_spans(symbols, length))


def test_trees_survive_linearisation():
    (tree,) = parse_trees("(TOP (S (NP (DT a)) (VP (VP (VB b)))) (. c))")
    assert " ".join(linearise(tree)) == "(S (NP XX )NP (VP (VP XX )VP )VP )S XX"
    for tree in PennTreebank().read(f"{PTB}#train"):
        assert rebuilt(linearise(tree), len(tree.words)).brackets == tree.brackets


@pytest.mark.parametrize(
    "written, repaired",
    [
        ("(S (NP XX )NP XX", "(S (NP XX )NP XX )S"),
        ("XX )NP XX )S", "(S (NP XX )NP XX )S"),
        ("(S (NP XX )VP (PP )PP XX )S", "(S (NP XX )NP XX )S"),
        ("(S XX XX (NP XX )NP )S", "(S XX XX )S"),
        ("", "XX XX"),
    ],
)
def test_repair(written, repaired):
    assert " ".join(linearise(rebuilt(written.split(), 2))) == repaired


def test_the_constraint_allows_just_the_sequences_that_need_no_repair_and_repair_gives_a_tree():
    constraint = WellFormedTree(SYMBOLS, [2])
    for size in range(6):
        for ids in itertools.product(range(1, 6), repeat=size):
            written = [SYMBOLS[index] for index in ids]
            tree = rebuilt(written, 2)
            assert parse_trees(str(tree)) == [tree]
            state = constraint.init_state(1)
            for symbol in (*ids, 0):
                if not (
                    allowed := constraint.apply(state, torch.zeros(1, 1, 6))[0, 0, symbol] == 0
                ):
                    break
                state = constraint.update_state(state, torch.tensor([[symbol]]))
            assert allowed == (linearise(tree) == written)


@pytest.mark.parametrize("favourite", range(6))
def test_the_search_ends_in_a_tree_whatever_the_model_prefers(favourite):
    lengths, generator = [1, 5, 3], torch.manual_seed(favourite)

    def step(last, state, time):
        logits = torch.randn(len(last), 6, generator=generator) + 9 * torch.eye(6)[favourite]
        return logits.log_softmax(-1), state

    search = BeamSearch(0, 44, beam_size=3)
    search.constraints.append(WellFormedTree(SYMBOLS, lengths))
    beams, _ = search.search(torch.ones(3, dtype=torch.long), {}, step)
    for best, length in zip(beams[:, 0].tolist(), lengths, strict=True):
        written = [SYMBOLS[index] for index in best[: best.index(0)]]
        assert linearise(rebuilt(written, length)) == written


def test_without_the_constraint_the_repair_rate_is_reported(overfit):
    free, kept = (
        evaluate_from_archive(overfit(CONFIG), f"{PTB}#dev", cmd_overrides=json.dumps(overrides))
        for overrides in ({"model.well_formed": False}, {})
    )
    assert free["repair_rate"] > 0 == kept["repair_rate"]
    assert {"evalb_f1_measure", "evalb_complete_match", "pos_accuracy"} < set(kept)


def test_the_encoder_reads_the_sentence_backwards(overfit):
    predictor = load_predictor(overfit(CONFIG))
    instances = [predictor._json_to_instance({"tokens": [x, "the", "."]}) for x in ("The", ".")]
    tensors = tensors_of(predictor, instances)
    first, second = predictor._model.encode(tensors["tokens"], tensors["ngrams"]).states
    assert_close(first[2:], second[2:])
    assert not torch.allclose(first[:2], second[:2])


def trained(folder, source, **changes):
    trees = str(source.parents[1] / "trees")
    changes |= {f"{key}_data_path": trees for key in ("train", "validation", "test")}
    changes["evaluate_on_test"] = False
    shrunk = shrinking_overrides(CONFIG, 8).items()
    changes |= {key: x for key, x in shrunk if key.rpartition(".")[0] not in changes}
    train_model_from_file(CONFIGS / CONFIG, folder, changes)
    return folder / "model.tar.gz"


def test_an_untrained_member_parses_like_the_trained_one_in_their_ensemble(overfit, tmp_path):
    good = overfit(CONFIG)
    poor = trained(tmp_path, good, **{"model.decoder.attention": False})
    records = [{"tokens": x.words} for x in parse_trees((good.parents[1] / "trees").read_text())]

    def phrases(archive, **options):
        results = load_predictor(archive, **options).predict_batch_json(records[:8])
        return [result["constituents"] for result in results]

    assert phrases(poor, ensemble=[str(good)]) == phrases(good) != phrases(poor)
    assert "has none" in load_predictor(poor).predict_json(SENTENCE | {"explain": True})["error"]
    assert "chart parser" in load_predictor(poor).predict_json(SENTENCE | {"k_best": 2})["error"]


def test_it_takes_a_transformer_and_pretrained_vectors(overfit, tmp_path):
    (tmp_path / "vectors.txt").write_text("the" + " 7" * 8 + "\n")
    encoder = {"type": "pytorch_transformer", "num_layers": 1, "num_attention_heads": 2}
    encoder |= {"feedforward_hidden_dim": 8, "positional_encoding": "sinusoidal"}
    vectors = "model.text_field_embedder.token_embedders.tokens.pretrained_file"
    changes = {"model.encoder": encoder, vectors: str(tmp_path / "vectors.txt")}
    archive = trained(tmp_path / "run", overfit(CONFIG), **changes)
    (tmp_path / "vectors.txt").unlink()
    model = load_archive(archive).model
    table = model.text_field_embedder.token_embedder_tokens.weight
    assert (table[model.vocab.get_token_index("the")] > 6.9).all()
    assert len(parse_trees(load_predictor(archive).predict_json(SENTENCE)["trees"])[0].words) == 6


def test_the_attention_matrix_has_a_row_for_each_symbol(overfit, tmp_path, capsys):
    archive = overfit(CONFIG)
    capsys.readouterr()
    main(["attention", str(archive), "We paid $ 5 $", "--json", "-o", str(tmp_path)])
    rows = json.loads(capsys.readouterr().out)["attention"]
    assert [row.pop("symbol") for row in rows].count("XX") == 5
    assert all(len(row) == 7 and sum(row.values()) == pytest.approx(1) for row in rows)
    assert ">paid<" in (tmp_path / "attention.svg").read_text()


def test_the_alignment_loss_turns_attention_to_the_next_word(overfit):
    def share_on_the_next_word(config):
        predictor, hits = load_predictor(overfit(config)), []
        for tree in parse_trees((overfit(config).parents[1] / "trees").read_text()):
            found = predictor.predict_json({"tokens": tree.words, "explain": True})["attention"]
            for step, row in enumerate(found["weights"]):
                hits.append(row.index(max(row)) == 1 + found["symbols"][:step].count("XX"))
        return sum(hits) / len(hits)

    assert share_on_the_next_word("student_seq2seq.jsonnet") > 0.95
    assert share_on_the_next_word(CONFIG) < 0.6
