"""The noise and resolution of a sensor, estimated from its own readings."""

import numpy as np
import pandas as pd

MAD_TO_SIGMA = 1.4826
"""The standard deviation of a normal variable, over its median absolute deviation."""
SMALLEST_STEP_MM = 1e-6
"""A smaller difference between two readings is a rounding error of the arithmetic."""


def reading_noise(displacement: pd.Series) -> pd.Series:
    """The standard deviation of one reading, in mm, as it could be estimated at each time.

    Second differences cancel steady motion and have variance 6σ², and their median ignores
    spikes and steps. Where most of them are exactly zero, half the sensor's resolution is the
    floor. NaN until five readings exist.
    """
    second_differences = displacement.dropna().diff().diff()
    sigma = second_differences.abs().expanding(3).median() * MAD_TO_SIGMA / np.sqrt(6)
    sigma = sigma.reindex(displacement.index).ffill()
    return sigma.clip(lower=resolution(displacement) / 2)


def overall_noise(displacement: pd.Series | np.ndarray) -> float:
    """`reading_noise` once all the readings are in; zero if they are too few to tell."""
    sigma = reading_noise(pd.Series(displacement)).dropna()
    return float(sigma.iloc[-1]) if len(sigma) else 0.0


def resolution(displacement: pd.Series) -> pd.Series:
    """The smallest step between readings so far, in mm; zero until there has been a lone step.

    Steps that follow each other in one direction are motion, and say nothing of the sensor.
    """
    following = displacement.dropna().diff()
    step, preceding = following.shift(1), following.shift(2)
    size = step.abs().where(step.abs() > SMALLEST_STEP_MM)
    lone = size.notna() & (step * preceding <= 0) & (step * following <= 0)
    smallest = size.cummin().where(lone.cummax())
    return smallest.reindex(displacement.index).ffill().fillna(0.0)
