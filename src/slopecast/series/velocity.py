"""Least-squares velocity over a trailing window, in time proportional to the record."""

import numpy as np
import pandas as pd

from slopecast.series.calendar import DAY, SURVEY_INTERVAL, steps_in


def velocity_window(interval: pd.Timedelta) -> int:
    """Readings in an everyday velocity: two days' worth, within 7 to 288, or three surveys."""
    if interval > SURVEY_INTERVAL:
        return 3
    return int(np.clip(steps_in(2 * DAY, interval), 7, 288))


def window_velocity(
    displacement: pd.Series, window: int, interval_days: float, min_share: float = 0.5
) -> pd.Series:
    """The slope Σ(t - t̄)(x - x̄) / Σ(t - t̄)² of the last `window` readings, in mm/day.

    It is NaN where fewer than `min_share` of them, or fewer than two, were measured.

    >>> window_velocity(pd.Series([0.0, 1.0, None, 3.0, 7.0]), 3, 0.5).tolist()
    [nan, 2.0, 2.0, 2.0, 8.0]
    """
    slope, count, _ = window_fit(displacement.to_numpy(float), window)
    velocity = np.where(count >= min_share * window, slope / interval_days, np.nan)
    return pd.Series(velocity, displacement.index, name="velocity_mm_per_day")


def window_fit(values: np.ndarray, window: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each trailing window: the slope per step, the number of readings, and Σ(t - t̄)².

    Running sums over a whole record lose digits as it grows. Here they restart every `window`
    steps, from a local origin of time and displacement, so precision does not depend on length.
    """
    length = len(values)
    blocks = np.pad(values, (window, -length % window), constant_values=np.nan).reshape(-1, window)
    pairs = np.hstack([blocks[:-1], blocks[1:]])
    known = ~np.isnan(pairs)
    origin = np.take_along_axis(pairs, known.argmax(axis=1, keepdims=True), axis=1)
    x, t = np.where(known, pairs - origin, 0.0), known * np.arange(2.0 * window)

    def total(terms: np.ndarray) -> np.ndarray:
        running = terms.cumsum(axis=1)
        return (running[:, window:] - running[:, :window]).ravel()[:length]

    count, sum_t = total(known), total(t)
    mean_t = sum_t / np.where(count > 1, count, np.nan)
    spread = total(t * t) - mean_t * sum_t
    return (total(t * x) - mean_t * total(x)) / spread, count, spread
