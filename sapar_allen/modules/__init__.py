"""Word embedders, encoders, span extractors and the span scorer."""
