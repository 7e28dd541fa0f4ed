import pytest
import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import Batch, Instance, Vocabulary
from torch.testing import assert_close

from sapar_allen.data.fields import NgramField
from sapar_allen.modules.span_attention import CategoricalSpanAttention, SpanAttentionExtractor
from sapar_allen.modules.spans.boundary_difference import BoundaryDifferenceExtractor, fenceposts_of
from sapar_allen.modules.spans.boundary_product import BoundaryProduct
from sapar_allen.modules.spans.scorer import SpanScorer

# No sentence has an entry of length 3; "a", "a b" and the overlapping "b b" repeat.
LEXICON = ["a", "b", "a b", "b b", "x y z", "a b a b"]
SENTENCES = [text.split() for text in ("a b a b b b c a", "c d", "b", "c a b")]
WIDTH = 6


def build(kind, **options):
    torch.manual_seed(0)
    vocab = Vocabulary(tokens_to_add={"ngrams": LEXICON})
    if kind is BoundaryDifferenceExtractor:
        return vocab, kind(WIDTH)
    extractor = kind(WIDTH, vocab, embedding_std=1.0, **options)
    if kind is CategoricalSpanAttention:
        torch.nn.init.normal_(extractor.log_delta)
    return vocab, extractor


def batch_of(sentences, vocab, edges):
    batch = Batch([Instance({"ngrams": NgramField(words)}) for words in sentences])
    batch.index_instances(vocab)
    lengths = torch.tensor([len(words) + edges for words in sentences])
    mask = torch.arange(lengths.max()) < lengths.unsqueeze(1)
    return (
        torch.randn(*mask.shape, WIDTH, requires_grad=True),
        mask,
        batch.as_tensor_dict()["ngrams"],
    )


def by_the_paper(extractor, vocab, states, words, start, end, scale):
    """Eq. 5 to 7 for one span, with loops and sets."""

    def fencepost(k):
        before = states[k - 1] if k > 0 else torch.zeros(WIDTH)
        after = states[k] if k < len(words) else torch.zeros(WIDTH)
        return torch.cat([before[0::2], after[1::2]])

    r = fencepost(end) - fencepost(start)
    if type(extractor) is BoundaryDifferenceExtractor:
        return r
    inside = {" ".join(words[i:j]) for i in range(start, end) for j in range(i + 1, end + 1)}
    inside &= set(LEXICON)
    groups = [(1.0, inside)]
    if type(extractor) is CategoricalSpanAttention:
        deltas = extractor.log_delta.exp()
        groups = [(deltas[u], {c for c in inside if c.count(" ") == u}) for u in range(4)]
    parts = [r]
    for delta, group in groups:
        rows = [
            extractor.ngram_embeddings.weight[vocab.get_token_index(c, "ngrams")] for c in group
        ]
        total = sum(torch.exp(scale * r @ e) for e in rows)
        parts.append(delta * sum((torch.exp(scale * r @ e) / total * e for e in rows), 0 * r))
    return torch.cat(parts)


KINDS = [
    (BoundaryDifferenceExtractor, {}),
    (SpanAttentionExtractor, {}),
    (CategoricalSpanAttention, {}),
    (CategoricalSpanAttention, {"scale_logits": True}),
]


@pytest.mark.parametrize("kind, options", KINDS)
def test_forward_is_the_papers_equations(kind, options):
    vocab, extractor = build(kind, **options)
    states, mask, ngrams = batch_of(SENTENCES, vocab, edges=0)
    spans = torch.triu_indices(8, 8).T.expand(len(SENTENCES), -1, -1)
    real = spans[..., 1] < mask.sum(1, keepdim=True)
    extra = {} if kind is BoundaryDifferenceExtractor else {"ngrams": ngrams}
    vectors = extractor(states, spans, mask, real, **extra)
    assert vectors.size(-1) == extractor.get_output_dim()
    assert not vectors[~real].any()
    scale = WIDTH**-0.5 if options else 1.0
    for row, column in real.nonzero().tolist():
        start, last = spans[row, column].tolist()
        expected = by_the_paper(
            extractor, vocab, states[row], SENTENCES[row], start, last + 1, scale
        )
        assert_close(vectors[row, column], expected)


