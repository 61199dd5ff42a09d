"""The `slopecast` command."""

import argparse
from collections.abc import Sequence
from importlib.metadata import version

from slopecast.errors import SlopecastError
from slopecast.pipeline import add, runner, scaffold

COMMANDS = {
    "init": (scaffold, "make a new study"),
    "add": (add, "add a monitoring file to this study, or update a site from a newer export"),
    "stage": (runner, "run one notebook on one site, as `dvc repro` does"),
}


def main(words: Sequence[str] | None = None) -> None:
    """Run a command. A fault that the user can mend is one line and a non-zero exit."""
    parser = argparse.ArgumentParser("slopecast", description="Landslide forecasts and warnings.")
    parser.add_argument("--version", action="version", version=version("slopecast"))
    commands = parser.add_subparsers(dest="command", required=True)
    for name, (module, purpose) in COMMANDS.items():
        module.arguments(commands.add_parser(name, help=purpose, description=purpose))
    namespace = parser.parse_args(words)
    try:
        COMMANDS[namespace.command][0].run(namespace)
    except SlopecastError as error:
        raise SystemExit(f"slopecast: {error}") from None
    except KeyboardInterrupt:
        raise SystemExit(130) from None
