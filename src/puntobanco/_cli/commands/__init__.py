"""A module a subcommand, each with a `command` and the `PANEL` that lists it in the help."""
