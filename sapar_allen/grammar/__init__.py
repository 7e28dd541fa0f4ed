"""What a tree says: its dependencies, its clauses and its complexity."""
