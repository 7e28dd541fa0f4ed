"""From an English tree in the Penn style to basic Universal Dependencies, version 2.

The tree is first reshaped where UD sees it differently. Then `tables/heads.txt` picks each phrase's
head, and `tables/relations.txt` says how each other child depends on it. `conversion.py` has the
steps in order.
"""
