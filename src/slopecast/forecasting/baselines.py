"""The plain forecasts that any model should beat."""

import numpy as np
import pandas as pd

from slopecast.forecasting.task import Task
from slopecast.series.calendar import DAY, MONTH
from slopecast.series.climatology import Climatology


def persistence(task: Task) -> np.ndarray:
    """The slope stays where it was last read."""
    last = task.record.displacement.ffill().to_numpy()[task.origins]
    return np.repeat(last[:, None], task.horizon, axis=1)


def drift(task: Task) -> np.ndarray:
    """The mean velocity of the last 12 months goes on; of the last week on finer records."""
    record = task.record
    window = record.steps(12 * MONTH if record.interval >= MONTH else 7 * DAY)
    read = np.flatnonzero(record.displacement.notna())
    first = read[np.maximum(np.searchsorted(read, task.origins - window, "right") - 1, 0)]
    position = record.displacement.ffill().to_numpy()
    velocity = (position[task.origins] - position[first]) / np.maximum(task.origins - first, 1)
    return persistence(task) + velocity[:, None] * task.leads


def seasonal(task: Task) -> np.ndarray:
    """Each interval adds the mean past increment of its calendar month.

    A month not seen yet adds the mean of all past increments.
    """
    month = task.time.month.to_numpy() - 1
    increments = climatological(task, task.record.displacement.diff(), month)
    return persistence(task) + np.nan_to_num(increments).cumsum(axis=1)


PLAIN_RULES = {"persistence": persistence, "drift": drift, "seasonal": seasonal}


def climatological(task: Task, series: pd.Series, phases: np.ndarray) -> np.ndarray:
    """For each origin and lead, the mean of `series` so far in the target's phase of the year.

    `phases` covers `task.time`. A phase not seen yet gets the mean of all values so far.
    """
    origins = task.origins[:, None]
    in_phase = Climatology(series, phases).at(phases[task.targets], origins)
    overall = series.expanding().mean().to_numpy()[origins]
    return np.where(np.isnan(in_phase), overall, in_phase)
