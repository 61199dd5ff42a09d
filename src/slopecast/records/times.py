"""From cells to times: any usual spelling of a date, zones, spreadsheet serials, elapsed time."""

import re
import unicodedata
import warnings
from dataclasses import dataclass
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
from dateutil import parser

from slopecast.errors import SlopecastError
from slopecast.records import headers
from slopecast.records.numbers import read_numbers
from slopecast.records.site import Site, setting
from slopecast.records.table import DATE, MONTH_NAME, Table, cell_text, is_value

ZONE_HOURS = {"Z": 0, "UTC": 0, "GMT": 0, "WET": 0, "WEST": 1, "CET": 1, "CEST": 2, "EET": 2}
ZONE_HOURS |= {"EEST": 3, "JST": 9, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13}
ZONE_HOURS |= {"EST": -5, "EDT": -4, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}

CLOCK = re.compile(
    r"T?(?P<half>[上下]午)? ?(?P<hour>\d\d?)(:(?P<minute>\d\d?)(:(?P<second>\d\d?([.,]\d+)?))?|"
    r"(?= ?[AP]M\b))( ?(?P<meridiem>[AP])\.?M\b\.?)?( ?(?P<zone>Z|[A-Z]{3,4})\b)?"
    r"( ?(?P<sign>[-+])(?P<ahead>\d\d?)(:?(?P<ahead_minutes>\d\d))?$)?",
    re.IGNORECASE,
)
_THREE_NUMBERS = re.compile(r"(\d\d?)([-/. ]) ?(\d\d?)\2 ?(\d\d|\d{4})")
_MONTH_AND_YEAR = re.compile(r"(0?[1-9]|1[0-2])\.(19|20)\d\d")
_COMPACT = {6: "%Y%m", 8: "%Y%m%d", 10: "%Y%m%d%H", 12: "%Y%m%d%H%M", 14: "%Y%m%d%H%M%S"}
_PARTS = ("year", "month", "day", "hour", "minute", "second")
_UNIT = "datetime64[us]"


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
    dated |= all(map(_MONTH_AND_YEAR.fullmatch, sample))
    if not rest:
        stamps = _spelled(table.cells[first], site) if dated else _counted(table, first, site)
    elif not dated and re.fullmatch(r"\d{4}(\.0)?年?", sample[0]):
        stamps = _assembled(table.cells[list(columns)])
    else:
        stamps = _joined(read_times(table, (first,), site), table, rest[0])
    return _in_zone(stamps, site.time_zone) if site.time_zone and not stamps.time_unit else stamps


def _spelled(cells: pd.Series, site: Site) -> Stamps:
    if iso := _iso(cells):
        return iso
    date_codes, clock_codes = np.empty((2, len(cells)), np.int32)
    dates: dict[str, int] = {}
    clocks: dict[str, int] = {}
    for row, cell in enumerate(cells.to_numpy()):  # few dates and clocks are distinct
        date, clock = _date_and_clock(str(cell))
        date_codes[row] = dates.setdefault(date, len(dates))
        clock_codes[row] = clocks.setdefault(clock, len(clocks))
    _check_not_swapped(list(dates))
    order = _date_order(list(dates), site)
    days = np.array([_date(date, order) for date in dates], _UNIT)[date_codes]
    since_midnight, ahead = _clocks(list(clocks), clock_codes, cells.index)
    return Stamps(days + since_midnight, ahead, date_order=order)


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
    return Stamps(times.dt.tz_localize(None).astype(_UNIT), ahead)


def _date_and_clock(text: str) -> tuple[str, str]:
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text)
        text = re.sub(
            r"(\d+)[时点](\d*)分?(\d*)秒?", lambda x: f"{x[1]}:{x[2] or 0}:{x[3] or 0}", text
        )
        text = re.sub(r" ?[年月] ?(?=\d)", "-", text)
        text = re.sub(r"[月日号]", " ", text)
    text = text.strip()
    clock = CLOCK.search(text, max(text.find(":") - 6, 0))
    if not clock:
        return text, ""
    return (text[: clock.start()] + text[clock.end() :]).strip(" ,_-"), clock[0].strip()


def _check_not_swapped(dates: list[str]) -> None:
    """A spreadsheet that expects the other order converts the dates up to the 12th only."""
    left = list(filter(_THREE_NUMBERS.fullmatch, dates))
    days = [int(date[8:]) for date in dates if re.fullmatch(r"\d{4}-\d\d-\d\d", date)]
    doubtful = any(_date(date, "dmy") and _date(date, "mdy") for date in left)
    if left and len(set(days)) > 1 and max(days) <= 12 and not doubtful:
        raise SlopecastError(
            f"only dates such as {left[0]!r} were left as text, so a spreadsheet may have swapped "
            "day and month in the others; use the original export"
        )


