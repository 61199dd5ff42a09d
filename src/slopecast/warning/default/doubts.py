"""Readings that look calm, and may not be called so."""

import numpy as np
import pandas as pd

from slopecast.records.record import Record
from slopecast.series.velocity import velocity_window
from slopecast.warning.truth import EVENT_MM_PER_DAY, LEAST_TRAVEL_MM

STUCK = "the sensor repeats one value, which it does not usually do"
BACKWARDS = "moving against the sliding direction; check the site's sign or azimuth"
TOO_EARLY = "too few readings yet to tell this speed from noise"
STUCK_CHANCE = 1e-6


def stuck(record: Record) -> pd.Series:
    """Runs of one value that a sensor which usually scatters would all but never give by chance."""
    steps = record.displacement.dropna().diff().iloc[1:]
    same = steps == 0
    run = same.groupby((~same).cumsum()).cumsum()
    repeats, falls = (
        ((kind.cumsum() + 1) / np.arange(3, len(steps) + 3)).mask(same).ffill()
        for kind in (same, steps < 0)
    )
    flagged = (falls > repeats) & (falls > 0.1) & (repeats**run < STUCK_CHANCE)
    return flagged.reindex(record.time, fill_value=False)


def doubts(record: Record, velocity: pd.Series) -> pd.Series:
    """Why level 0 would mislead at each time, or NaN.

    Backward motion must outlast a window, which the trace of one offset does not.
    """
    window = velocity_window(record.interval)
    least_mm = (10 * record.noise).clip(LEAST_TRAVEL_MM)
    retreating = velocity * window * record.interval_days < -least_mm / 2
    backwards = retreating.rolling(window + 1).min() == 1
    young = record.displacement.notna().cumsum() <= 2 * window
    hurried = young & ~(velocity < EVENT_MM_PER_DAY)
    return (
        pd.Series(np.nan, record.time, object).mask(hurried, TOO_EARLY).mask(backwards, BACKWARDS)
    )
