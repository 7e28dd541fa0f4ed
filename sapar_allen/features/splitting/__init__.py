"""A learned splitter, which finds the words and sentences of text in any language.

Each gap between two characters is judged on its own, by a linear model. `letters.py` reduces a text
to the characters that count, `clues.py` describes each gap, and `splitter.py` adds up the weights.
"""
