"""The sequence parser's decoder."""
