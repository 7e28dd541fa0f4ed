"""The import path that the manual gives for these classes."""

from sapar_allen.modules.spans.attention import CategoricalSpanAttention, SpanAttentionExtractor

__all__ = ["CategoricalSpanAttention", "SpanAttentionExtractor"]
