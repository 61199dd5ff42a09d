"""Which papers suit a record, and where to split it."""

from typing import Any

import pandas as pd

from slopecast.records.record import Record
from slopecast.series.calendar import DAY, MONTH
from slopecast.warning.paper.windows import SHORTEST_WINDOW, suited_size


def suited(record: Record) -> dict[str, dict[str, Any]]:
    """Each list of `params.yaml` that the record can join, with the site keys that list needs.

    Paper 1 takes daily to monthly records with 36 readings over a year or more, split 60:20:20.
    Paper 2 takes daily or finer records of ten windows, and trains on the first 70%.
    """
    times = record.displacement.dropna().index
    lists: dict[str, dict[str, Any]] = {}
    if DAY <= record.interval <= MONTH and len(times) >= 36 and times[-1] - times[0] >= 364 * DAY:
        lists["forecasting_sites"] = {
            "validation_from": _at_share(record, times, 0.6),
            "test_from": _at_share(record, times, 0.8),
        }
    if record.interval <= DAY and len(times) >= 10 * SHORTEST_WINDOW:
        train_until = _at_share(record, times, 0.7)
        window = suited_size(Record(record.readings.loc[: record.moment(train_until)]))
        lists["warning_sites"] = {"train_until": train_until, "window": window}
    return lists


def _at_share(record: Record, times: pd.DatetimeIndex, share: float) -> str | float:
    time = times[int(share * len(times))]
    return time.timestamp() if record.elapsed else str(time).removesuffix(" 00:00:00")