@pytest.mark.parametrize("kind, options", KINDS)
@pytest.mark.parametrize("sentences", [SENTENCES, [["c", "d"]]], ids=["matches", "no match"])
@pytest.mark.parametrize("size", [1.0, 20.0])  # the second needs fp64
def test_the_fast_form_equals_the_literal_one_in_values_and_gradients(
    kind, options, sentences, size
):
    vocab, extractor = build(kind, **options)
    scorer = SpanScorer(extractor, hidden_dim=5, num_labels=3).double()
    assert scorer.fast
    states, mask, ngrams = batch_of(sentences, vocab, edges=2)
    fences = mask.size(1) - 1
    starts, ends = (x.expand(len(sentences), -1) for x in torch.triu_indices(fences, fences, 1))
    real = ends <= mask.sum(1, keepdim=True) - 2
    weights = torch.randn(int(real.sum()), 4)
    results = []
    for scorer.fast in (True, False):
        scores = scorer(size * states.double(), mask, ngrams)[0](starts, ends)
        assert scores.isfinite().all() and not scores[..., 0].any()
        # This raises if a parameter is unused, which distributed training could not bear.
        gradients = torch.autograd.grad(
            (scores[real] * weights).sum(), [states, *scorer.parameters()]
        )
        results.append((scores[real], gradients))
    assert_close(*results)


def random_product():
    product = BoundaryProduct(WIDTH, 5)
    torch.nn.init.normal_(product.widths)
    return product


@pytest.mark.parametrize("kind, options", KINDS)
@pytest.mark.parametrize("sentences", [SENTENCES, [["c", "d"]]], ids=["matches", "no match"])
@pytest.mark.parametrize("size, product", [(1.0, False), (1.0, True), (20.0, False)])
def test_so_it_does_in_inference_in_fp32(kind, options, sentences, size, product):
    vocab, extractor = build(kind, **options)
    scorer = SpanScorer(extractor, 5, 3, random_product() if product else None).eval()
    for parameter in scorer.norm.parameters():
        torch.nn.init.normal_(parameter)
    states, mask, ngrams = batch_of(sentences, vocab, edges=2)
    fences = torch.arange(mask.size(1) - 1)
    starts, ends = (x.expand(len(sentences), -1) for x in torch.cartesian_prod(fences, fences).T)
    real = (starts < ends) & (ends <= mask.sum(1, keepdim=True) - 2)
    with torch.no_grad():
        score, _ = scorer(size * states, mask, ngrams)
        found = score(starts, ends)
        scorer.fast = False
        expected = scorer(size * states, mask, ngrams)[0](starts, ends)
        assert found.isfinite().all()
        assert_close(found[real], expected[real], rtol=1e-4, atol=1e-4)


def test_the_boundary_product_is_its_equation():
    torch.manual_seed(0)
    product, states = random_product(), torch.randn(1, 600, WIDTH)
    tables = product.tables(fenceposts_of(states, None))
    classes = {1: 1, 7: 7, 8: 8, 11: 8, 12: 9, 15: 9, 16: 10, 32: 12, 363: 19, 590: 19}
    for width, row in classes.items():
        first, last = (
            product.ends(torch.cat([states[0, k - 1, 0::2], states[0, k, 1::2]]))
            for k in (3, 3 + width)
        )
        found = product(tables, torch.tensor([[3]]), torch.tensor([[3 + width]]))
        assert_close(found[0, 0], first[:5] * last[5:] + 3 * product.widths[row])


@pytest.mark.parametrize("kind", [SpanAttentionExtractor, CategoricalSpanAttention])
def test_the_table_of_values_kept_for_inference_follows_the_weights(kind):
    vocab, extractor = build(kind)
    scorer = SpanScorer(extractor, hidden_dim=5, num_labels=3).eval()
    inputs = batch_of(SENTENCES, vocab, edges=2)
    starts, ends = (x.expand(len(SENTENCES), -1) for x in torch.triu_indices(9, 9, 1))
    real = ends <= inputs[1].sum(1, keepdim=True) - 2
    for parameter in scorer.parameters():
        expected = scorer(*inputs)[0](starts, ends)
        with torch.no_grad():
            assert_close(scorer(*inputs)[0](starts, ends)[real], expected[real])
            parameter.mul_(1.5)


