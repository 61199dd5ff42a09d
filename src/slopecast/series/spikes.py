"""Single wild readings: withheld as they arrive, or recognised with hindsight."""

import numpy as np
import pandas as pd

from slopecast.series.calendar import SURVEY_INTERVAL
from slopecast.series.noise import SMALLEST_STEP_MM, overall_noise, reading_noise

SPIKE_SIGMAS = 6.0
"""Normal noise exceeds this once in 500 million readings; heavy-tailed noise seldom does."""


def despiked(displacement: pd.Series, interval: pd.Timedelta) -> pd.Series:
    """Displacement on a grid, with NaN for each jump that no earlier reading supports.

    A reading that leaves the recent course is withheld. The next one either returns or confirms
    the new course, and stands in both cases, so a real acceleration loses one reading at most.
    Surveys are kept whole, since a real step fits between two of them.
    """
    if interval > SURVEY_INTERVAL:
        return displacement
    known = displacement.dropna()
    rows_waited = pd.Series(displacement.index.get_indexer(known.index), known.index).diff()
    recent_step = (known.diff() / rows_waited).rolling(5, min_periods=1).median()
    expected = recent_step.shift() * rows_waited
    noise_of_step = np.sqrt(2) * reading_noise(displacement).shift()[known.index]
    surprising = (known.diff() - expected).abs() > SPIKE_SIGMAS * noise_of_step + 2 * expected.abs()
    withheld = surprising & ~surprising.shift(fill_value=False)
    return known.mask(withheld).reindex(displacement.index)


def running_median(values: np.ndarray, size: int) -> np.ndarray:
    """A centred median that leaves a monotonic series as it is."""
    padded = np.pad(values, size // 2, mode="edge")
    return np.median(np.lib.stride_tricks.sliding_window_view(padded, size), axis=1)


def spike_heights(displacement: pd.Series) -> pd.Series:
    """With hindsight, how far each spike stands off the median of the five readings around it.

    Readings that only rise equal that median, so no acceleration or step is ever a spike.
    """
    known = displacement.dropna()
    values = known.to_numpy()
    course = running_median(values, 5)
    movement_nearby = np.zeros(len(values))
    movement_nearby[1:-1] = np.abs(course[2:] - course[:-2])
    height = values - course
    limit = SPIKE_SIGMAS * overall_noise(values) + movement_nearby + SMALLEST_STEP_MM
    spikes = np.abs(height) > limit
    return pd.Series(height[spikes], known.index[spikes], name=known.name)
