"""What every forecasting model is asked, and what it answers."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from slopecast.records.record import Record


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

    @property
    def leads(self) -> np.ndarray:
        """1 to `horizon`."""
        return np.arange(1, self.horizon + 1)

    @property
    def targets(self) -> np.ndarray:
        """The positions in `time` to forecast, one row per origin and one column per lead."""
        return self.origins[:, None] + self.leads

    @property
    def time(self) -> pd.DatetimeIndex:
        """The record's grid, continued for one horizon."""
        grid = self.record.time
        return pd.date_range(grid[0], periods=len(grid) + self.horizon, freq=grid.freq, name="time")


Model = Callable[[Task], np.ndarray]
"""Displacement in mm, one row per origin and one column per lead; NaN where it cannot tell.

Two optional attributes: `costly = True` asks for only a few origins before `start`, and
`own_intervals = True` says that the model stacks three such arrays: forecast, lower and upper.
"""
