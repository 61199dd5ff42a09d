"""The daily cycle that temperature and satellite geometry add to readings."""

import numpy as np
import pandas as pd

from slopecast.records.record import Record
from slopecast.series.calendar import DAY

LEARNING_DAYS, MEMORY_DAYS = 5, 21
MOST_SLOTS = 288


def daily_cycle(record: Record) -> pd.Series:
    """The usual departure of each time of day from its day's mean, in mm, from earlier days.

    Zero for the first days, and on records with under four readings a day.
    """
    per_day = record.steps(DAY)
    if per_day < 4:
        return pd.Series(0.0, record.time)
    day, step = np.divmod(np.arange(len(record.time)), per_day)
    slot = step * min(per_day, MOST_SLOTS) // per_day
    trend = record.displacement.rolling(per_day + 1, int(0.9 * per_day), center=True).mean()
    by_day = (record.displacement - trend).groupby([day, slot]).mean().unstack()
    # A centred mean looks half a day ahead, so yesterday is left out as well.
    usual = by_day.rolling(MEMORY_DAYS, LEARNING_DAYS - 2).median().shift(2).ffill().fillna(0.0)
    return pd.Series(usual.to_numpy()[day, slot], record.time)
