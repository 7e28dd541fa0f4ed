"""Dataset readers, fields, the word piece indexer and the n-gram lexicon."""
