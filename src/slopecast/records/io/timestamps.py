"""From cells to times: dates with clocks and zones, spreadsheet serials, elapsed time."""

import re
import warnings
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from dateutil import parser

from slopecast.errors import SlopecastError
from slopecast.records.io import vocabulary
from slopecast.records.io.dates import DATE, MONTH_AND_YEAR, STAMP, read_dates
from slopecast.records.io.header_rows import cell_text, is_value
from slopecast.records.io.numbers import read_numbers
from slopecast.records.io.table import Table, once_per_table
from slopecast.records.io.time_of_day import clock_text, date_and_clock, read_clocks, unknown_zone
from slopecast.records.io.units import SECONDS
from slopecast.records.io.years import years_and_months
from slopecast.records.io.zones import lead_on_utc, named_zone, site_zone, stated_zone
from slopecast.records.site import Site, setting

_COMPACT = {6: "%Y%m", 7: "%Y%j", 8: "%Y%m%d"}
_COMPACT |= {10: "%Y%m%d%H", 12: "%Y%m%d%H%M", 14: "%Y%m%d%H%M%S"}
_SERIAL_DAYS = (21916, 55000)  # 1960 to 2050, as a spreadsheet counts
DAY_OF_YEAR = r"doy|yday|jday|julian( day)?|day of (the )?year|day|年积日|日序"
"""The header of the column that follows the year's, where there is none for the month."""
_PARTS = ("year", "month", "day", "hour", "minute", "second")


@dataclass(frozen=True)
class Stamps:
    """Each row's time, NaT where it has none."""

    wall: pd.Series
    """As the file's clock shows it."""
    ahead: pd.Series | None = None
    """How far that clock is ahead of UTC, where its zone is known."""
    time_unit: str | None = None
    """Set where the file counts elapsed time."""
    date_order: str | None = None
    unknown_zone: str | None = None
    """An abbreviation that the file states, and that only the site's zone can settle."""

    def rows(self, places: np.ndarray) -> Self:
        """The times of some rows, by their places in the table."""
        ahead = None if self.ahead is None else self.ahead.iloc[places]
        return replace(self, wall=self.wall.iloc[places], ahead=ahead)


def read_times(table: Table, columns: tuple[str, ...], site: Site) -> Stamps:
    """The times in one column, in a date and a clock column, or in year, month and so on."""
    return _zoned_times(table, columns, _Keys(site.time_unit, site.date_order, site.decimal))


class _Keys(NamedTuple):
    time_unit: str | None
    date_order: str | None
    decimal: str | None


@once_per_table
def _zoned_times(table: Table, columns: tuple[str, ...], site: _Keys) -> Stamps:
    stamps = _times(table, columns, site)
    if stamps.time_unit:
        return stamps
    zones = stated_zone(table, columns)
    for text, rows in () if zones is None else zones.groupby(zones):
        if zone := named_zone(str(text)):
            ahead = lead_on_utc(stamps.wall[rows.index], zone)
            stamps = _with_lead(stamps, ahead.reindex(stamps.wall.index))
        else:
            stamps = replace(stamps, unknown_zone=str(text))
    return stamps


def _times(table: Table, columns: tuple[str, ...], site: _Keys) -> Stamps:
    first, *rest = columns
    sample = table.sample(first)
    if not sample:
        raise SlopecastError(f"{first!r} holds no times")
    dated = sum(map(bool, map(DATE.search, sample))) > len(sample) / 2
    dated |= all(map(MONTH_AND_YEAR.fullmatch, sample))
    if not rest:
        return _spelled(table.cells[first], site) if dated else _counted(table, first, site)
    if dated or not re.fullmatch(r"\d{4}(\.0)?年?", sample[0]):
        return _joined(_times(table, (first,), site), table, rest[0])
    if not re.fullmatch(DAY_OF_YEAR, vocabulary.words(rest[0])):
        return _assembled(table.cells[list(columns)])
    year, day = (_numbers(table, name, site) for name in columns[:2])
    days = Stamps(_day_of_year(year.ffill(), day))
    return _joined(days, table, rest[1]) if rest[1:] else days


def _numbers(table: Table, column: str, site: _Keys) -> pd.Series:
    return pd.Series(read_numbers(table, column, site.decimal)[0], table.cells.index)


def _day_of_year(year: pd.Series, day: pd.Series) -> pd.Series:
    """Day 1 is 1 January, and a fraction is the time of day."""
    first = pd.to_datetime(year.astype("Int64").astype(str), format="%Y", errors="coerce")
    times = first.astype(STAMP) + pd.to_timedelta(((day - 1) * 86400).round(), unit="s")
    return times.where(times.dt.year == year).astype(STAMP)


def _spelled(cells: pd.Series, site: _Keys) -> Stamps:
    if cells.dtype.kind == "M":  # a frame's own times
        wall = cells.dt.tz_localize(None).astype(STAMP)
        return Stamps(wall, wall - cells.dt.tz_convert(None) if cells.dt.tz else None)
    if iso := _iso(cells):
        return iso
    date_codes, clock_codes = np.empty((2, len(cells)), np.int32)
    dates: dict[str, int] = {}
    clocks: dict[str, int] = {}
    for row, cell in enumerate(cells.to_numpy()):  # few dates and clocks are distinct
        date, clock = date_and_clock(str(cell))
        date_codes[row] = dates.setdefault(date, len(dates))
        clock_codes[row] = clocks.setdefault(clock, len(clocks))
    days, order = read_dates(list(dates), site.date_order)
    since_midnight, ahead = read_clocks(list(clocks), clock_codes, cells.index)
    return Stamps(days[date_codes] + since_midnight, ahead, None, order, unknown_zone(list(clocks)))


