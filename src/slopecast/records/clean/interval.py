"""The step between readings: as users write it, and as a file's times show it."""

import re

import numpy as np
import pandas as pd

from slopecast.errors import SlopecastError
from slopecast.records.site import setting
from slopecast.series.calendar import DAY, MONTH

FIRST_STEPS = 200
"""The interval is judged from this many steps, so that later readings cannot change it."""
REGULAR_SHARE = 0.8
"""Of a logger's steps, so many are whole intervals even with some readings taken by hand."""

SECOND = pd.Timedelta(seconds=1)
_UNITS = {"month": MONTH, "day": DAY, "hour": DAY / 24, "minute": DAY / 1440, "second": SECOND}
_LONG_UNITS = {"week": 7 * DAY, "month": MONTH, "MS": MONTH, "year": 12 * MONTH}
_ROUND_INTERVALS = pd.TimedeltaIndex(
    [SECOND * n for n in (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 20, 30)]
    + [_UNITS["minute"] * n for n in (1, 2, 5, 10, 15, 20, 30)]
    + [_UNITS["hour"] * n for n in (1, 2, 3, 4, 6, 8, 12)]
    + [DAY * n for n in (1, 2, 3, 5, 7, 10, 14)]
    + [MONTH * n for n in (1, 2, 3, 4, 6, 12)]
)


def parse_interval(text: str, key: str = "interval") -> pd.Timedelta:
    """An interval as users write it. A multiple of `MONTH` stands for calendar months.

    >>> parse_interval("10 minutes"), parse_interval("3 months") / MONTH
    (Timedelta('0 days 00:10:00'), 3.0)
    """
    counted = text.strip() if re.match(r"\s*[-\d.]", text) else f"1 {text}"
    try:
        if long := re.fullmatch(r"(\d+) *(week|month|MS|year)s?", counted):
            interval = int(long[1]) * _LONG_UNITS[long[2]]
        else:
            interval = pd.Timedelta(counted.replace("H", "h"))
    except (ValueError, OverflowError):
        interval = pd.Timedelta(0)
    if interval < SECOND / 1000 or not _fits_the_calendar(interval):
        raise SlopecastError(
            f"{setting(key)}: {text!r} is no interval; write it like '10 minutes' or '1 month'"
        )
    return interval


def _fits_the_calendar(interval: pd.Timedelta) -> bool:
    return interval < DAY or not interval % DAY or not interval % MONTH


def spell_interval(interval: pd.Timedelta) -> str:
    """The inverse of `parse_interval`.

    >>> spell_interval(pd.Timedelta(minutes=90))
    '90 minutes'
    """
    name = next((name for name, unit in _UNITS.items() if not interval % unit), "second")
    count = interval / _UNITS[name]
    return f"{count:g} {name}{'' if count == 1 else 's'}"


def telling_times(times: pd.DatetimeIndex, filled: np.ndarray | pd.Series) -> pd.DatetimeIndex:
    """The times that show how often values come: the `filled` ones, or all if those are too few."""
    own = times[filled]
    return times if len(own) <= 8 and len(times) <= 3 * len(own) else own


def regular_interval(times: pd.DatetimeIndex) -> pd.Timedelta | None:
    """The shortest common step, where nearly all are multiples of it; or calendar months."""
    steps = _first_steps(times)
    if not len(steps):
        return None
    if steps.min() >= 28 * DAY:
        return _nearest_round(pd.Timedelta(np.sort(steps)[(len(steps) - 1) // 4]))
    sizes, counts = np.unique(steps, return_counts=True)
    common = sizes[counts >= max(len(steps) / 10, min(counts.max(), 3))]
    if not len(common):
        return None
    step = pd.Timedelta(common[0])
    fits = np.mean(steps % common[0] == np.timedelta64(0, "us")) >= REGULAR_SHARE
    return step if fits and step < 28 * DAY and _fits_the_calendar(step) else None


def infer_interval(times: pd.DatetimeIndex) -> pd.Timedelta:
    """The regular interval, or the round one nearest to the median step; for one time, a day."""
    if regular := regular_interval(times):
        return regular
    steps = _first_steps(times)
    return _nearest_round(pd.Timedelta(np.median(steps))) if len(steps) else DAY


def _first_steps(times: pd.DatetimeIndex) -> np.ndarray:
    """Workbooks blur milliseconds, so steps of minutes or more are rounded to the second."""
    steps = np.diff(np.unique(times.to_numpy()[: FIRST_STEPS + 1]))
    if len(steps) and np.median(steps) > 30 * SECOND and steps.min() > SECOND:
        return (steps + np.timedelta64(500, "ms")).astype("timedelta64[s]").astype(steps.dtype)
    return steps


def _nearest_round(step: pd.Timedelta) -> pd.Timedelta:
    return _ROUND_INTERVALS[np.abs(np.log(_ROUND_INTERVALS / step)).argmin()]


def after(times: pd.DatetimeIndex, interval: pd.Timedelta) -> pd.DatetimeIndex:
    """One interval later; by months, the start of a month."""
    if interval % MONTH:
        return times + interval
    return times.normalize() + pd.offsets.MonthBegin(interval // MONTH)
