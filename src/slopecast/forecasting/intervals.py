"""90% intervals for any model, from the errors it had made by each origin."""

import numpy as np
import pandas as pd

from slopecast.forecasting.baselines import persistence
from slopecast.forecasting.task import REMEMBERED_TRIALS, Task
from slopecast.series.coverage import COVERAGE
from slopecast.series.noise import FINEST_NOISE_MM

SHARE_OF_PACE, LEAST_SCALE = 0.55, 0.7
"""The scale is this share of the movement expected, plus at least this share of the noise."""
RECENT_TRIALS, LARGEST_RECENT, CALM_FLOOR = 8, 2.5, 0.3
"""It also follows the errors of about this many latest trials. Each counts up to this many scales,
and the floor keeps a quiet spell from closing the interval. All five were set for 90% coverage."""
LARGEST_MULTIPLE = 5.0
"""The surprise of an onset, measured on the scale of rest, is no guide once the scale has grown."""
UPHILL_SIGMAS = 2.5
"""One reading in 25 lies this far below the one before through noise alone."""
PRIOR_MULTIPLE = 2.0
PRIOR_TRIALS = 5
"""Until errors are many, bounds lean on `PRIOR_MULTIPLE` scales, which counts as this many."""


def bounds(task: Task, forecast: np.ndarray, trials: np.ndarray) -> np.ndarray:
    """Lower and upper bounds, stacked. `trials` marks the origins whose errors count.

    Each error is divided by a scale known at its origin: the usual error, plus a share of the
    movement expected, times a factor for how large such ratios have been lately. The bounds are
    the present scale times the 5% and 95% points of past ratios at that lead. So they widen as
    soon as the slope is fast, before any large error has been seen. NaN until the noise is known.
    """
    due = np.column_stack([task.trials_due(trials, lead) for lead in task.leads])
    overlap = np.maximum(1, task.leads / task.stride)

    def known(by_trial: pd.DataFrame) -> np.ndarray:
        """A running statistic of the trials, as it stood at each origin."""
        padded = np.pad(by_trial.to_numpy(float), ((1, 0), (0, 0)), constant_values=np.nan)
        return np.take_along_axis(padded, due, axis=0)

    def ratios(scale: np.ndarray | float) -> pd.DataFrame:
        return pd.DataFrame(((task.observed - forecast) / np.where(scale, scale, np.nan))[trials])

    usual = known(ratios(1.0).abs().rolling(REMEMBERED_TRIALS, min_periods=1).median())
    noise = task.record.noise.to_numpy()[task.origins, None].clip(FINEST_NOISE_MM)
    scale = np.maximum(np.nan_to_num(usual), LEAST_SCALE * noise) + SHARE_OF_PACE * _pace(
        task, forecast
    )
    lately = (
        ratios(scale)
        .abs()
        .clip(upper=LARGEST_RECENT)
        .ewm(halflife=RECENT_TRIALS * overlap[-1] ** 0.5, ignore_na=True)
    )
    scale *= np.sqrt(CALM_FLOOR + np.nan_to_num(known(lately.mean()), nan=1))

    past = ratios(scale).rolling(REMEMBERED_TRIALS, min_periods=1)
    count = np.nan_to_num(known(past.count())) / overlap
    trust = count / (count + PRIOR_TRIALS)

    def bound(side: int) -> np.ndarray:
        seen = side * np.nan_to_num(known(past.quantile((1 + side * COVERAGE) / 2)))
        seen = seen.clip(max=LARGEST_MULTIPLE)
        reach = scale * (trust * seen + (1 - trust) * PRIOR_MULTIPLE).clip(0)
        return forecast + side * np.maximum.accumulate(reach, axis=1)  # never narrower further on

    return np.stack([bound(-1), bound(1)])


def not_far_uphill(task: Task, stacked: np.ndarray) -> np.ndarray:
    """Raise each lower bound to the largest retreat that the record has shown, plus its noise."""
    middle, lower, upper = stacked
    position, noise = task.record.displacement.ffill(), task.record.noise.clip(FINEST_NOISE_MM)
    retreat = (position.cummax() - position).cummax() + UPHILL_SIGMAS * noise
    last = np.minimum(persistence(task), middle)
    return np.stack(
        [middle, np.maximum(lower, last - retreat.to_numpy()[task.origins, None]), upper]
    )


def _pace(task: Task, forecast: np.ndarray) -> np.ndarray:
    """The movement to expect: mostly the model's, and in part that of the latest readings."""
    last, position = persistence(task), task.record.displacement.ffill().to_numpy()
    back = np.maximum(1, np.round(0.4 * task.leads)).astype(int)
    earlier = position[np.maximum(task.origins[:, None] - back, 0)]
    latest = np.nan_to_num(last - earlier) * task.leads / back
    return 0.8 * (forecast - last).clip(0) + 0.2 * latest.clip(0)
