"""The regular grid: its interval, its rows, and the row in which each reading is filed."""

import re
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from slopecast.errors import SlopecastError
from slopecast.records.record import DAY, MONTH
from slopecast.records.site import setting

MAX_ROWS = 12_000_000
FIRST_STEPS = 200
"""The interval is judged from this many steps, so that later readings cannot change it."""

SECOND = pd.Timedelta(seconds=1)
_UNITS = {"month": MONTH, "day": DAY, "hour": DAY / 24, "minute": DAY / 1440, "second": SECOND}
_USUAL = pd.TimedeltaIndex(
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
    long = {"month": MONTH, "week": 7 * DAY, "year": 12 * MONTH, "MS": MONTH}
    count, unit = re.fullmatch(r"\s*([\d.]*)\s*(.*?)s?\s*", text, re.DOTALL).groups()  # type: ignore[union-attr]
    try:
        if unit in long:
            interval = int(count or 1) * long[unit]
        else:
            interval = (
                pd.Timedelta(("" if count else "1") + text.replace("H", "h"))
                if not text.strip().isdigit()
                else None
            )
    except (ValueError, OverflowError):
        interval = None
    if (
        interval is None
        or not interval >= SECOND / 1000
        or (interval > DAY and interval % DAY and interval % MONTH)
    ):
        raise SlopecastError(
            f"{setting(key)}: {text!r} is no interval; write it like '10 minutes' or '1 month'"
        )
    return interval


def spell_interval(interval: pd.Timedelta) -> str:
    """The inverse of `parse_interval`.

    >>> spell_interval(pd.Timedelta(minutes=90))
    '90 minutes'
    """
    name = next((name for name, unit in _UNITS.items() if not interval % unit), "second")
    count = interval / _UNITS[name]
    return f"{count:g} {name}{'' if count == 1 else 's'}"


def telling_times(values: pd.Series | pd.DataFrame) -> pd.DatetimeIndex:
    """The times that show how often values come: their own, or the rows' if they are too few."""
    own = values.dropna().index
    return values.index if len(own) <= 8 and len(values) <= 3 * len(own) else own


def regular_interval(times: pd.DatetimeIndex) -> pd.Timedelta | None:
    """The shortest common step, where nearly all are multiples of it; or calendar months."""
    steps = _first_steps(times)
    if steps.empty:
        return None
    if steps.min() >= 28 * DAY:
        return _nearest_usual(steps.quantile(0.25, interpolation="lower"))
    counts = steps.value_counts()
    step = counts.index[counts >= max(len(steps) / 10, min(counts.max(), 3))].min()
    fits = pd.notna(step) and (steps % step == pd.Timedelta(0)).mean() >= 0.8
    return step if fits and step < 28 * DAY and not (step > DAY and step % DAY) else None


def infer_interval(times: pd.DatetimeIndex) -> pd.Timedelta:
    """The regular interval, or the usual one nearest to the median step; for one time, a day."""
    steps = _first_steps(times)
    return regular_interval(times) or (DAY if steps.empty else _nearest_usual(steps.median()))


def _first_steps(times: pd.DatetimeIndex) -> pd.Series:
    steps = times[: FIRST_STEPS + 1].unique().to_series().diff().dropna()
    return steps.dt.round("s") if steps.median() > 30 * SECOND and steps.min() > SECOND else steps


def _nearest_usual(step: pd.Timedelta) -> pd.Timedelta:
    return _USUAL[np.abs(np.log(_USUAL / step)).argmin()]


def after(times: pd.DatetimeIndex, interval: pd.Timedelta) -> pd.DatetimeIndex:
    """One interval later; by months, the start of a month."""
    if interval % MONTH:
        return times + interval
    return times.normalize() + pd.offsets.MonthBegin(interval // MONTH)


@dataclass(frozen=True)
class Grid:
    """Rows a fixed number of ticks apart. A tick is a month, a day or a fraction of a second."""

    tick: str
    step: int
    origin: int

    @classmethod
    def starting(cls, times: pd.DatetimeIndex, interval: pd.Timedelta) -> Self:
        """The grid whose first row holds the first reading.

        It keeps to the phase that most of the first five readings share, such as half past the
        hour; failing that to round times, or to the first reading where days or more apart.
        """
        sizes = {
            "M": MONTH,
            "D": DAY,
            "s": SECOND if interval >= 60 * SECOND else DAY,
            "us": SECOND / 10**6,
        }
        tick = next(name for name, size in sizes.items() if not interval % size)
        step = interval // sizes[tick]
        first = cls(tick, step, 0)._ticks(times[:5])
        phases, counts = np.unique(first % step, return_counts=True)
        phase = (
            phases[counts.argmax()]
            if 2 * counts.max() > len(first)
            else first[0] * (interval >= DAY)
        )
        return cls(tick, step, int(first[0] + (phase - first[0]) % step))

    def rows(self, times: pd.DatetimeIndex) -> np.ndarray:
        """The first row not before each time. A day or month counts as one moment."""
        return -(-self._ticks(times) // self.step)

    def rows_of_readings(self, times: pd.DatetimeIndex) -> np.ndarray:
        """Like `rows`, for a series that aims at the grid and misses it a little.

        Readings just before and just after their hour would share rows and leave others empty.
        So once lateness is a habit, each goes to the row after its nearest one.
        """
        rows, ticks = self.rows(times), self._ticks(times)
        if self.step == 1:
            return _early_surveys(times, rows) if self.tick == "M" else rows
        nearest = (2 * ticks + self.step) // (2 * self.step)
        if (rows == nearest).all():
            return rows
        late = pd.Series(rows > nearest).rolling(48, min_periods=1)
        habit = (late.mean() >= 0.1) & (late.sum() >= 2)
        apart = np.diff(ticks, prepend=ticks[0]) > 0.6 * self.step
        return np.maximum.accumulate(np.where(habit & apart, nearest + 1, rows))

    def off_grid(self, times: pd.DatetimeIndex, rows: np.ndarray) -> np.ndarray:
        """Which readings are filed under another time than their own."""
        return self._ticks(times) != rows * self.step

    def index(self, count: int) -> pd.DatetimeIndex:
        """The times of the first `count` rows."""
        first = pd.Timestamp(np.datetime64(self.origin, self.tick))  # type: ignore[call-overload]
        whole = {"M": pd.offsets.MonthBegin, "D": pd.offsets.Day}.get(self.tick)
        step = whole(self.step) if whole else pd.Timedelta(self.step, self.tick)
        return pd.date_range(first, periods=count, freq=step, name="time", unit="us")

    def _ticks(self, times: pd.DatetimeIndex) -> np.ndarray:
        exact = times.round("s") if self.tick == "s" else times  # workbooks blur milliseconds
        return exact.to_numpy().astype(f"datetime64[{self.tick}]").astype(np.int64) - self.origin


def _early_surveys(times: pd.DatetimeIndex, rows: np.ndarray) -> np.ndarray:
    """Where surveys aim at the start of the month, one taken just before it belongs to it."""
    aim = pd.Series(times.day <= 7).expanding().mean().shift() >= 0.25
    waited = times.to_series().diff().to_numpy() >= 20 * DAY
    for n in np.flatnonzero(aim & waited & (times.day >= 24)):
        rows[n] += rows[n] == rows[n - 1]
    return np.maximum.accumulate(rows)


def check_span(times: pd.DatetimeIndex, interval: pd.Timedelta, *, elapsed: bool) -> None:
    """Refuse times that would stretch the grid far beyond the readings, before it is built."""
    if len(times) < 2:
        return
    gaps = np.diff(times.to_numpy())
    cut = int(gaps.argmax()) + 1
    gap, span = pd.Timedelta(gaps[cut - 1]), times[-1] - times[0]
    few = min(cut, len(times) - cut) <= max(3, len(times) / 100)
    far = gap > span - gap and (gap > 730 * DAY or gap / interval > 100_000) and gap / interval > 24
    rows = span / interval
    if (few and far) or (rows > MAX_ROWS and gap > span / 10):
        stray, key = (times[cut - 1], "start") if 2 * cut <= len(times) else (times[cut], "end")
        shown = f"{stray.timestamp():.0f} s" if elapsed else stray
        raise SlopecastError(
            f"the time {shown} lies {gap / DAY:,.0f} days from the other readings; "
            f"correct it, or leave it out with {setting(key)}"
        )
    if rows > min(MAX_ROWS, max(1000 * len(times), 1_000_000)):
        raise SlopecastError(
            f"{len(times):,} readings would need {rows:,.0f} rows of {spell_interval(interval)}; "
            f"choose a longer step with {setting('interval')}"
        )
