"""The `sapar` command: arguments in, text out. Each subcommand calls one of our functions."""
