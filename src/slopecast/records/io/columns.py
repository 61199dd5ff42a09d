"""Which of a table's columns hold the stations, displacement, rain and level."""

import re

import numpy as np
import pandas as pd

from slopecast.errors import SlopecastError
from slopecast.records.io import vocabulary
from slopecast.records.io.dates import DATE
from slopecast.records.io.header_rows import cell_text, is_value
from slopecast.records.io.names import station_name
from slopecast.records.io.table import Table, listing, once_per_table
from slopecast.records.io.time_columns import mostly, only, time_columns
from slopecast.records.io.units import is_length, size
from slopecast.records.site import COMPONENT_KEYS, MOVEMENT_KEYS, Site, setting

DRIVER_ROLES = {"rain": ("rain",), "level": ("level", "piezometer", "head")}

_STATION_CODE = re.compile(r"[^\W\d]{0,10}[-#. ]?\d[-\w.#]*( [-\w]+)?|\d+号?[测监].*")
"""A name such as ZG93, GPS-2 or Prism 4."""
_FINE_UNITS = (None, "um", "mm", "cm", "in")
"""A code in metres or feet names a well as often as a moving point."""

Selection = dict[str, str]
"""The site keys that select one series of displacement."""


@once_per_table
def _numeric(table: Table) -> list[str]:
    """The columns with numbers, other than times."""
    try:
        times = time_columns(table, None, "time_column")
    except SlopecastError:
        times = ()
    return [
        name
        for name in table.units
        if vocabulary.role(name) != "time"
        and name not in times
        and any(map(is_value, table.sample(name)))
        and not mostly(DATE.search, table, name)
    ]


@once_per_table
def _with_role(table: Table, *roles: str | None) -> list[str]:
    return [name for name in _numeric(table) if vocabulary.role(name) in roles]


def apart(driver: str, site: Site) -> bool:
    """Whether the rain or level has a file or sheet of its own."""
    elsewhere = getattr(site, f"{driver}_file") or getattr(site, f"{driver}_sheet")
    return bool(elsewhere) and getattr(site, f"{driver}_column") is not False


def driver_column(table: Table, driver: str, site: Site, *, own_file: bool) -> str | None:
    """The column of rain or level. Beside displacement, a piezometer is used only when named."""
    key = f"{driver}_column"
    named = getattr(site, key)
    if named is None:
        named = table.keys.get(key)  # the file's format may fix it
    if named is not None:
        return table.find(named, key) if named else None
    fitting = _with_role(table, *(DRIVER_ROLES[driver] if own_file else (driver,)))
    if own_file and not fitting:
        fitting = _with_role(table, None, "rate") if driver == "rain" else _with_role(table, None)
        if len(fitting) != 1 or len(_numeric(table)) > 1 + len(_with_role(table, "station")):
            raise SlopecastError(
                f"no column of {driver} among {listing(table.cells)}; name it with {setting(key)}"
            )
    clean = [name for name in fitting if name in ("rain_mm", "level_m")]
    plain = [name for name in fitting if not vocabulary.says_change(name)]
    each_interval = [name for name in plain if vocabulary.wording(name) != "total"]
    fitting = clean or each_interval or plain
    return only(fitting, driver, key) if fitting else None


def scenario_column(table: Table, driver: str, site: Site) -> str | None:
    """The column of rain or level in a scenario, whose header may call it a forecast."""
    if column := driver_column(table, driver, site, own_file=False):
        return column
    fitting = [name for name in _numeric(table) if vocabulary.role_ahead(name) == driver]
    return only(fitting, driver, f"{driver}_column") if fitting else None


def sensors(table: Table, site: Site) -> dict[str, Selection]:
    """Each series of displacement in the table, by name, as the site keys that select it."""
    named = {key: table.find(name, key) for key in MOVEMENT_KEYS if (name := getattr(site, key))}
    if named:
        if set(named) not in ({*MOVEMENT_KEYS[:1]}, {*COMPONENT_KEYS[:2]}, {*COMPONENT_KEYS}):
            raise SlopecastError("name either displacement_column, or north_column and east_column")
        return {"": named}
    others = [site.station_column, *(site.time_column or ())]
    others += [getattr(site, f"{x}_column") for x in DRIVER_ROLES if not apart(x, site)]
    taken = frozenset(table.lookup(name) for name in others if name)
    return _sensors(table, taken, bool(site.unit))


