"""The `slopecast` command."""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.metadata import version

from slopecast.errors import SlopecastError

COMMANDS = {
    "init": "make a new study",
    "add": "add a monitoring file to this study, or update a site from a newer export",
    "status": "say what each slope is doing now, and exit with 0 to 3 as a monitoring plugin does",
    "report": "write a client's report on a period",
    "pages": "turn the notebooks in reports/ into linked web pages without code",
    "upgrade": "bring this study up to date with the installed slopecast",
    "stage": "run one stage on one site, as `dvc repro` does",
}


def main(words: Sequence[str] | None = None) -> None:
    """Run a command. A fault that the user can mend is one line and a non-zero exit."""
    parser = argparse.ArgumentParser("slopecast", description="Landslide forecasts and warnings.")
    parser.add_argument("--version", action="version", version=version("slopecast"))
    commands = parser.add_subparsers(dest="command", required=True)
    words = sys.argv[1:] if words is None else words
    for name, purpose in COMMANDS.items():
        command = commands.add_parser(name, help=purpose, description=purpose)
        if name in words[:1]:  # every stage starts here, and should not pay for the others' imports
            module = import_module(f"slopecast.commands.{name}")
            module.arguments(command)
    namespace, unknown = parser.parse_known_args(words)
    if unknown:  # through the command's own parser, whose exit code may differ
        commands.choices[namespace.command].error(f"unrecognized arguments: {' '.join(unknown)}")
    try:
        module.run(namespace)
    except SlopecastError as error:
        raise SystemExit(f"slopecast: {error}") from None
    except KeyboardInterrupt:
        raise SystemExit(130) from None
