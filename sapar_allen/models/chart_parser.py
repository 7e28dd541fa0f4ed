"""The chart parser: embed, encode, score spans, decode."""

from typing import Any

import torch
from allennlp.common import Lazy, Params
from allennlp.common.checks import ConfigurationError
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model
from allennlp.modules import Seq2SeqEncoder, TextFieldEmbedder
from allennlp.modules.span_extractors import SpanExtractor
from allennlp.nn import InitializerApplicator
from allennlp.nn.util import get_text_field_mask
from torch import Tensor, nn
from torch.nn import functional

from sapar_allen.chart.labelled import EMPTY, LabelledSpans, decode, hinge_loss
from sapar_allen.data.fields import LABELS, NO_TAG, TAGS, Sentence
from sapar_allen.data.ngrams import NAMESPACE
from sapar_allen.models.archive_format import check_version, kept_rules, prepare_run
from sapar_allen.models.metric import BracketScore
from sapar_allen.modules.span_scorer import SpanScorer
from sapar_allen.trees.escapes import leaf_text
from sapar_allen.trees.tree import Span, Tree

UNKNOWN_TAG = "XX"  # in the output of a model that has no POS head and was given no tags


@Model.register("chart_parser")
class ChartParser(Model):
    """The parser of Kitaev and Klein (2018) or, by its span extractor, of Tian et al. (2020).

    The encoder and the span extractor are told their input width. A `pos_loss_weight` of 0 leaves
    out the POS head. `evalb_rules` is a name or a file, as for `sapar score --rules`.
    """

    default_predictor = "chart_parser"
    sums_metrics_on_reset = True  # see compat/distributed.py

    def __init__(
        self,
        vocab: Vocabulary,
        text_field_embedder: TextFieldEmbedder,
        span_extractor: Lazy[SpanExtractor],
        encoder: Lazy[Seq2SeqEncoder] | None = None,
        hidden_dim: int = 250,
        dropout: float = 0.0,
        ngram_dropout: float = 0.0,
        pos_loss_weight: float = 5.0,
        evalb_rules: str = "nk",
        initializer: InitializerApplicator | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        if self.serialization_dir is not None:
            prepare_run(self.serialization_dir)
        self.text_field_embedder = text_field_embedder
        width = text_field_embedder.get_output_dim()
        self.encoder = encoder and encoder.construct(input_dim=width, input_size=width)
        if self.encoder is not None:
            width = self.encoder.get_output_dim()
        self.dropout = nn.Dropout(dropout)
        self._ngram_dropout = ngram_dropout
        extractor = span_extractor.construct(input_dim=width, vocab=vocab)
        self.span_scorer = SpanScorer(extractor, hidden_dim, vocab.get_vocab_size(LABELS))
        self.tagger = None
        if pos_loss_weight:
            self.tagger = nn.Sequential(
                nn.Linear(width, hidden_dim),
                nn.LayerNorm(hidden_dim),
                nn.ReLU(),
                nn.Linear(hidden_dim, vocab.get_vocab_size(TAGS)),
            )
        self._vocab_sizes = _sizes(vocab)
        self._pos_loss_weight = pos_loss_weight
        self._metric = BracketScore(kept_rules(evalb_rules, self.serialization_dir))
        if initializer is not None:
            initializer(self)

    def forward(
        self,
        tokens: TextFieldTensors,
        ngrams: Tensor,
        sentences: list[Sentence],
        spans: Tensor | None = None,
        tags: Tensor | None = None,
    ) -> dict[str, Any]:
        """Return `loss`, given gold trees, and outside training the predictor's output keys."""
        mask = get_text_field_mask(tokens)
        lengths = mask.sum(1) - 2
        # Shape: (batch, words + 2 edges, width)
        states = self.text_field_embedder(tokens)
        if self.encoder is not None:
            states = self.encoder(states, mask)
        states = self.dropout(states)
        if self.training and self._ngram_dropout:
            kept = torch.rand(*ngrams.shape[:2], 1, device=ngrams.device) >= self._ngram_dropout
            ngrams = ngrams * kept  # a row of zeros is padding
        score, chunk = self.span_scorer(states, mask, ngrams)
        # Shape: (batch, words, tags)
        tag_logits = None if self.tagger is None else self.tagger(states[:, 1:-1])

        output: dict[str, Any] = {}
        if spans is not None:
            # The hinge loss is a mean over sentences and the tags' loss over words, as in benepar.
            loss = hinge_loss(score, lengths, LabelledSpans(*spans.unbind(-1)), chunk).mean()
            if tag_logits is not None and tags is not None:
                tag_loss = functional.cross_entropy(
                    tag_logits.flatten(0, 1).float(),
                    tags.flatten() - 1,
                    ignore_index=NO_TAG - 1,
                    reduction="sum",
                )
                loss = loss + self._pos_loss_weight * tag_loss / lengths.sum()
            output["loss"] = loss
        if not self.training or spans is None:
            phrases = self._phrases(decode(score, lengths, chunk))
            results = list(map(self._result, sentences, phrases, self._tags(tag_logits, lengths)))
            output.update({key: [result[key] for result in results] for key in results[0]})
        return output

    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        """Training batches are not decoded, so there are scores for validation only."""
        return self._metric.get_metric(reset)

    def extend_vocab(self, vocab: Vocabulary, **_: Any) -> None:
        """AllenNLP calls this after growing the vocabulary, as for `--extend-vocab`."""
        if _sizes(vocab) != self._vocab_sizes:
            raise ConfigurationError(
                "a trained chart_parser cannot take new labels, tags or n-grams"
            )

    def _phrases(self, best: LabelledSpans) -> list[list[Span]]:
        chains = self.vocab.get_index_to_token_vocabulary(LABELS)
        return [
            [
                Span(start, end, tuple(chains[label - 1].split(" ")))
                for start, end, label in zip(*tree, strict=True)
                if label != EMPTY
            ]
            for tree in torch.stack(best, dim=1).tolist()
        ]

    def _tags(self, logits: Tensor | None, lengths: Tensor) -> list[list[str] | None]:
        if logits is None:
            return [None] * len(lengths)
        names = self.vocab.get_index_to_token_vocabulary(TAGS)
        rows = zip(logits.argmax(-1).tolist(), lengths.tolist(), strict=True)
        return [[names[index] for index in row[:length]] for row, length in rows]

    def _result(
        self, sentence: Sentence, phrases: list[Span], predicted_tags: list[str] | None
    ) -> dict[str, Any]:
        words, gold = sentence.words, sentence.gold
        tags = gold.tags if gold else sentence.tags or predicted_tags or [UNKNOWN_TAG] * len(words)
        if sentence.escaped:
            tree = Tree.from_spans(words, tags, phrases)
        else:
            tree = Tree.from_spans([*map(leaf_text, words)], [*map(leaf_text, tags)], phrases)
        if gold is not None:
            self._metric(gold, tree, predicted_tags)
        return {
            "trees": str(tree),
            "tokens": list(words),
            "pos_tags": list(tags),
            "constituents": [bracket._asdict() for bracket in tree.brackets[1:]],
        }

    @classmethod
    def _load(cls, config: Params, serialization_dir: str, *args: Any, **kwargs: Any) -> Model:
        check_version(serialization_dir)  # before a later release's config can confuse anything
        return super()._load(config, serialization_dir, *args, **kwargs)


def _sizes(vocab: Vocabulary) -> list[int]:
    return [vocab.get_vocab_size(name) for name in (LABELS, TAGS, NAMESPACE)]
