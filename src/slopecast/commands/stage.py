"""`slopecast stage`: what `dvc repro` runs for each stage."""

import argparse
import os
import subprocess
import sys
from pathlib import Path

import slopecast
from slopecast.pipeline.resident import run_stage
from slopecast.pipeline.study import SUMMARY, Study
from slopecast.pipeline.template import OWN_CODE


def arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.add_argument("stage", help="a stage of dvc.yaml")
    parser.add_argument("site", nargs="?", default=SUMMARY, help="a site of params.yaml")


def run(namespace: argparse.Namespace) -> None:
    """Run a stage with the study's own code, where it has any."""
    study = Study.find()
    own_code = study.root / OWN_CODE
    if own_code.is_dir():
        # A queued experiment is a copy of the study, but the installed package is the original.
        os.environ["PYTHONPATH"] = os.pathsep.join(
            filter(None, [str(own_code.parent), os.environ.get("PYTHONPATH")])
        )
        if not own_code.samefile(Path(slopecast.__file__).parent):
            command = [sys.executable, "-m", "slopecast", "stage", namespace.stage, namespace.site]
            raise SystemExit(subprocess.call(command))
    run_stage(study.root, namespace.stage, namespace.site)
