"""Rain and level, past and future, and the water that they leave stored in the slope."""

from typing import NamedTuple

import numpy as np

from slopecast.forecasting.default.cycles import Season
from slopecast.forecasting.task import Task
from slopecast.series.reservoir import linear_reservoir

ANOMALY_DAYS = {"rain_mm": 0.0, "level_m": 90.0}
"""How long a departure from the usual season is expected to last."""
CLIMATE_YEARS = 20


class DriverSeries(NamedTuple):
    """A quantity at each time of the record, and at each target as seen from its origin."""

    past: np.ndarray
    future: np.ndarray
    known: np.ndarray | None = None
    """Where `future` is given, and not merely expected."""

    def stored(self, task: Task, days: float) -> "DriverSeries":
        """What a linear store holds that drains in `days`: s ← k s + (1 - k) input."""
        recession_steps = days / task.record.interval_days
        past = linear_reservoir(self.past, recession_steps)
        future = linear_reservoir(np.vstack([past[task.origins], self.future.T]), recession_steps)
        return DriverSeries(past, future[1:].T)

    def drawdown(self, task: Task, days: float) -> "DriverSeries":
        """How far groundwater that lags this level by `days` stands above it."""
        head = self.stored(task, days)
        return DriverSeries(head.past - self.past, head.future - self.future)

    def delayed(self, task: Task) -> "DriverSeries":
        """The same, one interval late."""
        future = np.column_stack([self.past[task.origins], self.future[:, :-1]])
        return DriverSeries(np.append(self.past[0], self.past[:-1]), future)


def driver(task: Task, column: str) -> DriverSeries | None:
    """Rain or level with every unknown value replaced by its expectation; None without a sensor.

    The expectation is the usual value of the season plus the fading anomaly of the last reading.
    """
    if column not in task.record.readings:
        return None
    measured = task.record.readings[column].reindex(task.time).reset_index(drop=True)
    season = Season(task, measured.to_numpy(), CLIMATE_YEARS)
    overall = measured.expanding().mean().to_numpy()
    fade = np.exp(-task.record.interval_days / ANOMALY_DAYS[column]) if ANOMALY_DAYS[column] else 0

    def usual(positions: np.ndarray, known: np.ndarray) -> np.ndarray:
        seasonal = season.at(positions, known)
        return np.where(np.isnan(seasonal), overall[known], seasonal)

    now, origins = np.arange(len(measured)), task.origins[:, None]
    norm = usual(now, np.maximum(now - 1, 0))
    age = now - np.maximum.accumulate(np.where(measured.notna(), now, 0))
    anomaly = (measured - norm).ffill().to_numpy() * fade**age
    filled = np.where(measured.notna(), measured, norm + anomaly)
    expected = usual(task.targets, origins) + anomaly[origins] * fade**task.leads
    past = filled[: len(task.record.time)]
    if not task.drivers_observed:
        return DriverSeries(past, expected)
    return DriverSeries(past, filled[task.targets], measured.notna().to_numpy()[task.targets])
