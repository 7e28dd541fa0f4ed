"""For `make test-gpu`: each family trains and parses on the device SAPAR_DEVICE, as on the CPU."""

import os

import pytest

from sapar_allen import Parser, read_trees, score
from sapar_allen.corpora.ptb import PennTreebank
from sapar_allen.training.calibration import calibrate
from sapar_allen.training.examples import Examples
from sapar_allen.training.precision import in_bfloat16
from tests.shrinking import FAMILIES, overfitted
from tests.support import PTB

DEVICE = int(os.environ["SAPAR_DEVICE"])
KIND = "cpu" if DEVICE < 0 else "cuda"
PRECISIONS = {"fp32": {}, "bfloat16": {"callbacks": ["calibrate", "bfloat16"]}}


@pytest.mark.parametrize("precision", PRECISIONS)
@pytest.mark.parametrize("family", FAMILIES)
def test_it_learns_on_the_device_and_parses_as_on_the_cpu(family, precision, tmp_path):
    archive = overfitted(f"{family}.jsonnet", tmp_path, cuda_device=DEVICE, **PRECISIONS[precision])
    gold = list(read_trees(tmp_path / "trees"))
    records = [{"tokens": tree.words, "pos_tags": tree.tags} for tree in gold]
    on_cpu = [x.brackets for x in Parser.load(archive).parse_many(records)]
    assert score(gold, on_cpu).f1 >= 90

    parser = Parser.load(archive, cuda_device=DEVICE)
    with in_bfloat16(KIND, enabled=precision == "bfloat16"):
        on_device = [x.brackets for x in parser.parse_many(records)]
    changed = sum(ours != theirs for ours, theirs in zip(on_device, on_cpu, strict=True))
    assert changed <= (1 if precision == "bfloat16" else 0)  # rounding may turn a close decision


def test_float16_training_and_all_that_can_be_asked_of_a_chart(tmp_path):
    archive = overfitted("ptb_catsa.jsonnet", tmp_path, cuda_device=DEVICE, use_amp=DEVICE >= 0)
    calibrate(
        str(archive), Examples(f"{PTB}#dev", PennTreebank()), archive := tmp_path / "sure.tar.gz"
    )
    asked = {"k_best": 3, "confidence": True, "explain": True, "require": [{"start": 1, "end": 3}]}
    on_cpu, on_device = (
        Parser.load(archive, cuda_device=device).parse("The dog ate the bread.", **asked)
        for device in (-1, DEVICE)
    )
    assert on_device.brackets == on_cpu.brackets
    for ours, theirs in zip(on_device.k_best, on_cpu.k_best, strict=True):
        assert ours["score"] == pytest.approx(theirs["score"], abs=0.01)
    for ours, theirs in zip(on_device.constituents, on_cpu.constituents, strict=True):
        assert ours.probability == pytest.approx(theirs.probability, abs=0.01)
