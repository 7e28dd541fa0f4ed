"""From Universal Dependencies (UD) to phrase structure, by the same rules in every language.

`columns.py` reads a sentence of CoNLL-U, `lifting.py` removes its crossing arcs, and `phrases.py`
builds each word's phrases from the inside out, as `layers.txt` says. `reader.py` joins the three.
"""
