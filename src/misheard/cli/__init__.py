"""The `misheard` command. One module a subcommand: parse, call, print."""
