"""From a model's scores to a parse: requests, answers, and the search for grammatical trees.

The grammar is counted from the model's training trees.
"""
