"""The network knows simulated slopes, and the trends know this one. Past errors weigh the two."""

from dataclasses import replace

import numpy as np
import pandas as pd

from slopecast.forecasting.default.cycles import daily_cycle
from slopecast.forecasting.default.network.forecast import network_forecast
from slopecast.forecasting.default.offsets import USUAL_READINGS
from slopecast.forecasting.default.trends import Trends
from slopecast.forecasting.task import Task, with_readings
from slopecast.motion.track import FEWEST_READINGS
from slopecast.series.calendar import DAY
from slopecast.series.noise import FINEST_NOISE_MM

USUAL_LEAD, FEWEST_INTERVALS, MOST_INTERVALS = 7 * DAY, 3, 24
"""The two are compared a week ahead, which is a day on hourly records and three sparse surveys."""
TRIALS_PER_LEAD, TRIALS_KEPT = 3, 500
"""On a daily record these span nearly three years, so they mostly include the last surge."""
SHARPNESS = 3.0
"""Weights go as the squared errors to this power. An RMSE lower by a tenth wins two thirds."""
PRIOR_TRIALS = 15
"""Until the trials outnumber this, the weights stay near a half each."""
JUMP_FACTOR = 8.0
"""A jump is this many times the mean step before it. Noise makes none, and a surge seldom does."""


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

    # A trend takes a sudden jump for speed. So after one it may only slow the network's forecast.
    middle, lower, upper = by_network
    trend = trends.ahead(task.origins, task.horizon) + swing_ahead
    slower = trend.clip(np.minimum(middle, middle[:, :1]), np.maximum(middle, middle[:, :1]))
    trend = slower + _settled(position, task.origins, lead)[:, None] * (trend - slower)
    # A trend knows nothing of the seasons, so it adds less and less beyond the usual lead.
    fading = np.exp(-(task.leads / lead - 1).clip(0))
    shift = share[:, None] * np.cumsum(np.diff(trend - middle, prepend=0) * fading, axis=1)
    shift = shift.clip(lower - middle, upper - middle)
    return np.stack([middle + shift, lower + shift.clip(max=0), upper + shift.clip(0)])


def _trials(task: Task, lead: int) -> Task:
    """Earlier forecasts that a reading has followed, the same whichever task they serve."""
    stride = lead // TRIALS_PER_LEAD
    origins = with_readings(task.record, np.arange(0, task.origins[-1] - lead + 1, stride))
    readings_so_far = task.record.displacement.notna().to_numpy().cumsum()
    origins = origins[readings_so_far[origins + lead] > readings_so_far[origins]]
    due_at_first = origins.searchsorted(task.origins[0] - lead, "right")
    return replace(task, origins=origins[max(0, due_at_first - TRIALS_KEPT) :], horizon=lead)


def _settled(position_mm: np.ndarray, origins: np.ndarray, lead: int) -> np.ndarray:
    """From 0 just after a sudden jump to 1 a few usual leads after it."""
    rows = np.flatnonzero(np.isfinite(position_mm))
    steps = pd.Series(
        np.abs(np.diff(position_mm[rows], prepend=np.nan)) / np.diff(rows, prepend=-1)
    )
    usual = steps.rolling(USUAL_READINGS, FEWEST_READINGS).mean().shift()
    sudden = steps > JUMP_FACTOR * usual.clip(lower=FINEST_NOISE_MM)
    readings = np.arange(len(rows))
    since = readings - np.maximum.accumulate(np.where(sudden, readings, -np.inf))
    return -np.expm1(-((since[rows.searchsorted(origins)] / lead) ** 2))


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
