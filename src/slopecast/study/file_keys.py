"""The keys with which a site reads a new file, and those that its earlier files must keep."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from slopecast.errors import SlopecastError
from slopecast.records.export import Export
from slopecast.records.io.sources import Sources
from slopecast.records.io.stations import driver_table, movement_table, read_driver, read_movement
from slopecast.records.io.table import Table
from slopecast.records.repairs import Repairs
from slopecast.records.site import DRIVERS, KEYS_OF_A_FILE, MOVEMENT_KEYS, Site, each, entries
from slopecast.study.raw_files import continues

Keys = dict[str, Any]

UNIT_KEYS = ("unit", "rain_unit", "level_unit")
"""These are written down only where the user gave them: a file states its own each time."""
_QUALIFYING_KEYS = {
    "displacement_column": ("unit", "increments"),
    "north_column": ("unit", "increments"),
    "rain_column": ("rain_unit", "rain_kind"),
    "level_column": ("level_unit", "level_kind"),
}
"""For each column, the keys of its unit and of its kind."""


def with_paths(keys: Keys, change: Callable[[str], str]) -> Keys:
    """The keys with each file's path changed."""
    changed = {
        key: _as_written([entry | {"path": change(entry["path"])} for entry in entries(keys[key])])
        for key in KEYS_OF_A_FILE
        if keys.get(key)
    }
    return keys | changed


def _as_written(files: list[Keys]) -> Any:
    plain = [entry if len(entry) > 1 else entry["path"] for entry in files]
    return plain[0] if len(plain) == 1 and isinstance(plain[0], str) else plain


def newest_alone(site: Keys) -> Keys:
    """The site as if it had only the newest of each list of files, with that file's own keys."""
    alone = dict(site)
    for key in reversed(KEYS_OF_A_FILE):
        if files := entries(site.get(key)):
            own = files[-1]
            alone[key] = own.pop("path")
            prefix = key.removesuffix("file")
            alone |= {name: x for name, x in own.items() if name.startswith(prefix)}
    return {key: value for key, value in alone.items() if value is not None}


def read_newest(file_key: str, keys: Keys, sources: Sources) -> Export:
    """The one file that `keys` name under `file_key`."""
    site = Site.checked(keys)
    if file_key == "file":
        return read_movement(site, sources, Repairs())[-1]
    return read_driver(file_key.removesuffix("_file"), site, sources, Repairs())[-1]


def keys_that_fit(
    file_key: str, carried: Keys, given: Keys, sources: Sources
) -> tuple[Keys, Table]:
    """A site's `carried` keys without the sheets and columns that the `given` file lacks."""
    prefix = file_key.removesuffix("file")
    try:
        table = _table(file_key, carried | given, sources)
    except SlopecastError:
        carried = without(carried, f"{prefix}sheet")
        table = _table(file_key, carried | given, sources)
    naming = [f"{prefix}time_column", f"{prefix}column"]
    if file_key == "file":
        apart = [x for x in DRIVERS if {f"{x}_file", f"{x}_sheet"} & set(carried | given)]
        naming = ["time_column", "station_column", *MOVEMENT_KEYS]
        naming += [f"{driver}_column" for driver in DRIVERS if driver not in apart]
    lost = [key for key in naming if not _has(table, carried.get(key))]
    if {"displacement_column", "north_column", "east_column"} & {*lost, *given}:
        lost += MOVEMENT_KEYS if file_key == "file" else ()
    if "time_column" in lost:
        lost.append("time_unit")
    return without(carried, *lost), table


def _table(file_key: str, keys: Keys, sources: Sources) -> Table:
    if file_key == "file":
        return movement_table(Site.checked(keys), sources)
    return driver_table(file_key.removesuffix("_file"), Site.checked(keys), sources)


def _has(table: Table, names: Any) -> bool:
    listed = names if isinstance(names, list) else [names] if names else []
    return all(table.lookup(str(name)) for name in listed)


def without(keys: Keys, *names: str) -> Keys:
    """The keys less some of them."""
    return {key: value for key, value in keys.items() if key not in names}


def settled(
    file_key: str, carried: Keys, given: Keys, previous: Export | None, sources: Sources
) -> Keys:
    """The keys that read the given file, with its columns written out.

    A unit or a kind that was said of the `previous` file holds only for a column headed alike.
    """
    export = read_newest(file_key, carried | given, sources)
    outdated: list[str] = []
    for column, (unit_key, kind_key) in _QUALIFYING_KEYS.items():
        if previous and column in export.values:
            if export.stated[column] != previous.stated.get(column):
                outdated += [unit_key, "rain_tip_mm"] if column == "rain_column" else [unit_key]
            if export.wording[column] != previous.wording.get(column):
                outdated.append(kind_key)
            if column == "level_column" and export.keys[column] != previous.keys.get(column):
                outdated.append(kind_key)
    if set(outdated) & set(carried):
        carried = without(carried, *outdated)
        export = read_newest(file_key, carried | given, sources)
    # A file of rain may order its dates in another way than the file of displacement.
    prefix = file_key.removesuffix("file")
    found = {key: x for key, x in export.keys.items() if x and key.startswith(prefix)}
    return plain(without(found, *UNIT_KEYS)) | carried | given | _selection(found)