def _date_order(dates: list[str], site: Site) -> str | None:
    """The only order in which dates such as 01/02/03 make sense, or the site's."""
    numeric = [date for date in dates if _THREE_NUMBERS.fullmatch(date)]
    if not numeric:
        return None
    days = {
        order: pd.Series([_date(x, order) for x in numeric], dtype=_UNIT)
        for order in ("dmy", "mdy", "ymd")
    }
    most = max(read.count() for read in days.values())
    orders = [order for order, read in days.items() if read.count() == most]
    if site.date_order in orders or not most:
        return site.date_order
    if "ymd" in orders:  # a year taken for a day makes time run back and forth
        turns = {order: np.sign(days[order].diff().dt.days).diff().abs().sum() for order in orders}
        spans = {order: days[order].max() - days[order].min() for order in orders}
        best = min(orders, key=turns.__getitem__)
        orders = [x for x in orders if turns[x] == turns[best] or spans[x] < spans[best]]
    if "." in numeric[0] and "dmy" in orders:
        orders = [order for order in orders if order != "mdy"]  # nobody writes 01.31.2024
    if any(not days[order].equals(days[orders[0]]) for order in orders):
        raise SlopecastError(
            f"the order of day and month in dates such as {numeric[-1]!r} is ambiguous; "
            f"say {' or '.join(orders)} with {setting('date_order')}"
        )
    return orders[0]


def _date(text: str, order: str | None) -> datetime | None:
    """The day that `text` names; a month stands for its first day."""
    try:
        if numbers := _THREE_NUMBERS.fullmatch(text):
            year = "%Y" if len(numbers[4]) == 4 else "%y"
            pattern = " ".join({"d": "%d", "m": "%m", "y": year}[part] for part in order or "")
            return datetime.strptime(" ".join(numbers.group(1, 3, 4)), pattern)
        if _MONTH_AND_YEAR.fullmatch(text):
            return datetime.strptime(text, "%m.%Y")
        if short := re.fullmatch(rf"{MONTH_NAME}[-/ ']+(\d\d)", text, re.IGNORECASE):
            return datetime.strptime(short[1] + short[2], "%b%y")
        if re.fullmatch(r"\d{4}([-/.])(1[3-9]|[2-9]\d)\1.*", text):
            return None
        if not (DATE.search(text) or re.fullmatch(r"\d{8}", text)):
            return None
        day = parser.parse(text, default=datetime(1, 1, 1))
    except (ValueError, OverflowError, re.error):
        return None
    return day.replace(tzinfo=None) if day.year > 1 else None


def _clocks(
    texts: list[str], codes: np.ndarray, rows: pd.Index
) -> tuple[pd.Series, pd.Series | None]:
    """Time since midnight, and the zone's lead on UTC where the clocks state one."""
    seconds = np.array([_clock(text) for text in texts])
    since, ahead = (
        pd.Series(pd.to_timedelta(x, unit="s").as_unit("us")[codes], rows) for x in seconds.T
    )
    return since, ahead if ahead.notna().any() else None


def _clock(text: str) -> tuple[float, float]:
    clock = CLOCK.fullmatch(text)
    if not clock:
        return (np.nan if text else 0), np.nan
    hour, minute = int(clock["hour"]), int(clock["minute"] or 0)
    if half := clock["meridiem"] or clock["half"]:
        hour = hour % 12 + 12 * (half in "pP下午")
    since = 3600 * hour + 60 * minute + float((clock["second"] or "0").replace(",", "."))
    hours = ZONE_HOURS.get((clock["zone"] or "").upper(), np.nan)
    if clock["sign"]:
        hours = int(clock["sign"] + "1") * (
            int(clock["ahead"]) + int(clock["ahead_minutes"] or 0) / 60
        )
    return since if since <= 86400 and minute < 60 else np.nan, 3600 * hours


def _joined(days: Stamps, table: Table, column: str) -> Stamps:
    """Dates with their clock column. A date written once holds for the rows below it."""
    codes, cells = pd.factorize(table.cells[column], use_na_sentinel=False)
    texts = [_clock_text(cell, column) for cell in cells]
    since, ahead = _clocks(texts, codes, table.cells.index)
    wall = days.wall.fillna(days.wall.ffill().where(table.cells[column].notna()))
    return Stamps(wall.dt.normalize() + since, ahead, date_order=days.date_order)


