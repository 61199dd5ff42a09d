"""Checksums that tell DVC which code and which site's files have changed.

DVC cannot see an installed package, nor follow a site's list of files. So one stage runs every
time and writes their checksums, and the other stages depend on the ones that concern them.
"""

import hashlib
import shutil
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.metadata import version
from pathlib import Path

from slopecast.pipeline import own_code
from slopecast.pipeline.study import Study
from slopecast.pipeline.template import INSTALLED_CODE, OWN_CODE

PACKAGE = Path(__file__).parents[1]
FOLDER = Path(INSTALLED_CODE).parent
CORE = (
    "errors.py",
    "evaluation/repeats.py",
    "files.py",
    "neural.py",
    "parallel.py",
    "pipeline/fingerprints.py",
    "pipeline/kernel.py",
    "pipeline/own_code.py",
    "pipeline/processor.py",
    "pipeline/results.py",
    "pipeline/runner.py",
    "pipeline/settings.py",
    "pipeline/stage.py",
    "pipeline/study.py",
    "pipeline/template.py",
    "records/action_plan.py",
    "records/clock.py",
    "records/record.py",
    "records/site.py",
    "records/store.py",
    "registry.py",
    "reporting/colours.py",
    "reporting/latex.py",
    "reporting/style.py",
    "reporting/tables.py",
    "reporting/text.py",
    "reporting/timeline.py",
    "schema.py",
    "series",
)
"""The code that all stages share. It has one fingerprint, which includes the version."""


def write_fingerprints(study: Study) -> None:
    """Write `core`, a checksum under `code/` for each file of the package, and each site's.

    A slope's holds its stations' keys and files.
    Under `models/`, a stage has those of the study's own functions that it calls, with their
    settings.
    """
    own_code.check_settings_are_used(study)
    fingerprints = {Path("core"): code_fingerprint(CORE)}
    for path in _package_files(["."]):
        fingerprints["code" / path.relative_to(PACKAGE)] = _checksum(path)
    sites, checksum = study.settings.every_site, cache(_checksum)  # stations share their files

    def of_files(site: str) -> str:
        return " ".join(checksum(study.root / file) for file in sites[site].files)

    for name in study.settings.sites:
        fingerprints[Path("sites", name)] = of_files(name)
    for name, slope in study.settings.slopes.items():
        members = (f"{sites[site].model_dump_json()} {of_files(site)}" for site in slope.sites)
        fingerprints[Path("sites", name)] = "\n".join(members)
    for stage, names in own_code.names_by_stage(study).items():
        fingerprints[Path("models", stage)] = "\n".join(_own_fingerprint(study, x) for x in names)
    shutil.rmtree(study.root / FOLDER, ignore_errors=True)
    for relative, fingerprint in fingerprints.items():
        path = study.root / FOLDER / relative
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(fingerprint.encode() + b"\n")


def code_fingerprint(parts: Iterable[str]) -> str:
    """One checksum for the version and for some files and folders of the package."""
    checksums = " ".join(map(_checksum, _package_files(parts)))
    return f"{version('slopecast')} {hashlib.sha256(checksums.encode()).hexdigest()}"


def declared_code(study: Study, stage: str) -> list[str]:
    """The files and folders of the package on which `dvc.yaml` makes a stage depend."""
    prefixes = (f"{OWN_CODE}/", f"{INSTALLED_CODE}/")
    dependencies = study.dependencies(stage)
    return [x.removeprefix(prefix) for x in dependencies for prefix in prefixes if prefix in x]


def _own_fingerprint(study: Study, name: str) -> str:
    checksums = map(_checksum, own_code.own_files(study, name))
    return f"{name} {own_code.own_settings(study, name)} {' '.join(checksums)}"


def _package_files(parts: Iterable[str]) -> Iterator[Path]:
    for part in parts:
        for path in [PACKAGE / part, *sorted((PACKAGE / part).rglob("*"))]:
            folders = path.relative_to(PACKAGE).parts
            if path.is_file() and not {"__pycache__", "study_files"} & set(folders):
                yield path


def _checksum(path: Path) -> str:
    """A file that cannot be read is left for the stage that needs it to report."""
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return "unreadable"
