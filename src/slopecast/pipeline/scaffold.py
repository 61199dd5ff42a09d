"""`slopecast init`: a new study, made of the repository's own files."""

import argparse
import re
import shlex
import shutil
import subprocess
from pathlib import Path

from slopecast.errors import SlopecastError

STUDY_FILES = (
    "dvc.yaml",
    "params.yaml",
    "notebooks/*.ipynb",
    "data/raw/README.md",
    ".gitignore",
    ".gitattributes",
    ".dvcignore",
    ".dvc/config",
    ".dvc/.gitignore",
)
"""`pyproject.toml` packs the same files into the wheel."""

STAND_IN_AUTHOR = {"user.name": "slopecast", "user.email": "slopecast@localhost"}
"""For a user whom git does not know yet: `dvc exp` stops without an author."""


def arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.add_argument("folder", type=Path, help="where to make it; no file is overwritten")


def run(namespace: argparse.Namespace) -> None:
    """Make the study and say what comes next."""
    init(namespace.folder)
    if _git(namespace.folder, "config", "user.name").stdout.strip() == STAND_IN_AUTHOR["user.name"]:
        print("Git does not know you; set user.name and user.email in the study with `git config`.")
    print(f"Made a study. Next:\n\n    cd {shlex.quote(str(namespace.folder))}")
    print("    slopecast add FILE    # without this, the simulated sites run\n    dvc repro")


def init(folder: str | Path, *, code: bool = False) -> Path:
    """Make a study with git and DVC set up, and with a first commit for `dvc exp` to start from.

    A study uses the installed package, so its stages depend on no source file. With `code` they
    do, and the caller supplies `src/`.
    """
    folder, template = Path(folder), _template()
    names = [path.relative_to(template) for name in STUDY_FILES for path in template.glob(name)]
    for target in (folder / name for name in names):
        if target.exists() or target.is_symlink():
            raise SlopecastError(f"{target} exists, and init never overwrites; use a new folder")
    if not shutil.which("git"):
        raise SlopecastError("a study needs git, which is not installed")
    try:
        for parent in {name.parent for name in names}:
            (folder / parent).mkdir(parents=True, exist_ok=True)
        for name in names:
            content = (template / name).read_bytes()
            if name.name == "dvc.yaml" and not code:
                content = re.sub(rb"(?m)^ *- src/slopecast\b.*\n", b"", content)
            (folder / name).write_bytes(content)
    except OSError as error:
        raise SlopecastError(f"{folder}: cannot be written ({error.strerror})") from None
    if not (folder / ".git").exists():
        _first_commit(folder, names)
    return folder


def _template() -> Path:
    """The files as a wheel carries them, or else the checkout that this code runs from."""
    packed = Path(__file__).with_name("template")
    return packed if packed.is_dir() else Path(__file__).parents[3]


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
