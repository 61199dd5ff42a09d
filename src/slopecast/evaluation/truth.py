"""What the slope really did, for scoring. This uses hindsight, so no forward result may."""

import numpy as np
import pandas as pd

from slopecast.records.record import Record
from slopecast.series.calendar import DAY, SURVEY_INTERVAL
from slopecast.series.spells import spell_numbers
from slopecast.series.velocity import window_velocity

EVENT_MM_PER_DAY = 4.4
"""1.6 m a year, where "very slow" ends and "slow" begins on Cruden and Varnes' scale."""
STILL_MM_PER_DAY = 1.0
"""Slower ground counts as quiet: a day of such movement is within the noise of most sensors."""
LEAST_TRAVEL_MM = 20.0
"""A spell that gains less may be a wander of the instrument."""


def true_speed(record: Record) -> pd.Series:
    """The simulator's velocity, or on a real record the hindsight velocity, in mm/day."""
    return hindsight_velocity(record) if record.true_velocity is None else record.true_velocity


def hindsight_window(record: Record) -> int:
    """The odd number of readings behind one hindsight velocity: two days' worth, and at least 7."""
    if record.interval > SURVEY_INTERVAL:
        return 3
    return max(7, min(record.steps(2 * DAY), len(record.time) // 100)) | 1


def shortest_pause(record: Record) -> int:
    """The fewest quiet intervals that part two events.

    A hindsight velocity cannot vouch for a pause shorter than its own window. The simulator's
    velocity needs no window, and surveys are taken as they are.
    """
    exact = record.simulated or record.interval > SURVEY_INTERVAL
    return 1 if exact else hindsight_window(record)


def hindsight_velocity(record: Record) -> pd.Series:
    """The centred least-squares velocity, with zero for spells that gained no real ground.

    Readings are first replaced by their centred median of five. A spell above the still speed is
    movement if it gains 20 mm beyond its largest single step, which may be an offset. Surveys
    more than three days apart are taken as they are.
    """
    known = record.displacement.mask(record.spikes).dropna()
    surveyed = record.interval > SURVEY_INTERVAL
    smooth = known if surveyed else known.rolling(5, min_periods=1, center=True).median()
    window = hindsight_window(record)
    padded = pd.Series(np.r_[smooth.reindex(record.time), np.full(window // 2, np.nan)])
    trailing = window_velocity(padded, window, record.interval_days)
    velocity = trailing.iloc[window // 2 :].set_axis(record.time)

    moving = velocity.ffill() >= STILL_MM_PER_DAY
    steps = smooth.diff().reindex(record.time).groupby(spell_numbers(moving.to_numpy()))
    travel = steps.transform("sum") - (0 if surveyed else steps.transform("max"))
    return velocity.mask((velocity >= STILL_MM_PER_DAY) & ~(travel >= LEAST_TRAVEL_MM), 0.0)
