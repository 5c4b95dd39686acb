"""The `puntobanco` command: one module a subcommand."""
