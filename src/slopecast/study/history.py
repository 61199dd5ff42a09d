"""What an updated site keeps of its past, and what it no longer needs."""

from pathlib import Path

import numpy as np
import pandas as pd

from slopecast.records.clean.interval import parse_interval, regular_interval, spell_interval
from slopecast.records.clean.union import union
from slopecast.records.io.sources import Sources
from slopecast.records.io.stations import apart, read_driver, read_movement
from slopecast.records.repairs import Repairs
from slopecast.records.site import DRIVERS, Site, each, entries
from slopecast.study.file_keys import Keys, read_newest, with_paths
from slopecast.study.raw_files import continues

_DECLARING_KEYS = ("offsets", "exclude", "missing")
FEWEST_REPORTS = 8
"""Fewer do not show how often a gauge reports."""


def declarations(old: Keys, given: Keys) -> Keys:
    """The given offsets, exclusions and codes, after the site's own, which still hold.

    With the very same file again they replace the site's: that is how a user corrects them.
    """
    if any(_identical(Path(given["file"]), Path(path)) for path in each(old["file"])):
        return {}
    earlier = Site.checked(old).model_dump(mode="json", include=set(_DECLARING_KEYS))
    joined = {}
    for key in set(_DECLARING_KEYS) & set(given):
        by_first_item = {str(np.ravel(item)[0]): item for item in earlier[key] + given[key]}
        joined[key] = list(by_first_item.values())
    return joined


def _identical(first: Path, second: Path) -> bool:
    return continues(first, second) and first.stat().st_size == second.stat().st_size


def without_superseded(file_key: str, keys: Keys, sources: Sources) -> Keys:
    """Stop naming the earlier files of which the newest holds every reading."""
    *earlier, newest = entries(keys[file_key])
    site = Site.checked(keys)
    if not earlier or not (file_key == "file" or apart(file_key.removesuffix("_file"), site)):
        return keys
    latest = _readings(file_key, newest, site, sources)
    needed = []
    for entry in earlier:
        own = _readings(file_key, entry, site, sources)
        if (own.notna() & latest.reindex_like(own).isna()).any(axis=None):
            needed.append(entry)
    if 0 < len(needed) < len(earlier) and file_key == "file" and _has_shift(site, sources):
        needed = earlier  # their overlaps tie the zeros together
    return with_paths(keys | {file_key: [*needed, newest]}, str)


def _readings(file_key: str, entry: Keys, site: Site, sources: Sources) -> pd.DataFrame:
    """All that the site takes from one file, on any of its sheets."""
    (alone,) = site.model_copy(update={file_key: (entry,)}).by_file(file_key)
    if file_key == "file":
        exports = read_movement(alone, sources, Repairs())
        drivers = [x for x in DRIVERS if apart(x, alone) and not getattr(alone, f"{x}_file")]
    else:
        exports, drivers = [], [file_key.removesuffix("_file")]
    for driver in drivers:
        exports += read_driver(driver, alone, sources, Repairs())
    return pd.concat(export.values for export in exports).groupby(level=0).last()


def _has_shift(site: Site, sources: Sources) -> bool:
    repairs = Repairs()
    union(read_movement(site, sources, repairs), repairs)
    return len(repairs.times("shift")) > 0


def slower_gauge(keys: Keys, given: Keys, sources: Sources) -> Keys:
    """The new file's `rain_interval` if it is longer: its totals would never fill a row."""
    file_key = "rain_file" if "rain_file" in keys else "file"
    inherited = "rain_interval" in keys and "rain_interval" not in given
    regular = keys.get("rain_column") and keys.get("rain_kind") not in ("events", "tips")
    if not (file_key in given and inherited and regular):
        return {}
    rain = read_newest(file_key, keys, sources).values.get("rain_column")
    if rain is None or rain.count() < FEWEST_REPORTS:
        return {}
    every = regular_interval(rain.dropna().index)
    if every is None or every <= parse_interval(keys["rain_interval"]):
        return {}
    return {"rain_interval": spell_interval(every)}