def _clock_text(cell: object, column: str) -> str:
    """A clock as text, from a workbook's time, an hour, HHMM, HHMMSS or a fraction of a day."""
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(round(cell.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60}:{seconds}"
    text = "" if pd.isna(cell) else cell_text(cell)
    if re.fullmatch(r"0\.\d+", text):
        return _clock_text(timedelta(seconds=round(float(text) * 86400)), column)
    if not text.isdigit():
        return _date_and_clock(text)[1] or text
    if re.search(r"\b(hours?|hr|h)\b|^小?时$", headers.words(column)) and len(text) <= 2:
        return f"{text}:00"
    return ":".join(
        re.findall("..", text.zfill(6 if "ss" in column.lower() or len(text) > 4 else 4))
    )


def _assembled(cells: pd.DataFrame) -> Stamps:
    """Times from columns of year, month, day and so on. A year written once holds below."""
    text = cells.astype(str).set_axis(_PARTS[: cells.shape[1]], axis=1)
    names = {
        name[:3]: str(n) for n, names in enumerate(parser.parserinfo.MONTHS, 1) for name in names
    }
    text["month"] = text["month"].str[:3].str.title().map(names).fillna(text["month"])
    parts = text.apply(lambda part: pd.to_numeric(part.str.rstrip("年月日时分秒"), errors="coerce"))
    parts = parts.assign(year=parts["year"].ffill(), day=parts.get("day", 1)).dropna()
    return Stamps(pd.to_datetime(parts, errors="coerce").astype(_UNIT).reindex(cells.index))


def _counted(table: Table, column: str, site: Site) -> Stamps:
    """Times from numbers, whose size shows what they count."""
    if not any(map(is_value, table.sample(column))):
        raise SlopecastError(f"{column!r} holds no dates; choose with {setting('time_column')}")
    numbers = read_numbers(table, column, site)[0]
    usual = numbers.median()
    unit = site.time_unit or table.units[column]
    whole = (numbers.dropna() % 1 == 0).all()
    digits = len(f"{usual:.0f}")
    if (
        not site.time_unit
        and whole
        and digits in _COMPACT
        and 1900 < usual / 10 ** (digits - 4) < 2100
    ):
        days = pd.to_datetime(
            numbers.map("{:.0f}".format), format=_COMPACT[digits], errors="coerce"
        )
        if days.count() > 0.9 * numbers.count():
            return Stamps(days.astype(_UNIT))
    for per_second in (1, 1000):
        if 5e8 < usual / per_second < 4e9:
            return Stamps(
                _after("1970", numbers / per_second), pd.Series(timedelta(), numbers.index)
            )
    if unit not in headers.SECONDS:
        if 25569 < usual < 55000 and numbers.quantile(0.02) > 18264:  # a spreadsheet's days
            return Stamps(_after("1899-12-30", (numbers * 86400).round()))
        if numbers.dropna().between(1950, 2100).all():
            return Stamps(_years(numbers, table.cells[column]))
        if headers.words(column) != "time" or "displacement mm" not in map(
            headers.words, table.cells
        ):
            raise SlopecastError(
                f"{column!r} holds numbers, not dates; if they are elapsed time, "
                f"say s, min, h or d with {setting('time_unit')}"
            )
        unit = "s"
    return Stamps(_after("1970", numbers * headers.SECONDS[unit]), time_unit=unit)


def _after(origin: str, seconds: pd.Series) -> pd.Series:
    microseconds = (seconds.where(seconds.abs() < 2e11) * 1e3).round() * 1e3
    return pd.Series(
        np.datetime64(origin, "us") + microseconds.to_numpy().astype("timedelta64[us]"),
        seconds.index,
    )


def _years(numbers: pd.Series, cells: pd.Series) -> pd.Series:
    """Years with a decimal fraction, or with the month after a point, as in 2007.10."""
    year = (numbers // 1).astype("Int64").astype(str)
    typed = cells.astype(str).str.extract(r"\.(\d+)")[0].fillna("01")
    if typed.str.len().max() > 2:
        first = pd.to_datetime(year, format="%Y", errors="coerce").astype(_UNIT)
        days = numbers % 1 * (365 + first.dt.is_leap_year)
        return first + pd.to_timedelta((days * 24).round(), unit="h").astype("timedelta64[us]")
    if typed.str.startswith("0").any() or (typed.eq("11").any() and not typed.eq("10").any()):
        typed = typed.str.ljust(2, "0")  # a spreadsheet drops October's zero
    return pd.to_datetime(year + "-" + typed, format="%Y-%m", errors="coerce").astype(_UNIT)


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
