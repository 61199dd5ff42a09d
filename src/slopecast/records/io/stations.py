"""Which stations a file holds, and each one's exports of displacement, rain and level."""

from collections.abc import Mapping
from itertools import product
from typing import Any

import numpy as np

from slopecast.errors import SlopecastError, naming
from slopecast.records.export import Export
from slopecast.records.io import columns, vocabulary
from slopecast.records.io.columns import Selection, apart
from slopecast.records.io.dated import dated_exports
from slopecast.records.io.sources import Sources
from slopecast.records.io.table import Table, listing
from slopecast.records.io.time_columns import time_columns
from slopecast.records.io.timestamps import read_times
from slopecast.records.repairs import Repairs
from slopecast.records.site import DRIVERS, MOVEMENT_KEYS, Site, setting

CHOOSING_KEYS = ("station", "displacement_column")
"""Where several stations are read at once, each of these may be a list."""


def movement_table(site: Site, sources: Sources) -> Table:
    """The table that holds displacement, for a site of one file."""
    named = [name for key in MOVEMENT_KEYS if (name := getattr(site, key))]

    def suits(table: Table) -> bool:
        if named and not named[0].isdecimal():
            return table.lookup(named[0]) is not None
        return bool(columns.sensors(table, Site()))

    return sources.table(str(site.file), site.sheet, "sheet", suits)


def driver_table(driver: str, site: Site, sources: Sources) -> Table:
    """The table that holds rain or level apart from displacement, for a site of one such file."""

    def suits(table: Table) -> bool:
        return any(vocabulary.role(name) in columns.DRIVER_ROLES[driver] for name in table.units)

    file = _file_of(driver, site)
    return sources.table(file, getattr(site, f"{driver}_sheet"), f"{driver}_sheet", suits)


def _file_of(driver: str, site: Site) -> str:
    return str(getattr(site, f"{driver}_file") or site.file)


def stations(site: Site, sources: Sources) -> dict[str, Selection]:
    """Every series of displacement in the site's newest file, as the keys that select it."""
    site = site.by_file("file")[-1]
    with naming(str(site.file)):
        return _stations(movement_table(site, sources), site)


def choices(keys: Mapping[str, Any]) -> list[Selection]:
    """Each combination of the stations and columns that `keys` ask for.

    >>> choices({"station": [1, 2], "unit": "mm"})
    [{'station': '1'}, {'station': '2'}]
    """
    asked = {key: keys[key] for key in CHOOSING_KEYS if keys.get(key) is not None}
    lists = [x if isinstance(x, list | tuple) else [x] for x in asked.values()]
    return [dict(zip(asked, map(str, chosen), strict=True)) for chosen in product(*lists)]


def chosen_stations(site: Site, chosen: list[Selection], sources: Sources) -> dict[str, Selection]:
    """Like `stations`, for several choices. Where there are several columns, they name them."""
    by_column = len({choice.get("displacement_column") for choice in chosen}) > 1
    return {
        f"{name} {keys['displacement_column']}".strip() if by_column else name: keys
        for choice in chosen
        for name, keys in stations(site.model_copy(update=choice), sources).items()
    }


def _stations(table: Table, site: Site) -> dict[str, Selection]:
    time_columns(table, site.time_column, "time_column")
    sensors = columns.sensors(table, site)
    if not sensors:
        raise SlopecastError(_why_no_sensor(table))
    if len(sensors) == 1:
        sensors = {"": next(iter(sensors.values()))}
    if not (column := columns.station_column(table, site)):
        return _by_header(sensors, site.station) if site.station else dict(sensors)
    names = columns.station_rows(table, column)
    if site.station and site.station not in names:
        raise SlopecastError(
            f"no station {site.station!r} in {column!r} for {setting('station')}; "
            f"it has {listing(names)}"
        )
    return {
        f"{name} {sensor}".strip(): {"station_column": column, "station": name, **keys}
        for name in ([site.station] if site.station else names)
        for sensor, keys in sensors.items()
    }


