"""What a model reads of a sentence: word pieces, n-grams, letter case and spelling."""
