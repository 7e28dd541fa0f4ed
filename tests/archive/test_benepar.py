"""benepar 0.2.0 trained the fixtures' models, and wrote the trees beside them."""

import json
import shutil

import pytest
import torch

from sapar_allen import Parser
from sapar_allen.cli.main import main
from sapar_allen.errors import ArchiveError, ParseError
from sapar_allen.exporting.export import export
from sapar_allen.features.sentence_pieces import SentencePieces
from sapar_allen.trees.syntax import parse_trees
from tests.support import FIXTURES, python

pytest.importorskip("onnxruntime")
MODELS = FIXTURES / "benepar"
SHAPES = ["xlmr_factored_tags", "xlmr_plain_tags", "bert_factored"]


@pytest.fixture(scope="module", autouse=True)
def _cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SAPAR_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="module")
def zipped(tmp_path_factory):
    name = tmp_path_factory.mktemp("zip") / "benepar_xx2"
    return shutil.make_archive(name, "zip", MODELS, SHAPES[0])


@pytest.mark.parametrize("shape", SHAPES)
def test_in_fp32_the_trees_are_benepars_own(shape, tmp_path):
    export(str(MODELS / shape), tmp_path / "model.tar.gz", "fp32")
    text = (MODELS / f"{shape}.trees").read_text("utf-8").replace("(UNK ", "(XX ")
    theirs = list(parse_trees(text))
    ours = Parser.load(tmp_path / "model.tar.gz").parse_many(tree.words for tree in theirs)
    assert [result.brackets for result in ours] == list(map(str, theirs))
    assert len({tree.brackets for tree in theirs}) > 15


def test_a_zip_file_runs_on_our_engine_and_needs_torch_only_once(zipped):
    parser, words = Parser.load(zipped), ["The", "dog", "ate", "<s>", "\u200b", "bread", "."]
    result = parser.parse(words, k_best=3, require=[{"start": 1, "end": 4, "label": "VP"}])
    assert len(result.k_best) == 3
    assert ("VP", 1, 4) in [phrase[:3] for phrase in result.constituents]
    assert len(parser.parse(words * 60).tokens) == 420  # past both tables of positions
    code = "import sys, sapar_allen as s; s.Parser.load(sys.argv[1]); print('torch' in sys.modules)"
    assert python(code, zipped).stdout == "False\n"


def test_raw_text_is_refused_until_a_segmenter_is_named(zipped, tmp_path):
    with pytest.raises(ParseError, match="split as its treebank's"):
        Parser.load(zipped).parse("Der Hund bellt.")
    (tmp_path / "a.txt").write_text("Der Hund bellt. Er ist laut.")
    with pytest.raises(SystemExit, match="failed: 1"):
        main(["parse", zipped, str(tmp_path / "a.txt"), "--input-format", "text"])
    assert Parser.load(zipped, segmenter="english").parse("Don't.").tokens == ["Do", "n't", "."]


def test_spacys_words_are_taken_as_they_are(zipped):
    spacy = pytest.importorskip("spacy")
    nlp = spacy.blank("de")
    nlp.add_pipe("sapar", config={"model": zipped})
    doc = nlp("Der Hund bellt z.B. laut. Er ist alt.")
    assert [len(parse_trees(one._.parse_string)[0].words) for one in doc.sents] == [6, 4]


def test_another_encoder_is_named_and_weights_are_never_run(tmp_path):
    folder = shutil.copytree(MODELS / "bert_factored", tmp_path / "model")
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config | {"model_type": "t5"}))
    with pytest.raises(ArchiveError, match="its encoder is t5"):
        Parser.load(folder)

    class Call:
        def __reduce__(self):
            return open, (str(tmp_path / "made"), "w")

    (folder / "config.json").write_text(json.dumps(config))
    torch.save({"weight": Call()}, folder / "benepar_model.bin")
    with pytest.raises(ArchiveError, match="more than tensors"):
        Parser.load(folder)
    assert not (tmp_path / "made").exists()


def test_spacys_own_spaces_stand_between_the_words(zipped, monkeypatch):
    spacy = pytest.importorskip("spacy")
    nlp = spacy.blank("fr")
    nlp.add_pipe("sapar", config={"model": zipped})
    nlp("Oui")  # loads the model
    framed, seen = SentencePieces.framed, []

    def watched(tokenizer, *arguments):
        seen.append((tokenizer._tokenizer, framed(tokenizer, *arguments)))
        return seen[-1][1]

    monkeypatch.setattr(SentencePieces, "framed", watched)
    text = "L'ami (d'Anne) dit : il part !"
    nlp(text)
    ((tokenizer, found),) = seen
    assert found.pieces[1:-1] == tokenizer.encode(text, add_special_tokens=False).ids


def test_an_electra_with_berts_weights_gives_berts_trees(tmp_path):
    folder = shutil.copytree(MODELS / "bert_factored", tmp_path / "model")
    config = json.loads((folder / "config.json").read_text())
    config |= {"model_type": "electra", "embedding_size": config["hidden_size"]}
    (folder / "config.json").write_text(json.dumps(config))
    export(str(folder), tmp_path / "model.tar.gz", "fp32")
    text = (MODELS / "bert_factored.trees").read_text("utf-8").replace("(UNK ", "(XX ")
    theirs = list(parse_trees(text))
    ours = Parser.load(tmp_path / "model.tar.gz").parse_many(tree.words for tree in theirs)
    assert [result.brackets for result in ours] == list(map(str, theirs))
