"""The check that a researcher's function uses only the past.

It is run again on the record cut off at a few times. What it said up to each must not change.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from slopecast.errors import TooShort
from slopecast.records.record import Record
from slopecast.reporting.text import when

CUTS = 4
TOLERANCE = 1e-3
"""In mm, or mm/day. A network in single precision rounds differently in a batch of another size."""

Answers = Callable[[Record], pd.DataFrame]
"""A function's numbers on a record, each row indexed by the time at which it was given."""


def without_hindsight(record: Record) -> Record:
    """A copy as the station gives it: without the simulator's truth, or the flags on spikes."""
    repairs = record.repairs[record.repairs["kind"] != "spike"]
    return replace(record, readings=record.readings.copy(), true_velocity=None, repairs=repairs)


def spread(times: pd.Index) -> list[pd.Timestamp]:
    """Up to `CUTS` of the times, evenly spaced from the first and short of the last."""
    places = np.unique(np.arange(CUTS) * len(times) // CUTS)
    return list(times[places]) if len(times) else []


def find_fault(
    answers: Answers,
    record: Record,
    whole: pd.DataFrame,
    cuts: Iterable[pd.Timestamp],
    drivers_ahead: int = 0,
) -> str | None:
    """Why `whole`, the answers on all of the record, cannot be trusted; None if no cut shows it.

    Rain and level stay known for `drivers_ahead` intervals after a cut.
    """
    for cut in sorted(set(cuts)):
        try:
            earlier = answers(_cut_at(record, cut, drivers_ahead))
        except TooShort:
            continue
        except (IndexError, KeyError):
            return f"looks ahead: it fails without the readings after {when(record, cut)}"
        if _same(earlier.loc[:cut], whole.loc[:cut]):
            continue
        if not _same(answers(record), whole):
            return "answers differently each time it runs, so it cannot be checked: fix its seed"
        return f"looks ahead: its answers up to {when(record, cut)} depend on later readings"
    return None


def _cut_at(record: Record, cut: pd.Timestamp, drivers_ahead: int) -> Record:
    readings = record.readings.iloc[: record.time.get_loc(cut) + 1 + drivers_ahead]
    displacement = readings["displacement_mm"].where(readings.index <= cut)
    return replace(record.until(cut), readings=readings.assign(displacement_mm=displacement))


def _same(first: pd.DataFrame, second: pd.DataFrame) -> bool:
    return first.shape == second.shape and np.allclose(
        first.astype(float), second.astype(float), rtol=0, atol=TOLERANCE, equal_nan=True
    )
