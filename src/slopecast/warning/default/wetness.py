"""Whether the ground is as wet as it was when the slope moved in training."""

import numpy as np
import pandas as pd

from slopecast.records.record import Record
from slopecast.series.reservoir import linear_reservoir
from slopecast.warning.truth import STILL_MM_PER_DAY, hindsight_velocity

DRAIN_DAYS = (1, 2, 4, 8, 16, 32)
QUANTILES = np.arange(0.6, 0.99, 0.02)
LEAST_SKILL = 0.6
LEAST_READINGS = 30


def wetness(record: Record, train_until: pd.Timestamp) -> pd.Series:
    """Decaying rain, as a share of the amount that best parted moving from quiet time in training.

    The decay and the amount maximise Youden's J, the share of moving time that was wet less the
    share of quiet time that was. Zero throughout if no choice reaches 0.6, or there is no gauge.
    Missing rain adds nothing, so a dead gauge leaves the stricter test for dry ground.
    """
    best_skill, best = LEAST_SKILL, pd.Series(0.0, record.time)
    if "rain_mm" not in record.readings or (record.time <= train_until).sum() < LEAST_READINGS:
        return best
    moving = hindsight_velocity(record.until(train_until)).dropna() >= STILL_MM_PER_DAY
    if moving.nunique() < 2:
        return best
    rain = record.readings["rain_mm"].fillna(0.0)
    for days in DRAIN_DAYS:
        stored = pd.Series(linear_reservoir(rain, days / record.interval_days), record.time)
        trained = stored[moving.index].to_numpy()
        for amount in np.quantile(trained, QUANTILES):
            wet = trained > amount
            skill = wet[moving].mean() - wet[~moving].mean()
            if skill > best_skill and amount > 0:
                best_skill, best = skill, stored / amount
    return best
