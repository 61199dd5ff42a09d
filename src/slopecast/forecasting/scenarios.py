"""What if: the rain after the last reading, as it was in a dry, a usual and a wet past year.

A scenario is a frame on the record's continued grid, with `rain_mm`, `level_m` or both. Where it
is NaN, the model expects the climatology.
"""

import numpy as np
import pandas as pd

from slopecast.errors import TooShort
from slopecast.forecasting.task import from_last_reading
from slopecast.records.record import Record
from slopecast.series.calendar import YEAR
from slopecast.series.climatology import Climatology

COMPLETE_YEAR = 0.8
"""A past year counts if this share of the coming span's rain was measured in it."""


def seasons(record: Record, horizon: int) -> dict[str, pd.DataFrame]:
    """The mean rain of the coming span in past years, scaled to the driest and the wettest.

    Parameters
    ----------
    record
        A record with rain in at least two earlier years.
    horizon
        The number of intervals after the last reading.

    Returns
    -------
    The scenarios `dry`, `usual` and `wet`, each a frame of `rain_mm` that `forecast` takes.
    """
    task = from_last_reading(record, horizon)
    (origin,), (targets,), year = task.origins, task.targets, record.steps(YEAR)
    rain = record.readings.reindex(columns=["rain_mm"])["rain_mm"].to_numpy()
    same_spans = [targets - back for back in range(year, origin + 2, year) if back >= horizon]
    years = [rain[span] for span in same_spans if np.isfinite(rain[span]).mean() >= COMPLETE_YEAR]
    if len(years) < 2:
        raise TooShort(f"dry and wet seasons need {record.label}'s rain in two earlier years")
    steps_ahead, past_rain = np.arange(horizon), np.concatenate(years)
    climatology = Climatology(past_rain, np.tile(steps_ahead, len(years)))
    mean_rain = pd.Series(climatology.at(steps_ahead, np.array(len(past_rain))), task.time[targets])
    wetness = np.nanmean(years, axis=1)
    chosen = {"dry": wetness.min(), "usual": wetness.mean(), "wet": wetness.max()}
    return {
        name: (mean_rain * amount / (wetness.mean() or 1)).to_frame("rain_mm")
        for name, amount in chosen.items()
    }
