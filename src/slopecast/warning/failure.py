"""The onset of an acceleration, and the range in which failure would come if it went on."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from slopecast.motion.track import FEWEST_READINGS, Track
from slopecast.motion.voight import accelerating_span, days_left
from slopecast.records.record import Record
from slopecast.series.calendar import DAY
from slopecast.warning.default.steps import after_outage


@dataclass(frozen=True)
class Acceleration:
    """A speeding-up in progress. `earliest` to `latest` is a 90% range, given that it goes on."""

    onset: pd.Timestamp
    earliest: pd.Timestamp
    median: pd.Timestamp
    latest: pd.Timestamp


def acceleration(record: Record) -> Acceleration | None:
    """The acceleration in progress at the record's last reading, or None."""
    readings = record.observations["displacement_mm"].dropna()
    if len(readings) <= FEWEST_READINGS:
        return None
    return _at_reading(readings.index, Track.of_series(readings), len(readings) - 1)


def failure_history(record: Record, count: int = 150) -> pd.DataFrame:
    """`acceleration` as it stood at up to `count` readings, one a row, where there was any.

    The readings are spread evenly over the distance moved, so they crowd where the slope is fast.
    """
    readings, rows = record.observations["displacement_mm"].dropna(), {}
    if len(readings) > FEWEST_READINGS:
        track, furthest = Track.of_series(readings), readings.cummax()
        goals = np.linspace(furthest.min(), furthest.max(), count)
        for at in np.unique(furthest.searchsorted(goals).clip(FEWEST_READINGS, len(readings) - 1)):
            if found := _at_reading(readings.index, track, at):
                rows[readings.index[at]] = vars(found)
    columns = list(Acceleration.__annotations__)
    return pd.DataFrame(list(rows.values()), pd.DatetimeIndex(list(rows), name="time"), columns)


def _at_reading(times: pd.DatetimeIndex, track: Track, at: int) -> Acceleration | None:
    jumped = track.newest[at] != track.mm[at]
    if jumped and after_outage(track)[at]:
        return None  # the readings from before the outage no longer speak for the slope
    known = slice(0, at if jumped else at + 1)  # a jump is not yet sure
    mm = np.append(track.settled[:at], track.mm[at])[known]
    if not (speeds := accelerating_span(track.days[known], mm, track.noise[at])):
        return None
    days_since_onset, quantiles = days_left(speeds)
    now = times[known][-1]
    return Acceleration(
        *((now + days * DAY).round("s") for days in (-days_since_onset, *quantiles))
    )
