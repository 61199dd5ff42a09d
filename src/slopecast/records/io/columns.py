"""Which of a table's columns hold the time, the stations, displacement, rain and level."""

import re
from collections.abc import Callable

import pandas as pd

from slopecast.errors import SlopecastError
from slopecast.records.io import vocabulary
from slopecast.records.io.dates import DATE
from slopecast.records.io.header_rows import cell_text, is_value
from slopecast.records.io.table import Table, listing
from slopecast.records.io.time_of_day import CLOCK
from slopecast.records.site import COMPONENT_KEYS, MOVEMENT_KEYS, Site, setting

DRIVER_ROLES = {"rain": ("rain",), "level": ("level", "piezometer", "head")}

_BARE_CLOCK = re.compile(r"0\.\d+|\d{1,4}|\d+[时点].*")
_CALENDAR = (
    "year|yr|yyyy|年份?",
    "month|mon?|月份?",
    "day|dd|日",
    "hour|hr|hh|小?时",
    "minute|min|分",
    "second|sec|秒",
)


def time_columns(table: Table, given: tuple[str, ...] | None) -> tuple[str, ...]:
    """The column of times; or the date and the clock; or year, month and so on."""
    if given:
        return tuple(table.find(name, "time_column") for name in given)
    dates = [name for name in table.cells if _mostly(DATE.search, table, name)]
    clocks = [name for name in table.cells if name not in dates and _is_clock(table, name)]
    parts = [_titled(table, pattern) for pattern in _CALENDAR]
    if not dates and parts[0] and parts[1]:
        return tuple(part[0] for part in parts[: [*parts, []].index([])])
    named = [name for name in table.cells if vocabulary.role(name) == "time" and name not in clocks]
    named = [name for name in named if _mostly(is_value, table, name)]
    choices = [name for name in dates if name in named] or dates or named
    if not choices:
        raise SlopecastError(
            f"no column of times among {listing(table.cells)}; "
            f"name it with {setting('time_column')}"
        )
    timed = [name for name in choices if _has_clock(table, name)]
    date = _only(timed or choices, "times", "time_column")
    clocks = clocks or (parts[3] if date not in parts[3] else [])
    return (date,) if timed or not clocks else (date, _only(clocks, "clocks", "time_column"))


def _titled(table: Table, pattern: str) -> list[str]:
    return [name for name in table.cells if re.fullmatch(pattern, vocabulary.words(name))]


def _mostly(test: Callable[[str], object], table: Table, column: str) -> bool:
    sample = table.sample(column)
    return sum(bool(test(cell)) for cell in sample) > len(sample) / 2


def _is_clock(table: Table, column: str) -> bool:
    if _mostly(CLOCK.fullmatch, table, column) or vocabulary.words(column).startswith("hhmm"):
        return True
    beside_date = bool(_titled(table, "date|日期")) and column in _titled(table, "time|时间|时刻")
    return beside_date and _mostly(_BARE_CLOCK.fullmatch, table, column)


def _has_clock(table: Table, column: str) -> bool:
    clocks = (re.search(r"\d\d?:\d\d", cell) for cell in table.sample(column))
    return any(clock and clock[0].strip("0:") for clock in clocks)


def _only(columns: list[str], what: str, key: str) -> str:
    if len(columns) > 1:
        raise SlopecastError(
            f"{listing(columns)} may each hold the {what}; choose with {setting(key)}"
        )
    return columns[0]


def _numeric(table: Table) -> list[str]:
    """The columns with numbers, other than times."""
    return [
        name
        for name in table.cells
        if vocabulary.role(name) != "time"
        and any(map(is_value, table.sample(name)))
        and not _mostly(DATE.search, table, name)
    ]


