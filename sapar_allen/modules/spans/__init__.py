"""Scores and tags for spans."""
