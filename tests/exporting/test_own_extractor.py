"""A subclass of span attention trains and parses, and so does a model over a bfloat16 encoder."""

import pytest
import torch
import transformers
from allennlp.modules.span_extractors import SpanExtractor

from sapar_allen import Parser
from sapar_allen.cli.main import main
from sapar_allen.modules.span_attention import CategoricalSpanAttention
from tests.exporting.test_new_parts import SENTENCES, packed_records
from tests.support import load_predictor, sapar, train
from tests.test_small_install import small

pytest.importorskip("onnxruntime")


@SpanExtractor.register("passed_on")
class PassedOn(CategoricalSpanAttention):
    def forward(self, *args, **kwargs):
        return super().forward(*args, **kwargs)


def packable(tiny_bert, folder, dtype=torch.float32):
    transformers.AutoTokenizer.from_pretrained(tiny_bert).save_pretrained(folder)
    transformers.AutoModel.from_pretrained(tiny_bert).to(dtype).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="module")
def own(tiny_bert, tmp_path_factory):
    folder = tmp_path_factory.mktemp("own")
    changes = {"model.span_extractor.type": "passed_on"}
    return train(folder / "run", packable(tiny_bert, folder / "bert"), **changes)


@pytest.mark.filterwarnings("error:span attention got no")
def test_a_forward_that_takes_any_arguments_gets_the_ngrams(own):
    predictor = load_predictor(own)
    scorer, record = predictor._model.span_scorer, {"sentence": SENTENCES[0], "k_best": 1}
    assert not scorer.fast and scorer.extractor.log_delta.any()  # so it has learned from them
    literal = predictor.predict_json(record)["k_best"][0]["score"]
    scorer.fast = True
    assert predictor.predict_json(record)["k_best"][0]["score"] == pytest.approx(literal, rel=1e-4)


def test_the_advice_for_a_packed_model_with_such_a_part_works(own, tmp_path, caplog):
    main(["pack", str(own), str(packed := tmp_path / "packed.tar.gz")])
    assert "the extra `train`" in caplog.text and "--include-package" in caplog.text
    variables = {"SAPAR_CACHE": str(tmp_path / "cache"), "SAPAR_NO_INSTALL": "1"}

    def parse(command, *flags):
        return command("parse", packed, *flags, input="We won.\n", env=variables, check=False)

    for message in (parse(small).stderr, parse(sapar).stderr):
        assert "passed_on" in message and "--include-package" in message
        assert "sapar pack" not in message and "Traceback" not in message
    assert parse(sapar, "--include-package", __name__).stdout.startswith("(TOP")


def test_a_model_over_a_bfloat16_checkpoint_is_packed_and_loads(tiny_bert, tmp_path):
    model = train(tmp_path / "run", packable(tiny_bert, tmp_path / "bert", torch.bfloat16))
    expected = Parser.load(model).parse(SENTENCES[0]).record
    assert packed_records(model, tmp_path)[0] == expected
