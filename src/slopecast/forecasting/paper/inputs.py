"""The six inputs from which the periodic part is predicted."""

import numpy as np
import pandas as pd

from slopecast.forecasting.baselines import climatological
from slopecast.forecasting.task import Task
from slopecast.records.record import Record
from slopecast.series.calendar import YEAR

LAGS = 4


def input_names(record: Record) -> list[str]:
    """What each column of `six_inputs` holds on this record."""
    lagged = range(1, LAGS + 1)
    if "level_m" in record.readings:
        middle = ["last change of level", "level now", "level 1 step ago", "level 2 steps ago"]
    elif "rain_mm" in record.readings:
        middle = [f"rain {lag} step{'s' * (lag > 1)} ago" for lag in lagged]
    else:
        middle = [f"periodic change {lag + 1} steps ago" for lag in lagged]
    return ["rain now"] * ("rain_mm" in record.readings) + middle + ["last periodic change"]


def six_inputs(drivers: dict[str, np.ndarray], changes: np.ndarray) -> np.ndarray:
    """One row of inputs for each row of recent values, as `input_names` lists them.

    Each driver's last column is the step to be predicted; that of `changes` is the step before.
    """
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


def driver_paths(task: Task) -> dict[str, np.ndarray]:
    """Rain and level from `LAGS` - 1 steps before each origin to the end of the horizon.

    What was not measured, or is not yet known, is the mean of that time of year in past years:
    of the rain itself, and of the change of level.
    """
    readings, paths = task.record.readings, {}
    phases = np.arange(len(task.time)) % task.record.steps(YEAR)
    for name in readings.columns.intersection(["rain_mm", "level_m"]):
        is_level = name == "level_m"
        series = readings[name].ffill() if is_level else readings[name]
        path = around(series, task.origins, LAGS - 1, task.horizon)
        if not task.drivers_observed:
            path[:, LAGS:] = np.nan
        climatology = climatological(task, series.diff() if is_level else series, phases)
        for step in range(LAGS, path.shape[1]):
            expected = climatology[:, step - LAGS] + (path[:, step - 1] if is_level else 0)
            path[:, step] = np.where(np.isnan(path[:, step]), expected, path[:, step])
        paths[name] = path
    return paths
