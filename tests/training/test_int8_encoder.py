import copy
import platform

import pytest
import torch

from sapar_allen.modules.words.adapters import add_adapters
from sapar_allen.training.int8_encoder import train_in_int8

pytest.importorskip("peft")


@pytest.mark.skipif(platform.machine().lower() not in ("x86_64", "amd64"), reason="it is for x86")
def test_outputs_and_gradients_are_near_those_of_fp32_despite_a_huge_feature():
    torch.manual_seed(0)
    exact = torch.nn.Sequential(torch.nn.Linear(64, 96), torch.nn.Tanh(), torch.nn.Linear(96, 64))
    add_adapters(exact, rank=4)
    for weight in exact.parameters():
        weight.data.normal_(std=0.02)
    rounded = copy.deepcopy(exact)
    for layer in rounded[::2]:
        train_in_int8(layer)
    states = torch.randn(3, 10, 64)
    states[..., 5] += 50

    def results(model):
        output = model(states)
        output.sin().sum().backward()
        return [output.detach(), *(x.grad for x in model.parameters() if x.requires_grad)]

    errors = [
        (a - b).norm() / a.norm() for a, b in zip(results(exact), results(rounded), strict=True)
    ]
    assert len(errors) == 5 and min(errors) > 0 and max(errors) < 0.03
    assert torch.equal(exact.eval()(states), rounded.eval()(states))
