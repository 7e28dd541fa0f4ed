"""Treebank formats, their splits, and data paths."""
