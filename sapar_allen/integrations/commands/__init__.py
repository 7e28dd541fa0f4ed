"""`allennlp train`, `predict` and `evaluate`, as subcommands that know our models."""
