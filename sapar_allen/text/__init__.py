"""Splitting text into sentences and words, checking its language, and the `Sentence` itself."""
