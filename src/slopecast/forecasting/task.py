"""What every forecasting model is asked, and what it answers."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Integral
from typing import Self

import numpy as np
import pandas as pd

from slopecast.errors import SlopecastError, TooShort
from slopecast.records.record import Record

TRIALS_PER_HORIZON = 4
REMEMBERED_TRIALS = 4000
MOST_ORIGINS = 500
FARTHEST_DAYS = 36_525


@dataclass(frozen=True)
class Task:
    """Forecast `horizon` intervals from each origin, using no later displacement."""

    record: Record
    origins: np.ndarray
    """Rising positions in `record.time`. Those before `start` serve to size the intervals."""
    horizon: int
    start: int
    """The first scored origin. Costly models count their refits from here."""
    step: int = 1
    drivers_observed: bool = False
    """Whether the model may read rain and level up to the time it forecasts."""
    planned: bool = False
    """Whether those drivers are a scenario, whose whole effect is wanted."""

    def __post_init__(self) -> None:
        check_count("horizon", self.horizon)
        if self.horizon * self.record.interval_days > FARTHEST_DAYS:
            raise SlopecastError(f"a horizon of {self.horizon:,} intervals is over a century")

    @property
    def leads(self) -> np.ndarray:
        """1 to `horizon`."""
        return np.arange(1, self.horizon + 1)

    @property
    def targets(self) -> np.ndarray:
        """The positions in `time` to forecast, one row per origin and one column per lead."""
        return self.origins[:, None] + self.leads

    @cached_property
    def time(self) -> pd.DatetimeIndex:
        """The record's grid, continued for one horizon."""
        grid = self.record.time
        return pd.date_range(grid[0], periods=len(grid) + self.horizon, freq=grid.freq, name="time")

    @property
    def observed(self) -> np.ndarray:
        """The raw readings at `targets`. A model may use a row only once its lead has passed."""
        return np.append(self.record.displacement, np.full(self.horizon, np.nan))[self.targets]

    @property
    def stride(self) -> int:
        """The intervals between trials, the past forecasts whose errors are learned from."""
        return max(1, self.horizon // TRIALS_PER_HORIZON)

    def with_trials(self) -> tuple[Self, np.ndarray]:
        """This task with its trials among the origins, and which of those origins are trials.

        Trials are counted from the start of the record, so that a forecast is the same whichever
        backtest it is part of.
        """
        trials = with_readings(self.record, np.arange(0, self.origins[-1] + 1, self.stride))
        due = np.searchsorted(trials, self.origins[0] - self.horizon, "right")
        trials = trials[max(0, due - 3 * REMEMBERED_TRIALS) :]  # a trial has its own memory
        origins = np.union1d(self.origins, trials)
        return replace(self, origins=origins), np.isin(origins, trials)

    def trials_due(self, trials: np.ndarray, lead: int) -> np.ndarray:
        """For each origin, how many of the `trials` had been seen through to `lead`."""
        return np.searchsorted(self.origins[trials], self.origins - lead, "right")


def from_last_reading(record: Record, horizon: int) -> Task:
    """The task of forecasting beyond the last reading."""
    last = with_readings(record, np.arange(len(record.time)))[-1:]
    if not len(last):
        raise TooShort(f"{record.label} has no reading to forecast from")
    return Task(record, last, horizon, int(last[0]))


def recent_origins(record: Record) -> tuple[pd.Timestamp, int]:
    """The middle reading, and the step that leaves at most `MOST_ORIGINS` origins after it."""
    read = record.displacement.dropna().index
    start = read[len(read) // 2]
    return start, -(-len(record.displacement.loc[start:]) // MOST_ORIGINS)


def check_count(name: str, count: object) -> None:
    """Refuse anything but a whole, positive number of intervals."""
    if not isinstance(count, Integral) or int(count) < 1:
        raise SlopecastError(f"{name} must be a whole number of intervals from 1, not {count!r}")


def with_readings(record: Record, positions: np.ndarray) -> np.ndarray:
    """Those of `positions` at which displacement was read: only they can be origins."""
    return positions[record.displacement.notna().to_numpy()[positions]]


Model = Callable[[Task], np.ndarray]
"""Displacement in mm, one row per origin and one column per lead; NaN where it cannot tell.

Two optional attributes: `costly = True` asks for only a few origins before `start`, and
`own_intervals = True` says that the model stacks three such arrays: forecast, lower and upper.
"""
