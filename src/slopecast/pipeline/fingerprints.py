"""Checksums that tell DVC which stage's code and which site's files have changed.

DVC cannot see an installed package, nor follow a notebook's imports or a site's list of files. So
one stage runs every time and writes their checksums, and each other stage depends on its own.
"""

import hashlib
import json
import shutil
from collections.abc import Iterable
from functools import cache
from importlib.metadata import version
from pathlib import Path

from slopecast.errors import SlopecastError
from slopecast.files import write_whole
from slopecast.pipeline import own_code
from slopecast.pipeline.imports import PACKAGE, Imports
from slopecast.pipeline.study import Study

FOLDER = Path("data", "fingerprints")
RUNNER = "import slopecast.pipeline.resident"
"""Every notebook's result also depends on how it is run."""


class Fingerprints:
    """Those of one study, as its files stand now."""

    def __init__(self, study: Study) -> None:
        self._study, self._imports = study, Imports()
        self._checksum = cache(checksum)  # stages share their code, and stations their files

    def write(self) -> None:
        """Write one under `code/` for each stage, and one under `sites/` for each site or slope."""
        study, settings = self._study, self._study.settings
        own_code.check_settings_are_used(study)
        found = {Path("code", stage): self.of_code(stage) for stage in study.stages}
        for name in [*settings.sites, *settings.slopes]:
            found[Path("sites", name)] = self.of_site(name)
        shutil.rmtree(study.root / FOLDER, ignore_errors=True)
        for relative, fingerprint in found.items():
            write_whole(study.root / FOLDER / relative, fingerprint + "\n")

    def of_code(self, stage: str) -> str:
        """A line for each file that the stage's notebook may run, the study's own included."""
        study = self._study
        code = "\n".join([RUNNER, *code_cells(study.notebook(stage))])
        own_lines = []
        for site in study.sites(stage)[:1]:
            for name in dict.fromkeys(own_code.own_names(study.declared(stage, site))):
                files = own_code.own_files(study, name)
                own_lines.append(f"{name} {own_code.own_settings(study, name)} {self._all(files)}")
        lines = [
            f"{path.relative_to(PACKAGE).as_posix()} {self._checksum(path)}"
            for path in self._imports.files_used_by(code)
        ]
        return "\n".join([f"slopecast {version('slopecast')}", *lines, *own_lines])

    def of_site(self, name: str) -> str:
        """The checksums of a site's files. A slope's holds its stations' keys and files."""
        settings = self._study.settings
        sites = settings.every_site
        if name not in settings.slopes:
            return self._all(self._study.root / file for file in sites[name].files)
        members = settings.slopes[name].sites
        return "\n".join(f"{sites[x].model_dump_json()} {self.of_site(x)}" for x in members)

    def of_dependency(self, name: str) -> str:
        """That of anything under a stage's `deps`: a fingerprint, a file or a folder."""
        path = Path(name)
        if path.is_relative_to(FOLDER):
            return (self.of_code if path.parent.name == "code" else self.of_site)(path.name)
        path = self._study.root / path
        if path.suffix == ".ipynb":  # running it by hand and saving it is no change
            return "\n".join(code_cells(path))
        return self._all(filter(Path.is_file, [path, *sorted(path.rglob("*"))]))

    def _all(self, files: Iterable[Path]) -> str:
        return " ".join(map(self._checksum, files))


def code_cells(notebook: Path) -> list[str]:
    """The text of each cell of code, but for those that set the parameters."""
    try:
        cells = json.loads(notebook.read_bytes())["cells"]
    except (ValueError, KeyError):
        raise SlopecastError(f"{notebook.name} is damaged; restore it with git") from None
    return [
        "".join(cell["source"])
        for cell in cells
        if cell["cell_type"] == "code"
        and not {"parameters", "injected-parameters"} & set(cell["metadata"].get("tags", ()))
    ]


def checksum(path: Path) -> str:
    """A file that cannot be read is left for the stage that needs it to report."""
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return "unreadable"
