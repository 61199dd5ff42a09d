"""The noise and resolution of a sensor, estimated from its own readings."""

import numpy as np
import pandas as pd

MAD_TO_SIGMA = 1.4826
"""The standard deviation of a normal variable, over its median absolute deviation."""
FINEST_NOISE_MM = 0.01
"""The least noise that a sensor is taken to have, however alike its readings are."""
SMALLEST_STEP_MM = 1e-6
"""A smaller difference between two readings is a rounding error of the arithmetic."""


def reading_noise(displacement: pd.Series) -> pd.Series:
    """The standard deviation of one reading on a grid, in mm, from the readings so far.

    This is the `scatter` of all readings so far. Where most of them are exactly alike, half the
    sensor's resolution is the floor. NaN until five readings exist.
    """
    known = displacement.dropna()
    sigma = pd.Series(scatter(np.arange(len(known)), known.to_numpy(), len(known)), known.index)
    sigma = sigma.reindex(displacement.index).ffill()
    return sigma.clip(lower=resolution(displacement) / 2)


def scatter(times: np.ndarray, values: np.ndarray, memory: int) -> np.ndarray:
    """After each reading, the noise σ of the last `memory` readings; NaN for the first four.

    Each is compared with the line through its two neighbours, which cancels steady motion. The
    median of those residuals ignores spikes and steps.
    """
    residuals = _scaled_residuals(times, values)
    padded = pd.Series(np.r_[np.nan, np.nan, residuals][: len(values)])
    return MAD_TO_SIGMA * padded.rolling(max(memory, 3), 3).median().to_numpy()


def _scaled_residuals(times: np.ndarray, values: np.ndarray) -> np.ndarray:
    """|xᵢ - (1 - w) xᵢ₋₁ - w xᵢ₊₁| / √(1 + w² + (1 - w)²), which is |N(0, σ)| for white noise.

    The weight w is the share of the time between its neighbours at which reading i was taken.
    """
    share = (times[1:-1] - times[:-2]) / (times[2:] - times[:-2])
    residual = values[1:-1] - values[:-2] - share * (values[2:] - values[:-2])
    return np.abs(residual) / np.sqrt(1 + share**2 + (1 - share) ** 2)


def overall_noise(displacement: pd.Series | np.ndarray) -> float:
    """`reading_noise` once all the readings are in; zero if they are too few to tell."""
    values = np.asarray(displacement, float)
    values = values[~np.isnan(values)]
    if len(values) < 5:
        return 0.0
    sigma = MAD_TO_SIGMA * np.median(_scaled_residuals(np.arange(len(values)), values))
    return float(np.fmax(sigma, _smallest_steps(values)[-1] / 2))


def resolution(displacement: pd.Series) -> pd.Series:
    """The smallest step between readings so far, in mm; zero until there has been a lone step.

    Steps that follow each other in one direction are motion, and say nothing of the sensor.
    """
    known = displacement.dropna()
    smallest = pd.Series(_smallest_steps(known.to_numpy()), known.index)
    return smallest.reindex(displacement.index).ffill().fillna(0.0)


def _smallest_steps(values: np.ndarray) -> np.ndarray:
    steps = np.diff(np.r_[np.full(3, np.nan), values])
    preceding, step, following = steps[:-2], steps[1:-1], steps[2:]
    size = np.where(np.abs(step) > SMALLEST_STEP_MM, np.abs(step), np.nan)
    lone = ~np.isnan(size) & (step * preceding <= 0) & (step * following <= 0)
    return np.where(np.logical_or.accumulate(lone), np.fmin.accumulate(size), np.nan)
