"""The regular grid, and the row in which each reading is filed."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from slopecast.errors import SlopecastError
from slopecast.records.clean.interval import SECOND, spell_interval
from slopecast.records.site import setting
from slopecast.series.calendar import DAY, MONTH

MAX_ROWS = 12_000_000
_TICKS = {"M": MONTH, "D": DAY, "s": SECOND, "us": SECOND / 10**6}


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
        tick = next(name for name, size in _TICKS.items() if not interval % size)
        tick = "us" if interval < 60 * SECOND else tick
        step = interval // _TICKS[tick]
        first = cls(tick, step, 0)._ticks(times[:5])
        phases, counts = np.unique(first % step, return_counts=True)
        otherwise = first[0] if interval >= DAY else 0
        phase = phases[counts.argmax()] if 2 * counts.max() > len(first) else otherwise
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
    """Refuse times that would stretch the grid far beyond the readings, before it is built.

    A few times at either end are stray if their gap is longer than all the rest of the record,
    and than two years or 100,000 rows.
    """
    if len(times) < 2:
        return
    gaps, rows = np.diff(times.to_numpy()), (times[-1] - times[0]) / interval
    few = min(max(3, len(times) // 100), len(times) // 2)
    cut = 1 + max([*range(few), *range(len(gaps) - few, len(gaps))], key=gaps.__getitem__)
    gap, core = pd.Timedelta(gaps[cut - 1]), times[-few - 1] - times[few]
    if gap > core and gap / interval > 24 and (gap > 730 * DAY or gap / interval > 100_000):
        stray, key = (times[cut - 1], "start") if 2 * cut <= len(times) else (times[cut], "end")
        shown = f"{stray.timestamp():.0f} s" if elapsed else stray
        raise SlopecastError(
            f"the time {shown} lies {gap / DAY:,.0f} days from the other readings; "
            f"correct it, or leave it out with {setting(key)}"
        )
    if rows > min(MAX_ROWS, max(1000 * len(times), 1_000_000)):
        raise SlopecastError(
            f"{len(times):,} readings would need {rows:,.0f} rows of {spell_interval(interval)}; "
            f"check the first and last times, or choose a longer step with {setting('interval')}"
        )
