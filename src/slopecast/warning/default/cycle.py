"""The daily cycle that temperature and satellite geometry add to readings."""

import numpy as np
import pandas as pd

from slopecast.records.record import DAY, Record

MEMORY_DAYS = 21


def daily_cycle(record: Record) -> pd.Series:
    """The usual departure of each time of day from its day's mean, in mm, from earlier days.

    Zero for the first days, and on records with under four readings a day.
    """
    per_day = record.steps(DAY)
    if per_day < 4:
        return pd.Series(0.0, record.time)
    readings = record.displacement.to_numpy()
    trend = record.displacement.rolling(per_day + 1, int(0.9 * per_day), center=True).mean()
    departure = np.pad(readings - trend, (0, -len(readings) % per_day), constant_values=np.nan)
    by_day = pd.DataFrame(departure.reshape(-1, per_day))
    # A centred mean looks half a day ahead, so yesterday is left out as well.
    usual = by_day.rolling(MEMORY_DAYS, 3).median().shift(2).ffill().fillna(0.0)
    return pd.Series(usual.to_numpy().ravel()[: len(readings)], record.time)
