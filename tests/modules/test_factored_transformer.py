import torch
from torch.testing import assert_close

from sapar_allen.modules.words.factored_transformer import FactoredTransformer


def small(**options):
    torch.manual_seed(0)
    sizes = {"hidden_dim": 12, "num_heads": 2, "head_dim": 4, "feedforward_dim": 10}
    return FactoredTransformer(5, **sizes, **options).eval()


def test_attention_adds_content_and_position_logits_and_keeps_their_values_apart():
    attention = small().layers[0].attention
    states = torch.randn(7, 12)
    names = ("content", "position")
    # Shape, each: (query, key or value; head; token; half a head)
    halves = [
        getattr(attention.query_key_value, name)(half).view(7, 3, 2, 2).permute(1, 2, 0, 3)
        for name, half in zip(names, states.chunk(2, -1), strict=True)
    ]
    weights = (sum(q @ k.transpose(1, 2) for q, k, _ in halves) / 4**0.5).softmax(-1)
    expected = [
        getattr(attention.output, name)(torch.cat(list(weights @ value), dim=-1))
        for name, (_, _, value) in zip(names, halves, strict=True)
    ]
    assert_close(
        attention(states[None], torch.ones(1, 7, dtype=torch.bool))[0], torch.cat(expected, -1)
    )


def test_padding_changes_nothing_even_past_the_position_table():
    encoder = small(num_positions=8)
    inputs = torch.randn(2, 20, 5)
    mask = torch.arange(20) < torch.tensor([[11], [20]])
    assert_close(encoder(inputs, mask)[0, :11], encoder(inputs[:1, :11])[0])


def test_word_order_matters():
    encoder, inputs = small(), torch.randn(1, 4, 5)
    assert not torch.allclose(encoder(inputs.flip(1)).flip(1), encoder(inputs), atol=1e-2)


def test_unfactored_attention_is_torchs_multihead_attention():
    torch.manual_seed(0)
    encoder = FactoredTransformer(5, 1, 12, num_heads=2, head_dim=6, factored=False).eval()
    ours, theirs = encoder.layers[0].attention, torch.nn.MultiheadAttention(12, 2, bias=False)
    # Our rows go by half, kind, head and feature, and torch's by kind, head and feature.
    rows = ours.query_key_value.weight.view(2, 3, 2, 3, 12).permute(1, 2, 0, 3, 4)
    theirs.in_proj_weight.data = rows.reshape(36, 12)
    theirs.out_proj.weight.data = ours.output.weight.view(12, 2, 2, 3).transpose(1, 2).flatten(1)
    states = torch.randn(7, 12)
    expected, _ = theirs(states, states, states)
    assert_close(ours(states[None], torch.ones(1, 7, dtype=torch.bool))[0], expected)
    assert encoder(torch.randn(1, 4, 5)).size(-1) == encoder.get_output_dim() == 12
