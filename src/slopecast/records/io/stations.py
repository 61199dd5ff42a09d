"""From a file to one station's dated numbers, in millimetres and metres, sorted and unique."""

import re
from dataclasses import replace
from typing import Any

import pandas as pd

from slopecast.errors import SlopecastError, naming
from slopecast.records.export import Export, Wording
from slopecast.records.io import columns, vocabulary
from slopecast.records.io.numbers import missing_codes, read_numbers
from slopecast.records.io.sources import Sources
from slopecast.records.io.table import Table, listing
from slopecast.records.io.timestamps import Stamps
from slopecast.records.repairs import Repairs
from slopecast.records.site import DRIVERS, MOVEMENT_KEYS, Site, each, setting

MOST_UNDATED = 0.05
MOST_CONFLICTS = 0.25


def movement_table(file: str, site: Site, sources: Sources) -> Table:
    """The table that holds displacement."""

    def suits(table: Table) -> bool:
        return bool(columns.sensors(table, Site()))

    return sources.table(file, site.sheet, "sheet", suits)


def stations(site: Site, sources: Sources) -> dict[str, dict[str, str]]:
    """Every series of displacement in the site's newest file, as the keys that select it."""
    file = each(site.file)[-1]
    with naming(file):
        return _stations(movement_table(file, site, sources), site)


def _stations(table: Table, site: Site) -> dict[str, dict[str, str]]:
    columns.time_columns(table, site.time_column)
    sensors = columns.sensors(table, site)
    called = [name for name in table.cells if vocabulary.role(name) == "displacement"]
    if not sensors and called:
        raise SlopecastError(f"{called[0]!r} holds no numbers")
    if not sensors:
        raise SlopecastError(
            f"no column of displacement among {listing(table.cells)}; "
            f"name it with {setting('displacement_column')}"
        )
    if len(sensors) == 1:
        sensors = {"": sensors.popitem()[1]}
    if not (column := columns.station_column(table, site)):
        if site.station:
            raise SlopecastError(f"no column of stations; name it with {setting('station_column')}")
        return sensors
    names = list(columns.station_names(table, column).dropna().unique())
    if site.station and site.station not in names:
        raise SlopecastError(f"no station {site.station!r} in {column!r}; it has {listing(names)}")
    return {
        f"{name} {sensor}".strip(): {"station_column": column, "station": name, **keys}
        for name in ([site.station] if site.station else names)
        for sensor, keys in sensors.items()
    }


def read_movement(site: Site, sources: Sources, repairs: Repairs) -> Export:
    """Displacement, with the rain and level that stand beside it."""
    return _joined([_movement(file, site, sources, repairs) for file in each(site.file)])


def read_driver(driver: str, site: Site, sources: Sources, repairs: Repairs) -> Export:
    """Rain or level from a file or sheet of its own."""
    files = each(getattr(site, f"{driver}_file") or site.file)
    return _joined([_driver(file, driver, site, sources, repairs) for file in files])


def apart(driver: str, site: Site) -> bool:
    """Whether the rain or level has a file or sheet of its own."""
    elsewhere = getattr(site, f"{driver}_file") or getattr(site, f"{driver}_sheet")
    return bool(elsewhere) and getattr(site, f"{driver}_column") is not False


def _movement(file: str, site: Site, sources: Sources, repairs: Repairs) -> Export:
    with naming(file):
        table = movement_table(file, site, sources)
        found = _stations(table, site)
        if len(found) > 1:
            key = "station" if "station" in next(iter(found.values())) else "displacement_column"
            raise SlopecastError(f"holds {listing(list(found))}; choose with {setting(key)}")
        keys: dict[str, Any] = found.popitem()[1]
        if "station" in keys:
            rows = columns.station_names(table, keys["station_column"]) == keys["station"]
            table = replace(table, cells=table.cells[rows])
        for driver in DRIVERS:
            if not apart(driver, site):
                keys[f"{driver}_column"] = columns.driver_column(
                    table, driver, site, own_file=False
                )
        keys |= {"sheet": table.sheet, "time_column": columns.time_columns(table, site.time_column)}
        stamps = sources.times(table, keys["time_column"], site)
        return _dated(table, stamps, keys["time_column"][0], keys, site, repairs)


def _driver(file: str, driver: str, site: Site, sources: Sources, repairs: Repairs) -> Export:
    def suits(table: Table) -> bool:
        return any(vocabulary.role(name) in columns.DRIVER_ROLES[driver] for name in table.cells)

    with naming(file):
        table = sources.table(file, getattr(site, f"{driver}_sheet"), f"{driver}_sheet", suits)
        shared = site.time_column if set(site.time_column or ()) <= set(table.cells) else None
        time = columns.time_columns(table, shared)
        column = columns.driver_column(table, driver, site, own_file=True)
        keys = {f"{driver}_sheet": table.sheet, f"{driver}_column": column}
        return _dated(table, sources.times(table, time, site), time[0], keys, site, repairs)


