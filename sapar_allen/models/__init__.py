"""AllenNLP models, and their metric."""
