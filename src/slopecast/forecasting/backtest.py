"""Forecasts from past origins, and from the last reading, with 90% intervals."""

from dataclasses import replace
from numbers import Integral

import numpy as np
import pandas as pd

from slopecast.errors import SlopecastError, TooShort
from slopecast.forecasting.intervals import bounds
from slopecast.forecasting.models import find_model
from slopecast.forecasting.task import Model, Task
from slopecast.records.record import Moment, Record

COSTLY_TRIALS = 24
TRIALS_PER_HORIZON = 7


def backtest(
    record: Record,
    start: Moment,
    horizon: int = 1,
    step: int = 1,
    model: str | Model = "default",
    drivers: str = "unknown",
) -> pd.DataFrame:
    """What `model` would have forecast at `start` and every `step` intervals after it.

    One row per origin and lead: origin, time, lead, observed_mm, forecast_mm, lower_mm and
    upper_mm. An origin is the last reading known, so a time without a reading is not one.
    `observed_mm` is the raw reading, NaN in a gap and past the end of the record. With
    `drivers="observed"` the model is handed the rain and level that really followed.
    """
    _check_counts(horizon=horizon, step=step)
    if drivers not in ("unknown", "observed"):
        raise SlopecastError(f"drivers must be 'unknown' or 'observed', not {drivers!r}")
    first = int(record.time.searchsorted(record.moment(start)))
    origins = _with_readings(record, np.arange(first, len(record.time), step))
    if not len(origins):
        raise TooShort(f"{record.label} has no reading to forecast from at or after {start}")
    task = Task(record, origins, horizon, first, step, drivers == "observed")
    return _answer(task, find_model(model))


def forecast(record: Record, horizon: int = 6, model: str | Model = "default") -> pd.DataFrame:
    """The `horizon` intervals after the last reading: time, lead, forecast_mm, lower_mm, upper_mm."""
    last = record.displacement.last_valid_index()
    if last is None:
        raise TooShort(f"{record.label} has no reading to forecast from")
    return backtest(record, last, horizon, model=model).drop(columns=["origin", "observed_mm"])


def _answer(task: Task, model: Model) -> pd.DataFrame:
    if getattr(model, "own_intervals", False):
        middle, lower, upper = model(task)
    else:
        trials = _trials(task, getattr(model, "costly", False))
        wider = replace(task, origins=np.union1d(trials, task.origins))
        middle = model(wider)
        stacked = np.stack([middle, *bounds(wider, middle, np.isin(wider.origins, trials))])
        middle, lower, upper = stacked[:, np.isin(wider.origins, task.origins)]
    time, targets = task.time, task.targets.ravel()
    return pd.DataFrame(
        {
            "origin": time[task.origins.repeat(task.horizon)],
            "time": time[targets],
            "lead": np.tile(task.leads, len(task.origins)),
            "observed_mm": task.record.displacement.reindex(time).to_numpy()[targets],
            "forecast_mm": middle.ravel(),
            "lower_mm": lower.ravel(),
            "upper_mm": upper.ravel(),
        }
    )


def _trials(task: Task, costly: bool) -> np.ndarray:
    """The origins whose errors size the intervals.

    For a cheap model they are counted from the start of the record, so that an interval is the
    same whichever backtest it is part of.
    """
    stride = max(1, task.horizon // TRIALS_PER_HORIZON)
    if not costly:
        return _with_readings(task.record, np.arange(0, task.origins[-1] + 1, stride))
    stride = max(stride, task.step)
    earlier = _with_readings(task.record, np.arange(task.start % stride, task.start, stride))
    return np.append(earlier[-COSTLY_TRIALS:], task.origins)


def _with_readings(record: Record, positions: np.ndarray) -> np.ndarray:
    return positions[record.displacement.notna().to_numpy()[positions]]


def _check_counts(**counts: int) -> None:
    for name, count in counts.items():
        if not isinstance(count, Integral) or count < 1:
            raise SlopecastError(f"{name} must be a whole number of intervals, not {count!r}")
