"""Other tools' calls and output, as thin adapters. docs/switching.md lists what differs."""
