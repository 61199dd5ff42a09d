"""Which papers suit a record, and where to split it."""

from typing import Any

import pandas as pd

from slopecast.records.record import Record
from slopecast.series.calendar import DAY, MONTH
from slopecast.warning.paper.windows import SHORTEST_WINDOW, suited_size

FEWEST_TO_FORECAST = 36
"""Three years of monthly surveys."""
SHORTEST_TO_FORECAST = 364 * DAY
"""From the first day of a year to its last, so that every season is seen."""
FEWEST_WINDOWS = 10
VALIDATION_FROM, TEST_FROM, TRAIN_UNTIL = 0.6, 0.8, 0.7
"""Where the record is split, as shares of its readings."""


def suited(record: Record) -> dict[str, dict[str, Any]]:
    """Each list of `params.yaml` that the record can join, with the site keys that list needs.

    Paper 1 takes daily to monthly records with 36 readings over a year or more, split 60:20:20.
    Paper 2 takes daily or finer records of ten windows, and trains on the first 70%.
    """
    times = record.displacement.dropna().index
    lists: dict[str, dict[str, Any]] = {}
    long_enough = len(times) >= FEWEST_TO_FORECAST and times[-1] - times[0] >= SHORTEST_TO_FORECAST
    if DAY <= record.interval <= MONTH and long_enough:
        lists["forecasting_sites"] = {
            "validation_from": _at_share(record, times, VALIDATION_FROM),
            "test_from": _at_share(record, times, TEST_FROM),
        }
    if record.interval <= DAY and len(times) >= FEWEST_WINDOWS * SHORTEST_WINDOW:
        train_until = _at_share(record, times, TRAIN_UNTIL)
        window = suited_size(Record(record.readings.loc[: record.moment(train_until)]))
        lists["warning_sites"] = {"train_until": train_until, "window": window}
    return lists


def _at_share(record: Record, times: pd.DatetimeIndex, share: float) -> str | float:
    time = times[int(share * len(times))]
    return time.timestamp() if record.elapsed else str(time).removesuffix(" 00:00:00")