def _iso(cells: pd.Series) -> Stamps | None:
    """The quick way, for a column wholly in ISO 8601 with at most one zone."""
    filled = cells.dropna()
    if pd.api.types.infer_dtype(filled) not in ("string", "datetime", "date"):
        return None
    try:
        with warnings.catch_warnings(action="error"):  # pandas 2 only warns of mixed zones
            times = pd.to_datetime(filled, format="ISO8601", cache=False).reindex(cells.index)
    except (ValueError, FutureWarning):
        return None
    zone = times.dt.tz
    ahead = pd.Series(zone.utcoffset(None), cells.index) if zone else None
    return Stamps(times.dt.tz_localize(None).astype(STAMP), ahead)


def _joined(days: Stamps, table: Table, column: str) -> Stamps:
    """Dates with their clock column. A date written once holds for the rows below it."""
    codes, cells = pd.factorize(table.cells[column], use_na_sentinel=False)
    texts = [clock_text(cell, column) for cell in cells]
    if any(re.fullmatch(r"0\.\d+", cell_text(cell)) for cell in cells):  # fractions of a day
        texts = [
            "24:00" if cell_text(cell) == "1" else x for cell, x in zip(cells, texts, strict=True)
        ]
    since, ahead = read_clocks(texts, codes, table.cells.index)
    wall = days.wall.fillna(days.wall.ffill().where(table.cells[column].notna()))
    return Stamps(wall.dt.normalize() + since, ahead, None, days.date_order, unknown_zone(texts))


def _assembled(cells: pd.DataFrame) -> Stamps:
    """Times from columns of year, month, day and so on. A year written once holds below."""
    text = cells.astype(str).set_axis(_PARTS[: cells.shape[1]], axis=1)
    names = {
        name[:3]: str(n) for n, names in enumerate(parser.parserinfo.MONTHS, 1) for name in names
    }
    text["month"] = text["month"].str[:3].str.title().map(names).fillna(text["month"])
    parts = text.apply(lambda part: pd.to_numeric(part.str.rstrip("年月日时分秒"), errors="coerce"))
    parts = parts.assign(year=parts["year"].ffill(), day=parts.get("day", 1)).dropna()
    return Stamps(pd.to_datetime(parts, errors="coerce").astype(STAMP).reindex(cells.index))


def _counted(table: Table, column: str, site: _Keys) -> Stamps:
    """Times from numbers: dates where their size shows it, or else elapsed time."""
    if not any(map(is_value, table.sample(column))):
        raise SlopecastError(f"{column!r} holds no dates; choose with {setting('time_column')}")
    numbers = _numbers(table, column, site)
    if re.search(r"\bmjd\b|modified julian", vocabulary.words(column)):
        return Stamps(modified_julian(numbers))
    if not site.time_unit and (stamps := _compact(numbers) or _unix(numbers)):
        return stamps
    unit = site.time_unit or table.units[column]
    if unit not in SECONDS:
        if numbers.quantile([0.02, 0.98]).between(*_SERIAL_DAYS).all():
            return Stamps(_after(table.serial_zero, (numbers * 86400).round()))
        if numbers.dropna().between(1950, 2100).all():
            return Stamps(years_and_months(numbers, table.cells[column]))
        unit = "s"
        is_clean_csv = {"time", "displacement mm"} <= set(map(vocabulary.words, table.cells))
        if not is_clean_csv:
            raise SlopecastError(
                f"{column!r} holds numbers, not dates; if they are elapsed time, "
                f"say s, min, h or d with {setting('time_unit')}"
            )
    return Stamps(_after("1970", numbers * SECONDS[unit]), time_unit=unit)


def modified_julian(days: pd.Series) -> pd.Series:
    """Times from Modified Julian Dates, which count days from 17 November 1858."""
    return _after("1858-11-17", (days * 86400).round())


def _compact(numbers: pd.Series) -> Stamps | None:
    """Digits with nothing between them, such as 20210305."""
    usual = f"{numbers.median():.0f}"
    if len(usual) not in _COMPACT or usual[:2] not in ("19", "20") or (numbers % 1).any():
        return None
    digits = numbers.map("{:.0f}".format)
    times = pd.to_datetime(digits, format=_COMPACT[len(usual)], errors="coerce")
    return Stamps(times.astype(STAMP)) if times.count() > 0.9 * numbers.count() else None


def _unix(numbers: pd.Series) -> Stamps | None:
    """Seconds or milliseconds since 1970, from 1985 on."""
    for seconds in (numbers, numbers / 1000):
        if 5e8 < seconds.median() < 4e9:
            return Stamps(_after("1970", seconds), pd.Series(timedelta(), numbers.index))
    return None


def _after(origin: str, seconds: pd.Series) -> pd.Series:
    milliseconds = (1000 * seconds.where(seconds.abs() < 2e11)).round().to_numpy()
    times = np.datetime64(origin, "us") + milliseconds.astype("timedelta64[ms]")
    return pd.Series(times, seconds.index)


def in_zone(stamps: Stamps, name: str | None) -> Stamps:
    """Give one station's zoneless times the site's zone, where it has one."""
    if stamps.unknown_zone and not name:
        raise SlopecastError(
            f"the zone {stamps.unknown_zone!r} is unknown or names several; "
            f"give it like Asia/Shanghai with {setting('time_zone')}"
        )
    if not name or stamps.time_unit:
        return stamps
    return _with_lead(stamps, lead_on_utc(stamps.wall, site_zone(name)))


def _with_lead(stamps: Stamps, ahead: pd.Series) -> Stamps:
    return replace(stamps, ahead=ahead if stamps.ahead is None else stamps.ahead.fillna(ahead))
