"""Decoding span scores, in numpy: best trees, k best trees, marginals and constraints."""
