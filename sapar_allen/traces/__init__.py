"""Put the Penn Treebank's empty elements, or traces, into a finished tree.

Rules list the places where an empty element could stand, and the phrases that it could stand for. A
linear model, learned from a treebank, chooses among them. `finding.py` has the steps in order.
"""
