"""`slopecast pages`: the reports as web pages, for readers without Jupyter."""

import argparse
import shutil

from slopecast.errors import SlopecastError
from slopecast.files import write_whole
from slopecast.pipeline.study import find_root
from slopecast.reporting.pages.convert import INDEX, SUMMARY, pages

FOLDER = "reports-html"


def arguments(parser: argparse.ArgumentParser) -> None:
    """The command takes none."""


def run(namespace: argparse.Namespace) -> None:
    """Replace the folder of pages with what `reports` holds now."""
    root = find_root()
    if not (root / "reports" / SUMMARY).exists():
        raise SlopecastError("the study has no reports yet; run `dvc repro` first")
    made = pages(root / "reports")
    shutil.rmtree(root / FOLDER, ignore_errors=True)
    for name, content in made.items():
        write_whole(root / FOLDER / name, content)
    print(f"Wrote {len(made)} pages. Open {root / FOLDER / INDEX}, or send the whole folder.")
