"""What a scenario adds to the forecast of a record that is read more often than monthly.

The network follows a storm over days, but understates what a wet season or a drawdown does over
months. There the response of the monthly model takes over, on the record in blocks of 30 days.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from slopecast.forecasting.default.patterns import Patterns
from slopecast.forecasting.default.water import driver
from slopecast.forecasting.task import Task
from slopecast.records.record import Record
from slopecast.series.calendar import DAY, YEAR

BLOCK = 30 * DAY
"""Also the lead at which the network's effect and the response's count equally."""


def with_lasting_effect(task: Task, effect_mm: np.ndarray) -> np.ndarray:
    """The network's effect at the last origin, handed over to the response's as the lead grows."""
    rows = task.record.steps(BLOCK)
    past, ahead = (task.origins[-1] + 1) // rows, -(-task.horizon // rows)
    if past * BLOCK <= YEAR + BLOCK:
        return effect_mm

    def response(drivers_observed: bool) -> np.ndarray:
        last = replace(task, origins=task.origins[-1:], drivers_observed=drivers_observed)
        blocks = _in_blocks(replace(last, horizon=rows * ahead), rows, past)
        patterns, drivers = Patterns(blocks), blocks.record.readings.columns[1:]
        return np.sum([patterns.effect(column)[0] for column in drivers], axis=0)

    if not np.any(by_block := response(True) - response(False)):
        return effect_mm  # the slope lies too still for a response to be fitted
    lasting = np.interp(task.leads, rows * np.arange(ahead + 1), np.r_[0, np.cumsum(by_block)])
    share = task.leads**2 / (task.leads**2 + rows**2)
    return effect_mm + share * (lasting - effect_mm)


def _in_blocks(task: Task, rows: int, past: int) -> Task:
    """A task of one origin on blocks of `rows`, with the coming water as given or as expected."""
    record, (origin,) = task.record, task.origins
    span = slice(origin + 1 - past * rows, origin + 1)
    position = record.displacement.iloc[: span.stop].interpolate(limit=rows, limit_area="inside")
    columns = {"displacement_mm": pd.Series(position.to_numpy()[span][rows - 1 :: rows])}
    for column in ("rain_mm", "level_m"):
        if water := driver(task, column):
            whole = np.r_[water.past[span], water.future[0]]
            columns[column] = pd.Series(whole.reshape(-1, rows).mean(axis=1))
    blocks = pd.DataFrame(columns)
    time = pd.date_range(record.time[span.start], periods=len(blocks), freq=rows * record.interval)
    return Task(Record(blocks.set_axis(time)), np.array([past - 1]), len(blocks) - past, past - 1)