def driver_column(table: Table, driver: str, site: Site, *, own_file: bool) -> str | None:
    """The column of rain or level. Beside displacement, a piezometer is used only when named."""
    key = f"{driver}_column"
    if (named := getattr(site, key)) is not None:
        return table.find(named, key) if named else None
    roles = DRIVER_ROLES[driver] if own_file else (driver,)
    fitting = [name for name in _numeric(table) if vocabulary.role(name) in roles]
    if own_file and not fitting:
        fitting = [name for name in _numeric(table) if vocabulary.role(name) is None]
        if len(fitting) != 1:
            raise SlopecastError(
                f"no column of {driver} among {listing(table.cells)}; name it with {setting(key)}"
            )
    clean = [name for name in fitting if name in ("rain_mm", "level_m")]
    plain = [
        x
        for x in fitting
        if not re.search(r"\b(change|diff|delta)\b|变[化幅]", vocabulary.words(x))
    ]
    each_interval = [name for name in plain if not vocabulary.says_total(name)]
    fitting = clean or each_interval or plain
    return _only(fitting, driver, key) if fitting else None


def sensors(table: Table, site: Site) -> dict[str, dict[str, str]]:
    """Each series of displacement in the table, by name, as the site keys that select it."""
    named = {key: table.find(name, key) for key in MOVEMENT_KEYS if (name := getattr(site, key))}
    if named:
        if set(named) not in ({*MOVEMENT_KEYS[:1]}, {*COMPONENT_KEYS[:2]}, {*COMPONENT_KEYS}):
            raise SlopecastError("name either displacement_column, or north_column and east_column")
        return {"": named}
    taken = (site.rain_column, site.level_column, site.station_column, *(site.time_column or ()))
    free = [name for name in _numeric(table) if name not in taken]
    moving = [name for name in free if vocabulary.role(name) == "displacement"]
    unnamed = [name for name in free if _may_be_station(table, name)]
    if vectors := _vectors(_totals(list(filter(vocabulary.component, moving + unnamed)))):
        return vectors
    if "displacement_mm" in moving:
        moving = ["displacement_mm"]
    found = _totals(moving or _likely_stations(table, unnamed, site))
    vertical = [name for name in found if (part := vocabulary.component(name)) and part[0] == "up"]
    found = [name for name in found if name not in vertical] or vertical
    if any(map(vocabulary.says_version, found)):
        _only(found, "displacement", "displacement_column")
    return {name: {"displacement_column": name} for name in found}


def _may_be_station(table: Table, column: str) -> bool:
    role = vocabulary.role(column)
    if role == "station":
        return table.units[column] in vocabulary.MILLIMETRES
    return role is None and not column.startswith("column ")  # a row number has no header


def _likely_stations(table: Table, unnamed: list[str], site: Site) -> list[str]:
    """Columns that name no quantity count where nothing suggests another kind of file."""
    lengths = [name for name in unnamed if table.units[name] in vocabulary.MILLIMETRES]
    numbered = [name for name in lengths or unnamed if re.search(r"\d", name)]
    alone = len(unnamed) == 1 and (site.unit or vocabulary.says_total(unnamed[0]))
    if lengths == unnamed or alone:
        return unnamed
    return numbered if numbered == (lengths or unnamed) else []


def _totals(columns: list[str]) -> list[str]:
    """Running totals, where the file has them beside increments."""
    called = [name for name in columns if vocabulary.says_total(name)]
    return called or [name for name in columns if not vocabulary.says_increments(name)] or columns


def _vectors(columns: list[str]) -> dict[str, dict[str, str]]:
    """Columns that differ only in the direction they name, where both north and east exist."""
    groups: dict[str, dict[str, str]] = {}
    for name in columns:
        if found := vocabulary.component(name):
            groups.setdefault(found[1], {})[f"{found[0]}_column"] = name
    return {name: keys for name, keys in groups.items() if set(COMPONENT_KEYS[:2]) <= set(keys)}


def station_column(table: Table, site: Site) -> str | None:
    """The column that tells apart the stations of a long table."""
    if site.station_column:
        return table.find(site.station_column, "station_column")
    named = [x for x in table.cells if vocabulary.role(x) == "station" and not table.units[x]]
    counts = {name: table.cells[name].nunique() for name in named}
    repeating = [name for name in named if 1 < counts[name] <= table.cells[name].count() / 2]
    repeating = repeating or [name for name in named if site.station and counts[name] == 1]
    return max(repeating, key=counts.__getitem__, default=None)


def station_names(table: Table, column: str) -> pd.Series:
    """Each row's station. A name written once holds for the rows below it."""
    cells = table.cells[column].ffill()
    return cells.map({cell: cell_text(cell) for cell in cells.dropna().unique()})
