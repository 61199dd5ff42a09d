"""A lone step in a record is most likely the instrument's, and says nothing of what is to come."""

import numpy as np
import pandas as pd

from slopecast.forecasting.task import Task
from slopecast.series.calendar import DAY

STEP_FACTOR = 15.0
"""An offset is this many times the usual step before it, and the largest of those just after."""
USUAL_READINGS, READINGS_AFTER = 20, 3
SMALLEST_MM = 10.0
RHYTHM, RHYTHM_INTERVALS = 60 * DAY, 12
"""Steps within the longer of these may be the slope's own jerks or, on monthly records, seasons."""


def undeclared_offsets(task: Task) -> tuple[np.ndarray, np.ndarray]:
    """The sum of the lone steps up to each row, and the origins too soon after a step to tell.

    A step is lone if no other came shortly before it. So a slope that moves in jerks keeps
    all but its first.
    """
    position_mm = task.record.displacement.to_numpy()
    rows = np.flatnonzero(np.isfinite(position_mm))
    steps = np.diff(position_mm[rows], prepend=position_mm[rows[0]])
    per_interval = pd.Series(np.abs(steps) / np.diff(rows, prepend=rows[0] - 1))
    usual = per_interval.rolling(USUAL_READINGS, 5).mean().shift()
    sudden = np.flatnonzero((per_interval > STEP_FACTOR * usual) & (np.abs(steps) > SMALLEST_MM))
    apart = max(task.record.steps(RHYTHM), RHYTHM_INTERVALS)
    lone = np.diff(rows[sudden], prepend=-np.inf) > apart

    sizes, undecided = np.zeros(len(position_mm)), np.zeros(len(position_mm), bool)
    for at in sudden[lone]:
        undecided[rows[at : at + READINGS_AFTER]] = True
        after = per_interval[at + 1 : at + 1 + READINGS_AFTER]
        if per_interval[at] > STEP_FACTOR * after.max():
            sizes[rows[at]] = steps[at] - np.median(steps[max(1, at - USUAL_READINGS) : at])
    return sizes.cumsum(), undecided[task.origins]
