"""The plain forecasts that any model should beat."""

import numpy as np
import pandas as pd

from slopecast.forecasting.task import Task
from slopecast.records.record import DAY, MONTH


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
    increments = task.record.displacement.diff().to_numpy()
    month = task.time.month.to_numpy() - 1
    overall = pd.Series(increments).expanding().mean().fillna(0).to_numpy()[task.origins]
    usual = np.empty((len(task.origins), 12))
    for each in range(12):
        own = pd.Series(increments).where(month[: len(increments)] == each)
        usual[:, each] = own.expanding().mean().to_numpy()[task.origins]
    usual = np.where(np.isnan(usual), overall[:, None], usual)
    return persistence(task) + np.take_along_axis(usual, month[task.targets], 1).cumsum(axis=1)
