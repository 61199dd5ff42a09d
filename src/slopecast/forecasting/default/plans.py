"""What a scenario adds to the forecast of a record that is read more often than monthly.

The network follows a storm over days, but understates what a wet season or a drawdown does over
months. There the response of the monthly model takes over, on the record in blocks of 30 days.
"""

import numpy as np
import pandas as pd

from slopecast.forecasting.default.patterns import Patterns
from slopecast.forecasting.task import Task
from slopecast.records.record import Record
from slopecast.series.calendar import DAY, YEAR

BLOCK = 30 * DAY
"""Also the lead at which the network's effect and the response's count equally."""


def with_lasting_effect(task: Task, effect_mm: np.ndarray) -> np.ndarray:
    """The network's effect at the last origin, handed over to the response's as the lead grows."""
    record, origin = task.record, task.origins[-1]
    rows = record.steps(BLOCK)
    past, ahead = (origin + 1) // rows, -(-task.horizon // rows)
    if past * BLOCK <= YEAR + BLOCK:
        return effect_mm
    patterns = Patterns(_in_blocks(task, rows, past, ahead))
    drivers = record.readings.columns.drop("displacement_mm")
    if not np.any(by_block := sum(patterns.effect(column)[0] for column in drivers)):
        return effect_mm
    lasting = np.interp(task.leads, rows * np.arange(ahead + 1), np.r_[0, np.cumsum(by_block)])
    share = task.leads**2 / (task.leads**2 + rows**2)
    return effect_mm + share * (lasting - effect_mm)


def _in_blocks(task: Task, rows: int, past: int, ahead: int) -> Task:
    """The task from the last origin, on blocks of `rows` of which one ends there."""
    record, first = task.record, task.origins[-1] + 1 - past * rows
    readings = record.readings.reset_index(drop=True).reindex(
        first + np.arange(rows * (past + ahead))
    )
    block = np.arange(len(readings)) // rows
    blocks = readings.groupby(block).mean()
    if "rain_mm" in readings:  # a day that a plan is silent on gets the mean rain
        filled = readings["rain_mm"].fillna(record.readings["rain_mm"][: task.origins[-1]].mean())
        blocks["rain_mm"] = filled.groupby(block).mean().where(blocks["rain_mm"].notna())
    position = readings["displacement_mm"][: past * rows].interpolate(
        limit=rows, limit_area="inside"
    )
    blocks["displacement_mm"] = pd.Series(position.to_numpy()[rows - 1 :: rows])
    time = pd.date_range(record.time[first], periods=len(blocks), freq=rows * record.interval)
    return Task(Record(blocks.set_axis(time)), np.array([past - 1]), ahead, past - 1)