def _selection(found: Keys) -> Keys:
    return {key: found[key] for key in ("station", "station_column") if key in found}


def plain(inferred: Keys) -> Keys:
    """Inferred keys as `params.yaml` holds them."""
    time = inferred.get("time_column")
    return inferred | ({"time_column": list(time) if time[1:] else time[0]} if time else {})


def with_drivers(old: Keys, keys: Keys, given: Keys, sources: Sources) -> Keys:
    """The keys once the given files of rain and level are read as the site's earlier ones were."""
    for file_key in ("rain_file", "level_file"):
        prefix = file_key.removesuffix("file")
        column_key = f"{prefix}column"
        if file_key not in given or given.get(column_key) is False:
            continue
        previous = None
        if file_key in old:
            with suppress(SlopecastError):
                previous = read_newest(file_key, newest_alone(old), sources)
        if file_key not in old or keys.get(column_key) is False:
            keys = without(keys, *(key for key in keys if key.startswith(prefix))) | given
        carried, _ = keys_that_fit(file_key, keys, given, sources)
        keys = settled(file_key, carried, given, previous, sources)
    return keys


def with_history(old: Keys, new: Keys, given: Keys, sources: Sources) -> Keys:
    """The `new` keys, with the site's earlier files before the given ones.

    Each earlier file keeps the keys in which it now differs from the site. A file that the given
    one begins with is no earlier file: it is the same one, grown or read anew.
    """
    site = dict(new)
    for file_key in KEYS_OF_A_FILE:
        files = entries(old.get(file_key)) or _beside_displacement(file_key, old, given)
        if file_key not in given:
            kept = [
                _keeping(entry, file_key, old, new, sources, clock_only=True) for entry in files
            ]
        else:
            path = given[file_key]
            earlier = [x for x in files if not continues(Path(path), Path(x["path"]))]
            kept = [_keeping(entry, file_key, old, new, sources) for entry in earlier]
            kept.append({"path": path})
        if kept:
            site[file_key] = _as_written(kept)
    return site


def _beside_displacement(file_key: str, old: Keys, given: Keys) -> list[Keys]:
    """A site's first file of rain or level follows what stood beside its displacement."""
    prefix = file_key.removesuffix("file")
    if file_key not in given or not old.get(f"{prefix}column"):
        return []
    if continues(Path(given["file"]), Path(each(old["file"])[-1])):
        return []  # the same export again: the user is choosing another gauge
    files = []
    for entry in entries(old["file"]):
        own = old | entry
        if own.get(f"{prefix}column"):
            kept = {
                key: x for key, x in entry.items() if key in ("path", *KEYS_OF_A_FILE[file_key])
            }
            kept[f"{prefix}sheet"] = own.get(f"{prefix}sheet") or own.get("sheet")
            files.append(kept | {f"{prefix}station": own.get("station")})
    return files


def _keeping(
    entry: Keys, file_key: str, old: Keys, new: Keys, sources: Sources, *, clock_only: bool = False
) -> Keys:
    """An earlier file with the keys that it was read with, where the site's have changed."""
    was, own = old | entry, {"path": entry["path"]}
    for key in KEYS_OF_A_FILE[file_key]:
        driver = key.partition("_")[0]
        if was.get(key) == new.get(key):
            continue
        if key in entry:
            own[key] = entry[key]
        elif driver in DRIVERS and (clock_only or (file_key == "file" and f"{driver}_file" in new)):
            continue  # the key belongs to the files of rain or level, and is meant for them
        elif key == "sign":
            continue  # a new sign is a correction, unless the files disagree on it
        elif was.get(key) is not None:
            own[key] = was[key]
        elif not clock_only and _would_change(key, file_key, was, new, sources):
            own[key] = None
    return own


def _would_change(key: str, file_key: str, was: Keys, new: Keys, sources: Sources) -> bool:
    """Whether a key that is new to the site would misread an earlier file."""
    if key in ("rain_column", "level_column", "time_column"):
        with suppress(SlopecastError):
            table = _table(file_key, without(was, "path") | {file_key: was["path"]}, sources)
            return not _has(table, new[key]) and (file_key == "file" or key != "time_column")
    return key != "date_order"
