"""One axis of a station's readings at their true times, with what each showed of the sensor."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from slopecast.series.calendar import DAY
from slopecast.series.noise import FINEST_NOISE_MM, resolution, scatter

FEWEST_READINGS = 5
"""The noise cannot be estimated from fewer."""
NOISE_MEMORY = 200
"""In readings: enough for a steady estimate, and a noisy season is soon forgotten."""
COARSEST_RESOLUTION_MM = 3.0
"""No sensor counts in larger steps, so a larger smallest step is the ground's."""
OUTLIER_SIGMAS = 4.5
"""Normal noise makes a step this large once in 150,000 readings."""
SPARSE_DAYS = 1.9
"""Readings that are usually two days or more apart leave no time to wait for a second one."""


@dataclass(frozen=True)
class Track:
    """Arrays with a value for each reading. None depends on a later reading, except `settled`."""

    days: np.ndarray
    mm: np.ndarray
    spacing: np.ndarray
    """The usual days between the latest readings."""
    noise: np.ndarray
    """The standard deviation of one reading. Uneven movement adds to it."""
    resolution: np.ndarray
    settled: np.ndarray
    """`mm` without lone spikes. Each value is known only once the next reading has come."""
    newest: np.ndarray
    """`mm` as it can be trusted on arrival: a sudden jump waits for the next reading."""

    @classmethod
    def of(cls, days: np.ndarray, mm: np.ndarray) -> Self:
        """From two or more readings, in time order."""
        mm = mm - mm[0]
        waits = np.diff(days, prepend=2 * days[0] - days[1])
        spacing = pd.Series(waits).rolling(7, 1).median().to_numpy()
        smallest_step = resolution(pd.Series(mm)).to_numpy().clip(max=COARSEST_RESOLUTION_MM)
        noise = np.fmax(scatter(days, mm, NOISE_MEMORY), smallest_step / 2).clip(FINEST_NOISE_MM)

        neighbours = np.stack([before(mm), mm, np.append(mm[1:], mm[-1])])
        middle = np.median(neighbours, axis=0)
        settled = np.where(np.abs(mm - middle) > OUTLIER_SIGMAS * noise, middle, mm)

        last_known = before(settled)
        step, earlier_step = mm - last_known, last_known - before(last_known)
        outlier_mm = OUTLIER_SIGMAS * np.sqrt(2) * noise
        under_way = (step * earlier_step > 0) & (np.abs(earlier_step) > outlier_mm / 2)
        sudden = (np.abs(step) > outlier_mm) & ~under_way & (spacing < SPARSE_DAYS)
        newest = np.where(sudden, last_known, mm)
        return cls(days, mm, spacing, noise, smallest_step, settled, newest)

    @classmethod
    def of_series(cls, readings: pd.Series) -> Self:
        """From readings indexed by their times."""
        return cls.of(np.asarray((readings.index - readings.index[0]) / DAY), readings.to_numpy())

    def __len__(self) -> int:
        return len(self.days)

    @property
    def waits(self) -> np.ndarray:
        """The days since the reading before."""
        return np.diff(self.days, prepend=self.days[0] - self.spacing[0])

    @property
    def steps(self) -> np.ndarray:
        """The movement since the reading before; the return from a spike is none."""
        return self.mm - before(self.settled)

    @property
    def past_steps(self) -> np.ndarray:
        """At each reading, the step before the newest, by then known not to be a spike."""
        return before(np.diff(self.settled, prepend=0))

    @cached_property
    def sensor_noise(self) -> np.ndarray:
        """`noise`, but at most twice what the steps against the movement show.

        Uneven sliding makes no such steps, so it does not count here.
        """
        forward, backward = (fading_mean((sign * self.steps).clip(0), 100) for sign in (1, -1))
        from_steps = np.sqrt(np.pi) * np.minimum(forward, backward)  # σ, for white noise
        return np.minimum(self.noise, np.maximum(2 * from_steps, self.resolution / 2))

    @cached_property
    def recent_noise(self) -> np.ndarray:
        """The scatter of the last twelve readings alone."""
        return np.nan_to_num(scatter(self.days, self.mm, 12))

    @cached_property
    def recent_median(self) -> np.ndarray:
        """The median of the last five readings."""
        return pd.Series(self.mm).rolling(FEWEST_READINGS, 1).median().to_numpy()

    @cached_property
    def daily_median(self) -> np.ndarray:
        """The median of the last day's readings, or of the last five where a day has fewer."""
        readings = pd.Series(self.mm, pd.to_timedelta(self.days, "D"))
        of_a_day = readings.rolling(DAY, FEWEST_READINGS).median().to_numpy()
        return np.where(np.isnan(of_a_day), self.recent_median, of_a_day)


def before(values: np.ndarray, lag: int = 1) -> np.ndarray:
    """Each reading's value `lag` readings earlier; the first value stands in before the start.

    >>> before(np.array([1, 2, 3, 4]), 2).tolist()
    [1, 1, 1, 2]
    """
    return values[(np.arange(len(values)) - lag).clip(0)]


def fading_mean(values: np.ndarray, memory: float) -> np.ndarray:
    """The mean so far, in which a value fades by a factor e in `memory` readings."""
    return pd.Series(values).ewm(alpha=-np.expm1(-1 / memory)).mean().to_numpy()
