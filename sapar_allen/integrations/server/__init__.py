"""`sapar serve`: the engine behind HTTP."""
