"""EVALB, the comparison of parsers, and significance."""
