"""`slopecast upgrade`: bring this study up to date with the installed package."""

import argparse

from slopecast.pipeline.study import find_root
from slopecast.study.upgrade.study import upgrade


def arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments, of which there are none."""


def run(namespace: argparse.Namespace) -> None:
    """Upgrade the study, and say what was done."""
    done = upgrade(find_root())
    if not done:
        print("The study is up to date.")
        return
    print(*done, sep="\n")
    print("\nYour data are as they were. Next: dvc repro")
