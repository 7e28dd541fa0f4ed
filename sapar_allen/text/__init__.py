"""Sentences, words, word pieces and n-gram matches."""
