"""A new head, or an encoder of another family, is trained, packed, and run without torch."""

import json

import pytest
from torch import nn

from sapar_allen import Parser, read_trees
from sapar_allen.cli.main import main
from sapar_allen.modules.heads.head import Head, PhraseHead, WordHead
from sapar_allen.trees.functions import without_functions
from sapar_allen.trees.syntax import parse_trees
from tests.exporting.test_export import with_encoder
from tests.support import FIXTURES, PTB, python, train

pytest.importorskip("onnxruntime")

SENTENCES = ["The old dog ate the bread in the garden.", "Go", "the dog ran and " * 40]
WITHOUT_TORCH = """import json, sys
sys.modules.update(dict.fromkeys(["torch", "allennlp", "transformers"]))
from sapar_allen import Parser
print(json.dumps([result.record for result in Parser.load(sys.argv[1]).parse_many(sys.argv[2:])]))
"""


@Head.register("nouns")
class Nouns(WordHead):
    names = ("noun", "other")

    def __init__(self, input_dim):
        super().__init__()
        self.layer = nn.Linear(input_dim, 2)

    def forward(self, states):
        return self.layer(states)

    def gold(self, tree):
        return ["noun" if tag.startswith("NN") else "other" for tag in tree.tags]


@Head.register("first")
class First(PhraseHead):
    names = ("first",)

    def __init__(self, input_dim, vocab):
        super().__init__(vocab)
        self.layer = nn.Linear(input_dim, 1)

    def forward(self, fenceposts, starts, ends, labels):
        return self.layer(fenceposts[starts])

    def gold(self, tree):
        return [["first"] * (phrase.start == 0) for phrase in tree.brackets[1:]]


def packed_records(model, folder):
    main(["pack", str(model), str(folder / "packed.tar.gz")])
    cache = {"SAPAR_CACHE": str(folder / "cache")}
    return json.loads(python(WITHOUT_TORCH, folder / "packed.tar.gz", *SENTENCES, env=cache).stdout)


def test_new_heads_learn_and_run_without_torch(tiny_bert, tmp_path):
    import transformers

    transformers.AutoTokenizer.from_pretrained(tiny_bert).save_pretrained(tmp_path / "bert")
    transformers.AutoModel.from_pretrained(tiny_bert).save_pretrained(tmp_path / "bert")
    changes = {"train_data_path": f"{PTB}#train", "trainer.num_epochs": 3}
    changes |= {"trainer.optimizer": {"type": "adam", "lr": 0.01}}
    heads = {"kinds": {"type": "nouns"}, "places": {"type": "first"}}
    model = train(tmp_path / "run", str(tmp_path / "bert"), model__heads=heads, **changes)
    expected = [result.record for result in Parser.load(model).parse_many(SENTENCES)]
    first = expected[0]
    dev = list(read_trees(f"{PTB}#dev", reader="ptb"))
    results = Parser.load(model).parse_many(tree.words for tree in dev)
    found = [kind for result in results for kind in result.record["kinds"]]
    gold = [kind for tree in dev for kind in Nouns(1).gold(tree)]
    assert sum(map(str.__eq__, found, gold)) > gold.count("other") + gold.count("noun") / 3
    assert first["places"] == [["first"] * (x["start"] == 0) for x in first["constituents"]]
    assert packed_records(model, tmp_path)[:2] == expected[:2]


@pytest.mark.filterwarnings("ignore")
def test_a_modernbert_runs_without_torch(tiny_bert, tmp_path):
    ids = dict.fromkeys(("pad", "bos", "eos", "cls", "sep"), 0)
    options = {f"{name}_token_id": value for name, value in ids.items()}
    model = with_encoder("modernbert", tiny_bert, tmp_path, layers=2, local_attention=8, **options)
    parser = Parser.load(model)
    found = packed_records(model, tmp_path)
    assert [x["pos_tags"] for x in found[:2]] == [parser.parse(x).pos_tags for x in SENTENCES[:2]]
    assert (
        found[0]["trees"] == parser.parse(SENTENCES[0]).brackets and len(found[2]["tokens"]) == 160
    )


def test_packing_a_packed_archive_of_version_2_again_lets_it_run_without_torch(
    tmp_path, monkeypatch
):
    monkeypatch.chdir(FIXTURES / "archives")  # its encoder is a folder there
    monkeypatch.setenv("SAPAR_CACHE", str(tmp_path / "cache"))
    stored = parse_trees((FIXTURES / "archives/v2-packed.trees").read_text())[0]
    assert packed_records("v2-packed.tar.gz", tmp_path)[0]["trees"] == str(
        without_functions(stored)
    )
