"""Parsing large inputs into files: resuming, workers, and tables."""
