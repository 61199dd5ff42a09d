"""The default model."""

import numpy as np

from slopecast.forecasting.baselines import drift, seasonal
from slopecast.forecasting.task import Task


def default(task: Task) -> np.ndarray:
    """The mean of the recent drift and the usual season."""
    return (drift(task) + seasonal(task)) / 2
