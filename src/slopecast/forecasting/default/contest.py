"""The network knows simulated slopes, and the trends know this one. Past errors weigh the two."""

from dataclasses import replace

import numpy as np
import pandas as pd

from slopecast.forecasting.default.cycles import daily_cycle
from slopecast.forecasting.default.network.forecast import network_forecast
from slopecast.forecasting.default.trends import Trends
from slopecast.forecasting.task import Task, with_readings
from slopecast.motion.track import FINEST_NOISE_MM
from slopecast.series.calendar import DAY

USUAL_LEAD, FEWEST_INTERVALS, MOST_INTERVALS = 7 * DAY, 3, 24
"""The two are compared a week ahead, which is a day on hourly records and three sparse surveys."""
TRIALS_PER_LEAD, TRIALS_KEPT = 3, 500
"""On a daily record these span nearly three years, so they mostly include the last surge."""
SHARPNESS = 3.0
"""Weights go as the squared errors to this power. An RMSE lower by a tenth wins two thirds."""
PRIOR_TRIALS = 15
"""Until the trials outnumber this, the weights stay near a half each."""


def with_trends(task: Task, by_network: np.ndarray) -> np.ndarray:
    """The network's forecast and bounds, drawn towards the trends by the share they have earned."""
    record = task.record
    lead = int(np.clip(record.steps(USUAL_LEAD), FEWEST_INTERVALS, MOST_INTERVALS))
    trials = _trials(task, lead)
    if not len(trials.origins):
        return by_network
    swing, swing_ahead = daily_cycle(task)
    position = record.displacement.to_numpy() - swing
    trends = Trends(position, np.union1d(task.origins, trials.origins), lead)
    tried = trends.ahead(trials.origins, lead) + daily_cycle(trials)[1]
    share = _trends_share(task, trials, tried, network_forecast(trials)[0])

    # A trend knows nothing of the seasons, so it adds less and less beyond the usual lead.
    middle, lower, upper = by_network
    steps = np.diff(trends.ahead(task.origins, task.horizon) + swing_ahead - middle, prepend=0)
    fading = np.exp(-(task.leads / lead - 1).clip(0))
    shift = share[:, None] * np.cumsum(steps * fading, axis=1)
    return np.stack([middle + shift, lower + shift.clip(max=0), upper + shift.clip(0)])


def _trials(task: Task, lead: int) -> Task:
    """Earlier forecasts that a reading has followed, the same whichever task they serve."""
    stride = lead // TRIALS_PER_LEAD
    origins = with_readings(task.record, np.arange(0, task.origins[-1] - lead + 1, stride))
    readings_so_far = task.record.displacement.notna().to_numpy().cumsum()
    origins = origins[readings_so_far[origins + lead] > readings_so_far[origins]]
    due_at_first = origins.searchsorted(task.origins[0] - lead, "right")
    return replace(task, origins=origins[max(0, due_at_first - TRIALS_KEPT) :], horizon=lead)


def _trends_share(
    task: Task, trials: Task, by_trends: np.ndarray, by_network: np.ndarray
) -> np.ndarray:
    """At each origin, from the trials that had been seen through. It is zero until one has."""
    due = trials.origins.searchsorted(task.origins - trials.horizon, "right")

    def squared_error(forecast: np.ndarray) -> np.ndarray:
        """That of each trial is taken at the last reading within its horizon."""
        squares = pd.DataFrame((trials.observed - forecast) ** 2).ffill(axis=1).iloc[:, -1]
        return np.r_[0, squares.rolling(TRIALS_KEPT, 1).mean()][due] + FINEST_NOISE_MM**2

    count = np.minimum(due, TRIALS_KEPT)
    power = SHARPNESS * count / (count + PRIOR_TRIALS)
    return (count > 0) / (1 + (squared_error(by_trends) / squared_error(by_network)) ** power)