def test_a_scorer_built_under_inference_mode_scores():
    with torch.inference_mode():
        vocab, extractor = build(CategoricalSpanAttention)
        score, _ = SpanScorer(extractor, 5, 3).eval()(*batch_of(SENTENCES[:1], vocab, edges=2))
        assert score(torch.tensor([[0]]), torch.tensor([[3]]))[..., 1:].all()


def test_a_subclass_with_its_own_forward_takes_the_general_path():
    class Doubled(BoundaryDifferenceExtractor):
        def forward(self, *args):
            return 2 * super().forward(*args)

    assert not SpanScorer(Doubled(WIDTH), 5, 3).fast


def test_a_subclass_with_its_own_projection_is_asked_in_inference():
    class Flat(BoundaryDifferenceExtractor):
        forward = BoundaryDifferenceExtractor.forward

        def project(self, tables, starts, ends):
            return torch.zeros(*starts.shape, 5)

    scorer = SpanScorer(Flat(WIDTH), 5, 3).eval()
    with torch.no_grad():
        score, _ = scorer(*batch_of(SENTENCES[:1], build(Flat.__base__)[0], edges=2))
        assert_close(score(torch.tensor([[0]]), torch.tensor([[3]]))[0, 0, 1:], scorer.output.bias)


def test_delta_stays_positive_under_a_push_to_make_it_negative():
    _, extractor = build(CategoricalSpanAttention)
    optimizer = torch.optim.SGD([extractor.log_delta], lr=2.0)
    for _ in range(20):
        optimizer.zero_grad()
        extractor.category_weights().sum().backward()
        optimizer.step()
    assert ((extractor.category_weights() > 0) & (extractor.category_weights() < 0.1)).all()


def test_a_missing_lexicon_or_missing_ngrams_are_pointed_out():
    with pytest.raises(ConfigurationError, match="ngram_lexicon"):
        SpanAttentionExtractor(WIDTH, Vocabulary())
    with pytest.warns(UserWarning, match="no `ngrams`"):
        vectors = build(SpanAttentionExtractor)[1].eval()(
            torch.randn(1, 3, WIDTH), torch.tensor([[[0, 2]]])
        )
    assert vectors[..., :WIDTH].all() and not vectors[..., WIDTH:].any()


@pytest.mark.parametrize("kind", [SpanAttentionExtractor, CategoricalSpanAttention])
@pytest.mark.parametrize("size", [3.0, 30.0], ids=["product of tables", "shifted softmax"])
@pytest.mark.parametrize("precision, tolerance", [("fp32", 1e-4), ("bfloat16", 0.08)])
def test_the_fast_form_equals_the_literal_one_when_weights_are_sharp(
    kind, size, precision, tolerance
):
    if precision == "bfloat16" and torch.__version__ < (2, 0):
        pytest.skip("CPU autocast lacks operators")
    vocab, extractor = build(kind, scale_logits=False)
    extractor.ngram_embeddings.weight.data *= size / 3
    scorer = SpanScorer(extractor, hidden_dim=16, num_labels=3)
    states, mask, ngrams = batch_of(SENTENCES[:1], vocab, edges=2)
    starts, ends = torch.triu_indices(9, 9, 1).unsqueeze(1)
    total, choices = scorer.attention(states, mask, ngrams, starts, ends).entropy()
    assert total / choices < 0.5
    with torch.autocast("cpu", torch.bfloat16, enabled=precision == "bfloat16"):
        fast = scorer(states, mask, ngrams)[0](starts, ends)
    scorer.fast = False
    literal = scorer(states, mask, ngrams)[0](starts, ends)
    assert (fast - literal).abs().max() < tolerance * literal.abs().max()


def test_both_forms_drop_the_same_features_of_the_attention_vector():
    vocab, extractor = build(CategoricalSpanAttention, vector_dropout=0.5)
    scorer = SpanScorer(extractor, hidden_dim=5, num_labels=3)
    inputs = batch_of(SENTENCES[:1], vocab, edges=2)
    starts, ends = torch.triu_indices(9, 9, 1).unsqueeze(1)
    results = []
    for scorer.fast, is_training in [(True, True), (False, True), (False, False)]:
        torch.manual_seed(1)
        results.append(scorer.train(is_training)(*inputs)[0](starts, ends))
    assert_close(results[0], results[1])
    assert not torch.allclose(results[1], results[2])
