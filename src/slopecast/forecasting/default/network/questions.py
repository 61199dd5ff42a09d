"""A task as the network is asked it: the same code serves training and forecasting."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from slopecast.forecasting.default.network.drivers import Drivers
from slopecast.forecasting.default.network.speeds import LATEST_STEPS, Speeds
from slopecast.forecasting.default.water import DriverSeries
from slopecast.forecasting.task import Task
from slopecast.motion.features import SPACING_RANGE_DAYS
from slopecast.motion.track import Track
from slopecast.series.calendar import DAY

FARTHEST_READINGS, FARTHEST_DAYS = 400, 550
"""The longest lead in training. A longer one carries on at the mean speed found for this."""


class Questions(NamedTuple):
    """Arrays by origin; from `lead_inputs` on, by origin and lead. Speeds are in mm/day."""

    inputs: Any
    speeds: Any
    offsets_mm: Any
    lags_days: Any
    lead_inputs: Any
    lead_days: Any
    further_mm: Any
    """Other movements that may be added: by the drivers, the season and the latest steps."""
    unit_mm: Any
    """The noise plus the typical movement up to the lead. Intervals are in this unit."""


class Questioner:
    """The `Questions` at any of a task's origins. `position_mm` needs two readings."""

    def __init__(
        self,
        task: Task,
        position_mm: np.ndarray,
        rain: DriverSeries | None,
        level: DriverSeries | None,
    ) -> None:
        self._task, rows = task, np.flatnonzero(np.isfinite(position_mm))
        record, grid = task.record, task.time
        self._grid_days = np.asarray((grid - grid[0]) / DAY)
        late = _days_into_row(task)[rows]
        self._usually_late = pd.Series(late).rolling(7, 1).median().to_numpy()
        self.track = Track.of(self._grid_days[rows] + late, position_mm[rows])
        self._readings = rows.searchsorted(task.origins)
        self._speeds = Speeds(self.track)
        self._drivers = Drivers(task, self.track, rows, rain, level)
        self._interval_days = record.interval_days

    def at(self, chosen: slice = slice(None)) -> Questions:
        """For some of the origins."""
        track, readings = self.track, self._readings[chosen]
        measures = self._speeds.at(readings)
        prospects = self._drivers.at(chosen, measures.typical_speed)
        noise, spacing = track.noise[readings, None], track.spacing[readings, None]
        due = self._grid_days[self._task.origins[chosen, None] + self._task.leads]
        days = due + (self._usually_late - track.days)[readings, None]
        days = np.maximum(days, self._interval_days / 4)
        typical_mm = measures.typical_speed[:, None] * days

        # Readings more frequent than any in training are treated as if time ran slower.
        readings_ahead = (days / spacing).clip(0.1, FARTHEST_READINGS)
        days_ahead = (readings_ahead * spacing.clip(*SPACING_RANGE_DAYS)).clip(max=FARTHEST_DAYS)
        signal = (measures.typical_speed[:, None] * spacing * readings_ahead / noise).clip(max=1e4)
        of_lead = [
            np.log(readings_ahead),
            np.log(days_ahead),
            np.log(signal),
            1 / (1 + readings_ahead),
        ]

        changes = -np.diff(measures.speeds[:, :LATEST_STEPS], axis=1)
        further = [
            prospects.speeds * days[:, :, None],
            changes[:, None] * np.minimum(days, 2 * spacing)[:, :, None],
            np.stack([typical_mm, noise + 0 * days], axis=2),
        ]
        return Questions(
            np.hstack([measures.inputs, prospects.inputs]),
            measures.speeds,
            measures.offsets_mm,
            measures.lags_days,
            np.concatenate([np.stack(of_lead, axis=2), prospects.lead_inputs], axis=2),
            days,
            np.concatenate(further, axis=2),
            noise + typical_mm,
        )


def _days_into_row(task: Task) -> np.ndarray:
    """For each row of the grid, how long after its label its last reading was taken."""
    record, late = task.record, np.zeros(len(task.record.time))
    if record.logbook is not None:
        taken = record.logbook.dropna(subset="displacement_mm")
        rows = record.time.get_indexer(taken["row"])
        late[rows] = (taken.index - record.time[rows]) / DAY
    return late
