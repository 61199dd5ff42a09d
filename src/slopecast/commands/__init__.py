"""The `slopecast` command line: one module for each command."""
