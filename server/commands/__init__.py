"""The subcommands of `limner`. Each module has `register(subparsers)` and imports heavy things only when it runs."""