@once_per_table
def _sensors(table: Table, taken: frozenset[str | None], unit_given: bool) -> dict[str, Selection]:
    free = [name for name in _numeric(table) if name not in taken]
    moving = [name for name in free if vocabulary.role(name) == "displacement"]
    unnamed = [name for name in free if _may_be_station(table, name)]
    if vectors := _vectors(_totals(list(filter(vocabulary.component, moving + unnamed)))):
        return vectors
    if "displacement_mm" in moving:
        moving = ["displacement_mm"]
    explained = _with_role(table, "rain", "level", "station")
    alone = unit_given and len(set(free) - set(explained) | set(unnamed)) == 1
    found = _totals(moving or _named_as_stations(table, unnamed, alone=alone))
    vertical = [name for name in found if vocabulary.component(name) == "up"]
    found = [name for name in found if name not in vertical] or vertical
    if any(map(vocabulary.says_version, found)):
        only(found, "displacement", "displacement_column")
    return {name: {"displacement_column": name} for name in found}


def lookalikes(table: Table, column: str) -> list[str]:
    """The columns of numbers that are headed like `column`, and so may be further stations."""
    if column not in _numeric(table):
        return []
    alike = _with_role(table, vocabulary.role(column))
    heading = table.units[column], vocabulary.wording(column)
    return [name for name in alike if (table.units[name], vocabulary.wording(name)) == heading]


def _may_be_station(table: Table, column: str) -> bool:
    role = vocabulary.role(column)
    if role == "station":
        return is_length(table.units[column])
    return role is None and not column.startswith("column ")  # a row number has no header


def _named_as_stations(table: Table, unnamed: list[str], *, alone: bool) -> list[str]:
    """Columns that name no quantity count only if all are headed by a code or a direction.

    Being what is left over never makes a column displacement. But a file may have only one column,
    or only one besides rain and level for which the site gives a unit of displacement.
    """
    if len(unnamed) == 1:
        unit, sole = table.units[unnamed[0]], len(_numeric(table)) == 1
        if (alone and (sole or not unit)) or (sole and unit and unit in _FINE_UNITS):
            return unnamed
    lengths = [name for name in unnamed if is_length(table.units[name])]
    candidates = lengths or unnamed
    for name in candidates:
        own_name = station_name(name)
        is_point = _STATION_CODE.fullmatch(own_name) or vocabulary.role(name) == "station"
        is_axis = re.fullmatch(r"(?i)d?[neu]|north|east|up|vertical", own_name)
        if not (is_axis or (is_point and table.units[name] in _FINE_UNITS)):
            return []
    return candidates


def _totals(columns: list[str]) -> list[str]:
    """Running totals, where a station has them beside its increments."""
    wordings = {name: vocabulary.wording(name) for name in columns}
    called = [name for name in columns if wordings[name] == "total"]
    kept = called or [x for x in columns if wordings[x] not in ("increments", "either")] or columns
    covered = {None, *map(_code, kept)}
    return [name for name in columns if name in kept or _code(name) not in covered]


def _code(header: str) -> str | None:
    """The station's code that opens a header, as in `ZG93 daily displacement`."""
    code = re.match(r"[A-Za-z]{1,10}[- ]?\d+", header)
    return code[0] if code else None


def _vectors(columns: list[str]) -> dict[str, Selection]:
    """Columns that differ only in the direction they name, where both north and east exist."""
    groups: dict[str, Selection] = {}
    spellings: dict[str, str] = {}
    for name in columns:
        own_name = station_name(name, component=True)
        group = groups.setdefault(spellings.setdefault(own_name.lower(), own_name), {})
        group[f"{vocabulary.component(name)}_column"] = name
    return {name: keys for name, keys in groups.items() if set(COMPONENT_KEYS[:2]) <= set(keys)}


def station_column(table: Table, site: Site) -> str | None:
    """The column that tells apart the stations of a long table."""
    if named := site.station_column or table.keys.get("station_column"):
        return table.find(named, "station_column")
    return column_of_names(table)


@once_per_table
def column_of_names(table: Table) -> str | None:
    """Of the columns headed like one of stations, the one with the most names that repeat."""
    named = [x for x in table.units if vocabulary.role(x) == "station" and not size(table.units[x])]
    counts = {name: table.cells[name].nunique() for name in named}
    repeating = [name for name in named if 1 < counts[name] <= table.cells[name].count() / 2]
    filled = table.cells.dropna(how="all") if named else table.cells
    single = [name for name in named if counts[name] == 1 and pd.notna(filled[name].iloc[0])]
    return max(repeating or single, key=counts.__getitem__, default=None)


@once_per_table
def station_rows(table: Table, column: str) -> dict[str, np.ndarray]:
    """The places of each station's rows. A name written once holds for the rows below it."""
    cells = table.cells[column]
    cells = cells.mask(cells == column).ffill()  # a repeated header names no station
    names = cells.map({cell: cell_text(cell) for cell in cells.dropna().unique()})
    return dict(names.groupby(names, sort=False).indices)


def own_name(selection: Selection) -> str:
    """What the file calls a series: its station's name, and its column's beyond the quantity."""
    header = selection.get("displacement_column") or selection["north_column"]
    sensor = station_name(header, component="displacement_column" not in selection)
    return f"{selection.get('station') or ''} {sensor}".strip()
