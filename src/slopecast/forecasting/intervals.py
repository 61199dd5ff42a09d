"""90% intervals for any model, from the errors it had made by each origin."""

import numpy as np
import pandas as pd

from slopecast.forecasting.baselines import persistence
from slopecast.forecasting.task import Task
from slopecast.records.past import reading_noise

COVERAGE = 0.9


def bounds(task: Task, forecast: np.ndarray, trials: np.ndarray) -> np.ndarray:
    """Lower and upper bounds, stacked. `trials` marks the origins whose errors count."""
    observed = np.append(task.record.displacement, np.full(task.horizon, np.nan))[task.targets]
    noise = reading_noise(task.record).to_numpy()[task.origins, None]
    scale = 3 * noise + np.abs(forecast - persistence(task)) + 1e-9
    errors = pd.DataFrame((np.abs(observed - forecast) / scale)[trials])
    width = errors.expanding(5).quantile(COVERAGE, "higher").shift()
    width.loc[len(width)] = errors.quantile(COVERAGE, interpolation="higher")
    due = np.searchsorted(task.origins[trials], task.origins[:, None] - task.leads, "right")
    half = scale * np.take_along_axis(width.to_numpy(), due, 0)
    return np.stack([forecast - half, forecast + half])
