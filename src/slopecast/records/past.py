"""Noise and spikes, judged from the past alone: no value here depends on a later reading."""

import numpy as np
import pandas as pd

from slopecast.records.record import Record

MAD_TO_SIGMA = 1.4826
SPIKE_SIGMAS = 6.0
SLOWEST_DESPIKED = pd.Timedelta(days=3)


def reading_noise(record: Record) -> pd.Series:
    """The standard deviation of one reading, in mm, as it could be estimated at each time.

    Second differences cancel steady motion and have variance 6σ², and their median ignores
    spikes and steps. Where most of them are exactly zero, half the sensor's resolution is the
    floor. NaN until five readings exist.
    """
    steps = record.displacement.dropna().diff()
    sigma = steps.diff().abs().expanding(3).median() * MAD_TO_SIGMA / np.sqrt(6)
    return sigma.reindex(record.time).ffill().clip(lower=resolution(record) / 2)


def resolution(record: Record) -> pd.Series:
    """The smallest lone step between readings so far, in mm; zero until there has been one.

    A step beside another in the same direction is motion, and says nothing of the sensor.
    """
    after = record.displacement.dropna().diff()
    step, before = after.shift(1), after.shift(2)
    lone = (step.abs() > 1e-6) & (step * before <= 0) & (step * after <= 0)
    return step.abs().where(lone).cummin().reindex(record.time).ffill().fillna(0.0)


def despiked(record: Record) -> pd.Series:
    """Displacement, with NaN for each jump that no earlier reading supports.

    A reading that leaves the recent course is withheld. The next one either returns or confirms
    the new course, and stands in both cases, so a real acceleration loses one reading at most.
    Surveys more than three days apart are kept whole: there a real step fits between two readings.
    """
    if record.interval > SLOWEST_DESPIKED:
        return record.displacement
    known = record.displacement.dropna()
    waited = pd.Series(record.time.get_indexer(known.index), known.index).diff()
    expected = (known.diff() / waited).rolling(5, min_periods=1).median().shift() * waited
    allowed = SPIKE_SIGMAS * np.sqrt(2) * reading_noise(record).shift()[known.index]
    surprise = (known.diff() - expected).abs() > allowed + 2 * expected.abs()
    return known.mask(surprise & ~surprise.shift(fill_value=False)).reindex(record.time)
