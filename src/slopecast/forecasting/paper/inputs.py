"""The inputs from which the periodic part is predicted: the paper's six, or others."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from slopecast.forecasting.baselines import climatological
from slopecast.forecasting.task import Task
from slopecast.parts import checked_numbers, name_of, own_function
from slopecast.records.record import Record
from slopecast.series.calendar import YEAR

LAGS = 4
"""The earlier steps that stand in for the paper's four inputs of water level."""
RECENT_STEPS = 12
"""The steps before the predicted one that any inputs can draw on: a year of surveys."""
LEFT_OUT = {
    "six": [],
    "no-rain": ["rain_mm"],
    "no-water-level": ["level_m"],
    "no-drivers": ["rain_mm", "level_m"],
}


def with_chosen_drivers(record: Record, inputs: Any) -> Record:
    """The record without the drivers that the setting `inputs` leaves out."""
    left_out = LEFT_OUT.get(inputs, []) if isinstance(inputs, str) else []
    return replace(record, readings=record.readings.drop(columns=left_out, errors="ignore"))


def input_names(record: Record, inputs: Any = "six") -> list[str]:
    """What each input holds on this record."""
    if inputs not in list(LEFT_OUT):
        return [f"those that {name_of(inputs)} returns"]
    drivers, lagged = with_chosen_drivers(record, inputs).readings.columns, range(1, LAGS + 1)
    if "level_m" in drivers:
        middle = ["last change of level", "level now", "level 1 step ago", "level 2 steps ago"]
    elif "rain_mm" in drivers:
        middle = [f"rain {lag} step{'s' * (lag > 1)} ago" for lag in lagged]
    else:
        middle = [f"periodic change {lag + 1} steps ago" for lag in lagged]
    return ["rain now"] * ("rain_mm" in drivers) + middle + ["last periodic change"]


def input_rows(
    inputs: Any, drivers: dict[str, np.ndarray], changes: np.ndarray, times: np.ndarray
) -> np.ndarray:
    """One row of inputs for each row of recent values.

    The last column of `times` and of each driver is the step to be predicted; that of `changes`
    is the step before. A user's function sees one row at a time, so it cannot look ahead.
    """
    if inputs in list(LEFT_OUT):
        return six_inputs(drivers, changes)
    unknown = np.full((len(changes), 1), np.nan)
    columns = drivers | {"periodic_change_mm": np.hstack([changes, unknown])}
    recent = np.stack([values[:, -1 - RECENT_STEPS :] for values in columns.values()], axis=-1)
    rows = []
    for values, steps in zip(recent, times[:, -1 - RECENT_STEPS :], strict=True):
        table = pd.DataFrame(values, pd.DatetimeIndex(steps, name="time"), list(columns))
        rows.append(np.atleast_1d(own_function(inputs)(table)))
    return checked_numbers(inputs, rows, (len(rows), len(rows[0])), may_be_missing=True)


def six_inputs(drivers: dict[str, np.ndarray], changes: np.ndarray) -> np.ndarray:
    """The paper's inputs, as `input_names` lists them."""
    rain, level = drivers.get("rain_mm"), drivers.get("level_m")
    if level is not None:
        middle = [level[:, -2] - level[:, -3], level[:, -1], level[:, -2], level[:, -3]]
    else:
        source = changes if rain is None else rain
        middle = [source[:, -1 - lag] for lag in range(1, LAGS + 1)]
    return np.column_stack(([] if rain is None else [rain[:, -1]]) + middle + [changes[:, -1]])


def around(values: pd.Series, origins: np.ndarray, before: int, after: int = 0) -> np.ndarray:
    """For each origin, the values from `before` steps earlier to `after` steps later."""
    padded = np.pad(values.to_numpy(float), (before, after), constant_values=np.nan)
    return padded[origins[:, None] + np.arange(before + after + 1)]


def time_paths(task: Task) -> np.ndarray:
    """The times of the columns of `driver_paths`."""
    steps = RECENT_STEPS - 1 + len(task.time)
    grid = pd.date_range(end=task.time[-1], periods=steps, freq=task.time.freq)
    return grid.to_numpy()[task.origins[:, None] + np.arange(RECENT_STEPS + task.horizon)]


def driver_paths(task: Task) -> dict[str, np.ndarray]:
    """Rain and level from `RECENT_STEPS` - 1 steps before each origin to the end of the horizon.

    What was not measured, or is not yet known, is the mean of that time of year in past years:
    of the rain itself, and of the change of level.
    """
    readings, paths = task.record.readings, {}
    phases = np.arange(len(task.time)) % task.record.steps(YEAR)
    for name in readings.columns.intersection(["rain_mm", "level_m"]):
        is_level = name == "level_m"
        series = readings[name].ffill() if is_level else readings[name]
        path = around(series, task.origins, RECENT_STEPS - 1, task.horizon)
        if not task.drivers_observed:
            path[:, RECENT_STEPS:] = np.nan
        climatology = climatological(task, series.diff() if is_level else series, phases)
        for step in range(RECENT_STEPS, path.shape[1]):
            expected = climatology[:, step - RECENT_STEPS] + (path[:, step - 1] if is_level else 0)
            path[:, step] = np.where(np.isnan(path[:, step]), expected, path[:, step])
        paths[name] = path
    return paths
