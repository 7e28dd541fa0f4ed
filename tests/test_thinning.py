"""Thinning an encoder, against least squares and brute force."""

import pytest
import torch
from thinning import Block, thin_blocks
from torch import nn


def network():
    """Return two linear layers with twelve units between, those units' values, and the output."""
    torch.manual_seed(0)
    maker, reader = nn.Linear(20, 12), nn.Linear(12, 5)
    nn.init.normal_(maker.weight, std=0.4)
    units = maker(torch.randn(2000, 20)).tanh().detach()
    return maker, reader, units, reader(units).detach()


def best_fit(units, kept, wanted):
    """Return the outputs closest to the wanted ones that any layer over the kept units can give."""
    inputs = nn.functional.pad(units[:, kept], (0, 1), value=1.0)
    return inputs @ torch.linalg.lstsq(inputs, wanted).solution


@pytest.mark.parametrize("width", [1, 3])
def test_the_part_that_goes_is_the_one_whose_loss_harms_least(width):
    maker, reader, units, before = network()
    block = Block([maker], reader, width)
    gradients = torch.randn(2000, 5) * torch.tensor([5, 1, 0.1, 0.1, 2])
    thin_blocks([block], [(reader(units) * gradients).sum()], share=0.01)

    def harm(part):
        kept = torch.arange(12) // width != part
        return ((best_fit(units, kept, before) - before) @ gradients.T).square().sum()

    gone = min(range(12 // width), key=harm)
    assert reader.weight.any(dim=0).tolist() == [unit // width != gone for unit in range(12)]


def test_the_parts_that_stay_stand_in_for_the_others_which_learn_no_more():
    maker, reader, units, before = network()
    thin_blocks([Block([maker], reader, 1, at_once=2)], [reader(units).sum()], share=0.5)
    kept = reader.weight.any(dim=0)
    assert kept.sum() == 6
    torch.testing.assert_close(reader(units), best_fit(units, kept, before), atol=0.01, rtol=0)
    reader.zero_grad()
    reader(maker(torch.randn(9, 20)).tanh()).square().sum().backward()
    assert maker.weight.grad.any(dim=1).tolist() == kept.tolist()
    assert reader.weight.grad.any(dim=0).tolist() == kept.tolist()


def test_a_block_keeps_its_last_parts():
    maker, reader, units, _ = network()
    thin_blocks([Block([maker], reader, 3)], [reader(units).sum()], share=1)
    assert reader.weight.any(dim=0).sum() == 3
