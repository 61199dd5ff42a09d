"""From one station's rows of a table to dated numbers in mm and metres, sorted and unique."""

from typing import Any

import numpy as np
import pandas as pd

from slopecast.errors import SlopecastError
from slopecast.records.export import Export
from slopecast.records.io import vocabulary
from slopecast.records.io.numbers import missing_codes, read_numbers
from slopecast.records.io.quantities import converted, unit_key
from slopecast.records.io.table import Table, once_per_table
from slopecast.records.io.timestamps import Stamps, in_zone, read_times
from slopecast.records.io.units import UNCLEAR, size, spelled_unit
from slopecast.records.repairs import Repairs
from slopecast.records.site import DRIVERS, MOVEMENT_KEYS, Site, setting

MOST_UNDATED = 0.05
"""If a larger share of the rows has numbers but no time, the times were misread."""
MOST_CONFLICTS = 0.25
"""If a larger share of the times has differing readings, the rows mix stations or lack a clock."""


def dated_exports(
    table: Table,
    rows: np.ndarray | None,
    time: tuple[str, ...],
    keys: dict[str, Any],
    site: Site,
    repairs: Repairs,
) -> list[Export]:
    """The columns that `keys` name, for the rows at the places `rows`, or for all.

    Each year of a joined workbook is an export of its own, since it may count from its own zero.
    """
    site = _with_format(site, table)
    rows = np.arange(len(table.cells)) if rows is None else rows
    stamps = in_zone(read_times(table, time, site).rows(rows), site.time_zone)
    wanted = [key for key in (*MOVEMENT_KEYS, "rain_column", "level_column") if keys.get(key)]
    stated = {key: _stated_unit(table, rows, keys[key], site) for key in wanted}
    ahead = None if stamps.ahead is None else stamps.ahead.ffill().bfill()
    times = (stamps.wall if ahead is None else stamps.wall - ahead).to_numpy()

    numbers = {key: _numbers(table, rows, times, key, keys[key], site, repairs) for key in wanted}
    _note_undated(table, time[0], stamps, list(numbers.values()), repairs)
    kept = ~np.isnat(times)
    if keys[wanted[0]] in table.flagged and wanted[0] in MOVEMENT_KEYS:
        kept &= ~table.flagged[keys[wanted[0]]].to_numpy()[rows]
    years = np.zeros(len(rows), int) if table.years is None else table.years.to_numpy()[rows]
    order = _in_time_order(times, kept, years, repairs)

    keys = keys | {"time_unit": stamps.time_unit, "date_order": stamps.date_order}
    for key in wanted:
        sound = _without_codes(numbers[key][order], times[order], key, site, repairs)
        numbers[key], used = converted(sound, key, keys[key], stated[key], site)
        mixed = keys.get(unit_key(key), used[unit_key(key)]) != used[unit_key(key)]
        keys |= used | ({unit_key(key): None} if mixed else {})
    values = pd.DataFrame(numbers, pd.DatetimeIndex(times[order]))
    if ahead is not None:
        ahead = ahead.groupby(times).last()
    rain = size(keys.get("rain_unit"))

    exports = []
    for year in pd.unique(years[order]):
        unique = _one_row_a_time(
            values if table.years is None else values[years[order] == year], repairs
        )
        exports.append(
            Export(
                unique,
                None if ahead is None else ahead.reindex(unique.index).ffill(),
                keys,
                {key: vocabulary.wording(keys[key]) for key in wanted},
                site,
                stated,
                rain_per=pd.Timedelta(seconds=rain.seconds) if rain and rain.seconds else None,
                closing_stamps=table.closing_stamps,
                from_installation=table.from_installation,
                steps=table.steps,
            )
        )
    return exports


def _with_format(site: Site, table: Table) -> Site:
    """The site with the keys that the format fixes, wherever it gives none of its own."""
    fixed = {key: value for key, value in table.keys.items() if getattr(site, key) is None}
    missing = (*site.missing, *table.keys.get("missing", ()))
    return site.model_copy(update=fixed | {"missing": missing}) if table.keys else site


def _stated_unit(table: Table, rows: np.ndarray, column: str, site: Site) -> str | None:
    """The unit typed beside the numbers, or the header's, or that in a column of units."""
    if stated := read_numbers(table, column, site.decimal)[2] or table.units[column]:
        return stated
    if (place := _column_of_units(table)) is None or vocabulary.role(column) in DRIVERS:
        return None
    units = {spelled_unit(str(cell)) for cell in table.cells[place].iloc[rows].dropna().unique()}
    if len(units) > 1 and None not in units:
        raise SlopecastError(f"{place!r} mixes the units {' and '.join(sorted(map(str, units)))}")
    return units.pop() if len(units) == 1 else UNCLEAR


