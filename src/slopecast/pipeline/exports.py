"""Telling a newer export of a site from another slope, and keeping copies in `data/raw`."""

import filecmp
import re
import shutil
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from slopecast.errors import SlopecastError, TooShort
from slopecast.reading import infer, read_record
from slopecast.records.record import Record
from slopecast.records.site import MOVEMENT_KEYS, Site, each
from slopecast.series.noise import overall_noise

FILE_KEYS = {"file": "displacement_mm", "rain_file": "rain_mm", "level_file": "level_m"}
SELECTING_KEYS = (*MOVEMENT_KEYS, "station", "sheet")

Keys = dict[str, Any]


def updated(slug: str, old: Keys, given: Keys, *, named: bool) -> Keys | None:
    """A site's keys once the `given` files are added, or None if they are another slope's.

    They are this site's if the user `named` it, if a file of the same name follows the same
    course or takes up after it, or if any file repeats its readings and adds later ones.
    """
    if not named and any(given.get(key, old.get(key)) != old.get(key) for key in SELECTING_KEYS):
        return None
    same_name = _original(each(old["file"])[-1]) == _original(given["file"])
    if not (named or same_name) and given.get("label", old.get("label")) != old.get("label"):
        return None
    new = old | given
    try:
        now, inferred = infer(Site.checked(new))
    except SlopecastError as error:
        if isinstance(error, TooShort) and same_name and "station" in old:
            return old  # one silent station does not hold up the others in its file
        if named or same_name:
            raise
        return None
    try:
        direction = {key: inferred.get(key) for key in ("sign", "azimuth")}
        before = read_record(**new | direction | {key: old[key] for key in FILE_KEYS if key in old})
    except SlopecastError:  # the old files are gone, or laid out otherwise
        return new if named or same_name else None
    gaps = (now.displacement - before.displacement).dropna()
    if not (named or same_name):
        repeats = len(gaps) >= 10 and (gaps.abs() < 1e-6).mean() > 0.9
        if not (repeats and now.time[-1] > before.time[-1]):
            return None
    elif not _same_course(before, now):
        if named:
            return new
        raise SlopecastError(
            f"{given['file']}: its readings differ from those of site {slug}; "
            f"replace them with --name {slug}, or make another site with another --name"
        )
    return _with_history(old, new, before, now)


def _same_course(before: Record, now: Record) -> bool:
    """Reprocessing may move the zero and redraw the noise."""
    known = before.displacement.dropna()
    gaps = (now.displacement - known).dropna()
    if gaps.empty:
        return now.time[0] > known.index[-1]
    allowed = 0.05 * np.ptp(known) + 3 * overall_noise(known)
    return (gaps - gaps.median()).abs().quantile(0.8) <= allowed


def _with_history(old: Keys, new: Keys, before: Record, now: Record) -> Keys:
    """Keep the earlier files wherever the new one lacks the start or the end of the record."""
    for key, column in FILE_KEYS.items():
        if key not in old or old[key] == new[key] or column not in before.readings:
            continue
        had, has = (record.readings[column].dropna().index for record in (before, now))
        if len(had) and not (len(has) and has[0] <= had[0] and had[-1] <= has[-1]):
            files = [*each(old[key]), new[key]]
            new = new | {key: files if len(has) and had[-1] <= has[-1] else files[-1:] + files[:-1]}
            now = read_record(**new)
    return new


def _original(file: str) -> str:
    return re.sub(r"\.v\d+$", "", Path(file).stem)


def place_for(source: Path, raw: Path, taken: set[Path]) -> Path:
    """Where a file's copy goes. A copy is replaced only by a file that starts with all of it."""
    if source.is_relative_to(raw):
        return source
    names = (f"{source.stem}{f'.v{n}' if n > 1 else ''}{source.suffix}" for n in count(1))
    free = (raw / name for name in names if raw / name not in taken)
    return next(path for path in free if not path.exists() or _continues(source, path))


def _continues(source: Path, copy: Path) -> bool:
    with source.open("rb") as file:
        return file.read(copy.stat().st_size) == copy.read_bytes()


def copy(source: Path, target: Path) -> None:
    """Copy a file, so that an interruption leaves no part of it under the target's name."""
    if not (target.exists() and filecmp.cmp(source, target, shallow=False)):
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, target.with_name(f"{target.name}.part")).replace(target)
