"""Read, clean, write and score bracketed trees, in plain Python."""
