"""Making a new study, with git and DVC set up."""

import shutil
import subprocess
from pathlib import Path

from slopecast.errors import SlopecastError
from slopecast.files import write_whole
from slopecast.pipeline.template import FOLLOWING_FILES, STUDY_FILES, stock_copy, stock_files

STAND_IN_AUTHOR = {"user.name": "slopecast", "user.email": "slopecast@localhost"}
"""For a user whom git does not know yet: `dvc exp` stops without an author."""


def init(folder: str | Path, *, code: bool = False) -> Path:
    """Make a study, with a first commit for `dvc exp` to start from.

    A study uses the installed package. With `code` it uses its own `src/`, which the caller
    supplies.
    """
    folder, files = Path(folder), stock_files(STUDY_FILES)
    if not code:
        files |= {stock_copy(name): files[name] for name in stock_files(FOLLOWING_FILES)}
    for target in (folder / name for name in files):
        if target.exists() or target.is_symlink():
            raise SlopecastError(f"{target} exists, and init never overwrites; use a new folder")
    if not shutil.which("git"):
        raise SlopecastError("a study needs git, which is not installed")
    for name, content in files.items():
        write_whole(folder / name, content)
    if not (folder / ".git").exists():
        _first_commit(folder, list(files))
    return folder


def has_stand_in_author(folder: Path) -> bool:
    """Whether the study's commits are signed by `STAND_IN_AUTHOR`."""
    return _git(folder, "config", "user.name").stdout.strip() == STAND_IN_AUTHOR["user.name"]


def _git(folder: Path, *words: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(["git", "-C", folder, *words], capture_output=True, text=True)


def _first_commit(folder: Path, names: list[Path]) -> None:
    _git(folder, "init")
    for key, value in STAND_IN_AUTHOR.items():
        if not _git(folder, "config", key).stdout.strip():
            _git(folder, "config", key, value)
    for words in (("add", "--force", *map(str, names)), ("commit", "-m", "Start the study")):
        if (done := _git(folder, *words)).returncode:
            cause = " ".join(done.stderr.split())
            raise SlopecastError(f"{folder}: the files are made, but git says: {cause}")
