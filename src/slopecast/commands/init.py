"""`slopecast init`: a new study, with git and DVC set up."""

import argparse
import shlex
from pathlib import Path

from slopecast.study.init import has_stand_in_author, init


def arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.add_argument("folder", type=Path, help="where to make it; no file is overwritten")


def run(namespace: argparse.Namespace) -> None:
    """Make the study and say what comes next."""
    init(namespace.folder)
    if has_stand_in_author(namespace.folder):
        print("Git does not know you; set user.name and user.email in the study with `git config`.")
    print(f"Made a study. Next:\n\n    cd {shlex.quote(str(namespace.folder))}")
    print("    slopecast add FILE    # without this, the simulated sites run\n    dvc repro")