def _by_header(sensors: dict[str, Selection], station: str) -> dict[str, Selection]:
    """In a table with columns for each station, the one of that name."""
    chosen = {x: keys for x, keys in sensors.items() if station in (x, columns.own_name(keys))}
    if not chosen:
        raise SlopecastError(
            f"no column of stations holds {station!r}; name it with {setting('station_column')}"
        )
    return chosen


def _why_no_sensor(table: Table) -> str:
    if called := [name for name in table.units if vocabulary.role(name) == "displacement"]:
        return f"{called[0]!r} holds no numbers"
    if all(name.startswith("column ") for name in table.units):
        return (
            f"has no header line; give the number of its column with "
            f"{setting('displacement_column')}, or with --north-column and --east-column"
        )
    return (
        f"no column of displacement among {listing(table.units)}; "
        f"name it with {setting('displacement_column')}"
    )


def read_movement(site: Site, sources: Sources, repairs: Repairs) -> list[Export]:
    """Displacement, with the rain and level that stand beside it, from each of the site's files."""
    return [x for part in site.by_file("file") for x in _movement(part, sources, repairs)]


def read_driver(driver: str, site: Site, sources: Sources, repairs: Repairs) -> list[Export]:
    """Rain or level from each file or sheet of its own."""
    parts = site.by_file(f"{driver}_file") or site.by_file("file")
    parts = [part for part in parts if apart(driver, part)] or parts
    return [x for part in parts for x in _driver(driver, part, sources, repairs)]


def _movement(site: Site, sources: Sources, repairs: Repairs) -> list[Export]:
    with naming(str(site.file)):
        table = movement_table(site, sources)
        found = _stations(table, site)
        keys: dict[str, Any] = dict(next(iter(found.values())))
        if len(found) > 1:
            one_column = "displacement_column" in keys and (site.station or "station" not in keys)
            key = "displacement_column" if one_column else "station"
            raise SlopecastError(f"holds {listing(found)}; choose with {setting(key)}")
        rows = None
        if "station" in keys:
            rows = columns.station_rows(table, keys["station_column"])[keys["station"]]
        for driver in DRIVERS:
            if not apart(driver, site):
                column = columns.driver_column(table, driver, site, own_file=False)
                keys[f"{driver}_column"] = column
        time = time_columns(table, site.time_column, "time_column")
        keys |= {"sheet": table.sheet, "time_column": time}
        return dated_exports(table, rows, time, keys, site, repairs)


def _driver(driver: str, site: Site, sources: Sources, repairs: Repairs) -> list[Export]:
    with naming(_file_of(driver, site)):
        table = driver_table(driver, site, sources)
        time_key = f"{driver}_time_column"
        shared = site.time_column if set(site.time_column or ()) <= set(table.units) else None
        time = time_columns(table, getattr(site, time_key) or shared, time_key)
        column = columns.driver_column(table, driver, site, own_file=True)
        if column is None:
            flag = setting(f"{driver}_column")
            raise SlopecastError(f"holds only changes of {driver}; name its column with {flag}")
        keys = {f"{driver}_sheet": table.sheet, f"{driver}_column": column}
        rows = _gauge_rows(table, driver, time, site)
        return dated_exports(table, rows, time, keys, site, repairs)


def _gauge_rows(table: Table, driver: str, time: tuple[str, ...], site: Site) -> np.ndarray | None:
    """The rows of one gauge or well, where a table has several that report at the same times."""
    key = f"{driver}_station"
    wanted, column = getattr(site, key), columns.column_of_names(table)
    gauges = columns.station_rows(table, column) if column else {}
    if wanted in gauges:
        return gauges[wanted]
    if wanted or (len(gauges) > 1 and read_times(table, time, site).wall.duplicated().mean() > 0.1):
        raise SlopecastError(f"holds {listing(gauges) or 'no names'}; choose with {setting(key)}")
    return None
