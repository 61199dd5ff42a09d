"""From cells to times: dates with clocks and zones, spreadsheet serials, elapsed time."""

import re
import warnings
from dataclasses import dataclass
from datetime import timedelta
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
from dateutil import parser

from slopecast.errors import SlopecastError
from slopecast.records.io import vocabulary
from slopecast.records.io.dates import DATE, MONTH_AND_YEAR, STAMP, read_dates
from slopecast.records.io.header_rows import is_value
from slopecast.records.io.numbers import read_numbers
from slopecast.records.io.table import Table
from slopecast.records.io.time_of_day import clock_text, date_and_clock, read_clocks
from slopecast.records.site import Site, setting

_COMPACT = {6: "%Y%m", 8: "%Y%m%d", 10: "%Y%m%d%H", 12: "%Y%m%d%H%M", 14: "%Y%m%d%H%M%S"}
_SERIAL_DAYS = (21916, 55000)  # 1960 to 2050, as a spreadsheet counts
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


def read_times(table: Table, columns: tuple[str, ...], site: Site) -> Stamps:
    """The times in one column, in a date and a clock column, or in year, month and so on."""
    first, *rest = columns
    sample = table.sample(first)
    if not sample:
        raise SlopecastError(f"{first!r} holds no times")
    dated = sum(map(bool, map(DATE.search, sample))) > len(sample) / 2
    dated |= all(map(MONTH_AND_YEAR.fullmatch, sample))
    if not rest:
        stamps = _spelled(table.cells[first], site) if dated else _counted(table, first, site)
    elif not dated and re.fullmatch(r"\d{4}(\.0)?年?", sample[0]):
        stamps = _assembled(table.cells[list(columns)])
    else:
        stamps = _joined(read_times(table, (first,), site), table, rest[0])
    return _in_zone(stamps, site.time_zone) if site.time_zone and not stamps.time_unit else stamps


def _spelled(cells: pd.Series, site: Site) -> Stamps:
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
    return Stamps(days[date_codes] + since_midnight, ahead, date_order=order)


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
    since, ahead = read_clocks(texts, codes, table.cells.index)
    wall = days.wall.fillna(days.wall.ffill().where(table.cells[column].notna()))
    return Stamps(wall.dt.normalize() + since, ahead, date_order=days.date_order)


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


def _counted(table: Table, column: str, site: Site) -> Stamps:
    """Times from numbers: dates where their size shows it, or else elapsed time."""
    if not any(map(is_value, table.sample(column))):
        raise SlopecastError(f"{column!r} holds no dates; choose with {setting('time_column')}")
    numbers = read_numbers(table, column, site)[0]
    if not site.time_unit and (stamps := _compact(numbers) or _unix(numbers)):
        return stamps
    unit = site.time_unit or table.units[column]
    if unit not in vocabulary.SECONDS:
        if numbers.quantile([0.02, 0.98]).between(*_SERIAL_DAYS).all():
            return Stamps(_after("1899-12-30", (numbers * 86400).round()))
        if numbers.dropna().between(1950, 2100).all():
            return Stamps(_years(numbers, table.cells[column]))
        unit = "s"
        if not {"time", "displacement mm"} <= set(
            map(vocabulary.words, table.cells)
        ):  # a clean CSV
            raise SlopecastError(
                f"{column!r} holds numbers, not dates; if they are elapsed time, "
                f"say s, min, h or d with {setting('time_unit')}"
            )
    return Stamps(_after("1970", numbers * vocabulary.SECONDS[unit]), time_unit=unit)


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


def _years(numbers: pd.Series, cells: pd.Series) -> pd.Series:
    """Years with a decimal fraction, or with the month after a point, as in 2007.10."""
    year = (numbers // 1).astype("Int64").astype(str)
    typed = cells.astype(str).str.extract(r"\.(\d+)")[0].fillna("01")
    if typed.str.len().max() > 2:
        first = pd.to_datetime(year, format="%Y", errors="coerce").astype(STAMP)
        days = numbers % 1 * (365 + first.dt.is_leap_year)
        return first + pd.to_timedelta((days * 24).round(), unit="h").astype("timedelta64[us]")
    if typed.str.startswith("0").any() or (typed.eq("11").any() and not typed.eq("10").any()):
        typed = typed.str.ljust(2, "0")  # a spreadsheet drops October's zero
    return pd.to_datetime(year + "-" + typed, format="%Y-%m", errors="coerce").astype(STAMP)


def _in_zone(stamps: Stamps, name: str) -> Stamps:
    """Give zoneless times their zone. Of an hour that occurs twice, summer time comes first."""
    try:
        zone = ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise SlopecastError(
            f"{setting('time_zone')}: {name!r} is no zone; write it like Asia/Shanghai"
        ) from None
    wall = stamps.wall
    newest_first = wall.diff().median() < timedelta()
    summer = ~wall.duplicated(keep="last" if newest_first else "first").to_numpy()
    local = wall.dt.tz_localize(zone, ambiguous=summer, nonexistent=timedelta(hours=1))
    ahead = wall - local.dt.tz_convert(None)
    ahead = ahead if stamps.ahead is None else stamps.ahead.fillna(ahead)
    return Stamps(wall, ahead, date_order=stamps.date_order)
