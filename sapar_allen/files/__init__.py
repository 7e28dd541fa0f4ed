"""Lines of text in, and outputs that are guarded and appear whole."""
