"""The `sapar` command, one file a subcommand."""
