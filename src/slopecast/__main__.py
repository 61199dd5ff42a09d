"""`python -m slopecast` is the `slopecast` command."""

from slopecast.commands.cli import main

if __name__ == "__main__":
    main()
