"""Heads, which label a sentence's words or its tree's phrases."""