def _dated(
    table: Table,
    stamps: Stamps,
    time_column: str,
    keys: dict[str, Any],
    site: Site,
    repairs: Repairs,
) -> Export:
    wanted = [key for key in (*MOVEMENT_KEYS, "rain_column", "level_column") if keys.get(key)]
    numbers = {key: read_numbers(table, keys[key], site) for key in wanted}
    values = pd.DataFrame({key: numbers[key][0] for key in wanted})
    ahead = None if stamps.ahead is None else stamps.ahead.ffill().bfill()
    times = stamps.wall if ahead is None else stamps.wall - ahead
    _note_undated(table, time_column, stamps, values, repairs)
    for key in wanted:
        repairs.note(times[numbers[key][1]].dropna(), reading_column(key), "unreadable")
    values = _in_order(values, times.dropna(), site, repairs)
    keys = keys | {"time_unit": stamps.time_unit, "date_order": stamps.date_order}
    for key in wanted:
        name, unit_key = keys[key], _unit_key(key)
        stated = numbers[key][2] or table.units[name]
        unit = _unit(name, unit_key, getattr(site, unit_key), stated, values[key])
        keys[unit_key] = unit if keys.get(unit_key, unit) == unit else None
        values[key] *= vocabulary.MILLIMETRES[unit.removesuffix("/h")] / (
            1e3 if "level" in key else 1
        )
    if ahead is not None:
        ahead = ahead.groupby(times).last().reindex(values.index)
    return Export(values, ahead, keys, {key: _wording(keys[key]) for key in wanted})


def _wording(header: str) -> Wording:
    if vocabulary.says_total(header):
        return "total"
    return "increments" if vocabulary.says_increments(header) else None


def reading_column(key: str) -> str:
    """The column of `readings` that the column named by a site key ends up in."""
    return DRIVERS.get(key.removesuffix("_column"), "displacement_mm")


def _unit_key(key: str) -> str:
    return "unit" if key in MOVEMENT_KEYS else key.replace("column", "unit")


def _note_undated(
    table: Table, column: str, stamps: Stamps, values: pd.DataFrame, repairs: Repairs
) -> None:
    """Rows of totals and notes have no time. Many such rows mean that the times were misread."""
    undated = stamps.wall.isna() & values.notna().any(axis="columns")
    if undated.sum() > max(3, MOST_UNDATED * len(values)) or stamps.wall.isna().all():
        line = undated.idxmax()
        cell = table.cells.at[line, column]
        shown = "an empty cell" if pd.isna(cell) else repr(str(cell)[:40])
        raise SlopecastError(f"line {line}: {shown} in {column!r} gives no valid time")
    repairs.note(stamps.wall.ffill().bfill()[undated], "time", "undated")


def _in_order(values: pd.DataFrame, times: pd.Series, site: Site, repairs: Repairs) -> pd.DataFrame:
    """One row for each time, oldest first, with missing-value codes removed."""
    steps = times.diff()
    repairs.note(times[steps < pd.Timedelta(0)], "time", "unsorted")
    values = values.loc[times.index].set_axis(pd.DatetimeIndex(times)).sort_index(kind="stable")
    for key in values:
        coded = missing_codes(values[key].reset_index(drop=True), site.missing).to_numpy()
        repairs.note(
            values.index[coded], reading_column(key), "missing code", values[key][coded].to_numpy()
        )
        values[key] = values[key].mask(coded)
    if values.index.is_unique:
        return values
    repairs.note(values.index[values.index.duplicated()], "time", "duplicate")
    differing = values.iloc[:, 0].groupby(level=0).nunique() > 1
    if differing.sum() > max(2, MOST_CONFLICTS * len(differing)):
        raise SlopecastError(
            f"{differing.sum():,} times, from {differing.idxmax()}, each have several readings; "
            f"name the stations with {setting('station_column')} or the clock with "
            f"{setting('time_column')}"
        )
    return values.groupby(level=0).last()


def _unit(column: str, key: str, given: str | None, stated: str | None, values: pd.Series) -> str:
    """The site's unit, the file's, or the only one that the header and the values allow."""
    allowed = {"unit": ("um", "in", "ft"), "rain_unit": ("in", "mm/h"), "level_unit": ("ft", "kPa")}
    if given or stated in ("0.1mm", "mm", "cm", "m", *allowed[key]):
        return str(given or stated)
    if key == "rain_unit" and (stated or "").startswith("mm/"):
        return "mm"  # a day's or a month's total
    if not stated or stated in vocabulary.SECONDS:
        if key == "rain_unit" and (values.max() > 40 or re.search("[雨降]", column)):
            return "mm"  # 40 inches of rain is not a reading
        if key == "level_unit" and vocabulary.role(column) == "level":
            return "m"
    raise SlopecastError(f"the unit of {column!r} is not stated; give it with {setting(key)}")


def _joined(exports: list[Export]) -> Export:
    """Successive exports as one. Where they overlap, the newer stands."""
    if len(exports) == 1:
        return exports[0]
    values = pd.concat(export.values for export in exports).groupby(level=0).last()
    zoned = [export.ahead for export in exports if export.ahead is not None]
    ahead = pd.concat(zoned).groupby(level=0).last().reindex(values.index) if zoned else None
    ahead = None if ahead is None else ahead.ffill().bfill()
    return replace(exports[-1], values=values, ahead=ahead)
