"""Warning levels for a record, by any method."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from inspect import signature

import numpy as np
import pandas as pd

from slopecast.errors import SlopecastError, TooShort
from slopecast.records.clock import Moment
from slopecast.records.record import Record, check_record
from slopecast.warning.methods import Method, find_method

MOST_ADDED_INTERVALS = 1_000_000


def warn(
    record: Record,
    train_until: Moment,
    method: str | Method = "default",
    *,
    thresholds_mm_per_day: Sequence[float] | None = None,
    as_of: Moment | None = None,
) -> pd.DataFrame:
    """The warning level of every interval after training, each from the past alone.

    Parameters
    ----------
    record
        The station, from `read_record`.
    train_until
        The end of the span from which a method may learn what is normal for this station.
    method
        A method's name, or a function from a record and `train_until` to a frame like the result.
    thresholds_mm_per_day
        The site's official speeds for levels 1, 2 and 3.
    as_of
        Where the frame ends; by default, with the record. Later readings are ignored, and
        intervals since the last reading count as missing.

    Returns
    -------
    A frame on the record's grid with `level` (0 to 3, missing where the data cannot tell),
    `velocity_mm_per_day`, `condition` ("ok", or what is wrong) and `trend` ("accelerating",
    "steady" or "slowing"; missing if unknown). The default method adds `reason` and
    `chance_of_rise`.
    """
    check_record(record, "warn")
    judge = find_method(method) if isinstance(method, str) else method
    if thresholds_mm_per_day is not None:
        if "thresholds_mm_per_day" not in signature(judge).parameters:
            raise SlopecastError(f"method {method!r} takes no thresholds_mm_per_day")
        judge = partial(judge, thresholds_mm_per_day=checked_limits(thresholds_mm_per_day))  # type: ignore[call-arg]
    if as_of is not None:
        record = _ending_at(record, record.moment(as_of))
    split = record.moment(train_until)
    if record.time[-1] <= split:
        raise TooShort(f"the record has no interval after train_until ({train_until})")
    levels = judge(record, split).astype({"level": "Int64"})
    if "condition" not in levels:
        levels["condition"] = np.where(levels["level"].isna(), "no level from this method", "ok")
    if "trend" not in levels:
        levels["trend"] = None
    return levels[levels.index > split]


def checked_limits(thresholds_mm_per_day: Sequence[float]) -> np.ndarray:
    """Official thresholds as an array, once they are known to be three rising speeds."""
    limits = pd.to_numeric(np.ravel(thresholds_mm_per_day), errors="coerce").astype(float)
    if len(limits) != 3 or not (np.diff(limits, prepend=0) > 0).all():
        raise SlopecastError("thresholds_mm_per_day must be three positive, rising speeds")
    return limits


def _ending_at(record: Record, end: pd.Timestamp) -> Record:
    if end < record.time[0]:
        raise TooShort(f"the record starts after as_of ({end})")
    if (end - record.time[-1]) / record.interval > MOST_ADDED_INTERVALS:
        raise SlopecastError(f"as_of ({end}) is too long after the record ends ({record.time[-1]})")
    record = record.as_of(end)
    last = max(end, record.time[-1])
    grid = pd.date_range(record.time[0], last, freq=record.time.freq, name="time")
    return replace(record, readings=record.readings.reindex(grid))
