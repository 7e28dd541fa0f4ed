"""A grammar, counted from a model's training trees, and the search for trees that obey it."""
