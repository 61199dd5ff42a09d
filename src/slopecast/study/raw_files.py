"""The copies of users' files in `data/raw`."""

import filecmp
import shutil
from itertools import count
from pathlib import Path


def place_for(source: Path, raw: Path, taken: set[Path]) -> Path:
    """Where a file's copy goes. A copy is replaced only by a file that starts with all of it."""
    if source.is_relative_to(raw):
        return source
    names = (f"{source.stem}{f'.v{n}' if n > 1 else ''}{source.suffix}" for n in count(1))
    free = (raw / name for name in names if raw / name not in taken)
    return next(path for path in free if not path.exists() or continues(source, path))


def continues(source: Path, copy: Path) -> bool:
    """Whether a file begins with all of another, as a logger's growing file does."""
    try:
        size = copy.stat().st_size
        with source.open("rb") as file, copy.open("rb") as earlier:
            same_start = earlier.read(min(size, 4096)) == file.read(min(size, 4096))
            return same_start and earlier.read() == file.read(max(size - 4096, 0))
    except OSError:
        return False


def copy(source: Path, target: Path) -> None:
    """Copy a file, so that an interruption leaves no part of it under the target's name."""
    if not (target.exists() and filecmp.cmp(source, target, shallow=False)):
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, target.with_name(f"{target.name}.part")).replace(target)
