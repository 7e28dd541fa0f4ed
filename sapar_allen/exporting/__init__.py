"""From a torch model to graphs, for `sapar pack` and `sapar export`."""