@once_per_table
def _column_of_units(table: Table) -> str | None:
    return next((x for x in table.units if vocabulary.words(x) in ("unit", "units", "单位")), None)


def _numbers(
    table: Table,
    rows: np.ndarray,
    times: np.ndarray,
    key: str,
    column: str,
    site: Site,
    repairs: Repairs,
) -> np.ndarray:
    """A column's numbers, without those that are unreadable or that the file itself rejects."""
    parsed, unreadable, _ = read_numbers(table, column, site.decimal)
    numbers, dated = parsed[rows], ~np.isnat(times)
    repairs.note(times[unreadable[rows] & dated], _reading_column(key), "unreadable")
    if key == "rain_column" and site.rain_kind == "events":
        numbers[table.cells[column].isna().to_numpy()[rows] & dated] = 0
    if column in table.flagged:
        flagged = table.flagged[column].to_numpy()[rows]
        if key not in ("east_column", "up_column"):  # a position is one reading
            repairs.note(times[flagged & dated], _reading_column(key), "flagged")
        numbers[flagged] = np.nan
    return numbers


def _reading_column(key: str) -> str:
    """The column of `readings` that the column named by a site key ends up in."""
    return DRIVERS.get(key.removesuffix("_column"), "displacement_mm")


def _note_undated(
    table: Table, column: str, stamps: Stamps, numbers: list[np.ndarray], repairs: Repairs
) -> None:
    """Rows of totals and notes have no time. Many such rows mean that the times were misread."""
    timeless = stamps.wall.isna()
    if not timeless.any():
        return
    undated = timeless & ~np.isnan(numbers).all(axis=0)
    totals = 3 * (1 if table.years is None else table.years.nunique())
    if undated.sum() > max(totals, MOST_UNDATED * len(undated)) or timeless.all():
        line = undated.idxmax()
        cell = table.cells.at[line, column]
        shown = "an empty cell" if pd.isna(cell) else repr(str(cell)[:40])
        raise SlopecastError(f"line {line}: {shown} in {column!r} gives no valid time")
    repairs.note(stamps.wall.ffill().bfill()[undated], "time", "undated")


def _in_time_order(
    times: np.ndarray, kept: np.ndarray, years: np.ndarray, repairs: Repairs
) -> np.ndarray:
    """The places of the kept rows, oldest first."""
    places = np.flatnonzero(kept)
    back = (np.diff(times[places]) < np.timedelta64(0, "us")) & (np.diff(years[places]) == 0)
    repairs.note(times[places[1:][back]], "time", "unsorted")
    return places[np.argsort(times[places], kind="stable")]


def _without_codes(
    numbers: np.ndarray, times: np.ndarray, key: str, site: Site, repairs: Repairs
) -> np.ndarray:
    coded = missing_codes(numbers, site.missing)
    repairs.note(times[coded], _reading_column(key), "missing code", numbers[coded])
    return np.where(coded, np.nan, numbers)


def _one_row_a_time(values: pd.DataFrame, repairs: Repairs) -> pd.DataFrame:
    """Where a time is given again the later row stands, but a gauge can tip twice in a minute."""
    if values.index.is_unique:
        return values
    if list(values) == ["rain_column"] and not values.index.is_normalized:
        rain = values["rain_column"].dropna()
        if rain.nunique() == 1:
            return values.groupby(level=0).sum(min_count=1)
        if rain.is_monotonic_increasing:
            return values.groupby(level=0).last()
    repairs.note(values.index[values.index.duplicated()], "time", "duplicate")
    differing = values.iloc[:, 0].groupby(level=0).nunique() > 1
    if differing.sum() > max(2, MOST_CONFLICTS * len(differing)):
        key = values.columns[0]
        driver = "" if key in MOVEMENT_KEYS else key.removesuffix("column")
        stations = "" if driver else f"the stations with {setting('station_column')} or "
        raise SlopecastError(
            f"{differing.sum():,} times, from {differing.idxmax()}, each have several readings; "
            f"name {stations}the date and the clock with {setting(f'{driver}time_column')}"
        )
    return values.groupby(level=0).last()
