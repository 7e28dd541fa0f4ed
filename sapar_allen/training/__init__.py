"""Training a parser: checks on configs, trainer callbacks, and the commands that make archives."""
