"""Forecasts from past origins, and from the last reading, with 90% intervals."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from slopecast.errors import SlopecastError, TooShort
from slopecast.forecasting.intervals import bounds, not_far_uphill
from slopecast.forecasting.task import Model, Task, check_count, from_last_reading, with_readings
from slopecast.records.clock import Moment
from slopecast.records.record import Record

COSTLY_TRIALS = 24
MOST_ROWS = 5_000_000


def past_task(
    record: Record, start: Moment, horizon: int = 1, step: int = 1, drivers: str = "unknown"
) -> Task:
    """The task of a backtest: to forecast from every `step`-th reading from `start` on."""
    check_count("step", step)
    if drivers not in ("unknown", "observed"):
        raise SlopecastError(f"drivers must be 'unknown' or 'observed', not {drivers!r}")
    first = int(record.time.searchsorted(record.moment(start)))
    origins = with_readings(record, np.arange(first, len(record.time), step))
    if not len(origins):
        raise TooShort(f"{record.label} has no reading to forecast from at or after {start}")
    task = Task(record, origins, horizon, first, step, drivers == "observed")
    if (rows := len(task.origins) * task.horizon) > MOST_ROWS:
        raise SlopecastError(f"{rows:,} forecasts are too many; raise step or lower horizon")
    return task


def run_task(task: Task, model: Model) -> pd.DataFrame:
    """The frame of `backtest`, for any task."""
    return next(_answers(task, model, [None]))


def forecast_each(
    record: Record, horizon: int, model: Model, scenarios: Sequence[pd.DataFrame | None]
) -> list[pd.DataFrame]:
    """`forecast` under several scenarios, which share the past errors that size the intervals."""
    task = from_last_reading(record, horizon)
    plans = [None if each is None else _under(task, each) for each in scenarios]
    answers = _answers(task, model, plans)
    return [answer.drop(columns=["origin", "observed_mm", "origin_mm"]) for answer in answers]


def check_drivers(record: Record, scenarios: Iterable[pd.DataFrame]) -> None:
    """Refuse a scenario for a driver that the record lacks."""
    measured = record.readings.columns.drop("displacement_mm")
    for column in (column for each in scenarios for column in each.columns.difference(measured)):
        raise SlopecastError(f"the scenario gives {column}, which is no driver of {record.label}")


def _under(task: Task, scenario: pd.DataFrame) -> Task:
    """The task with the scenario in place of the rain and level to come."""
    record, ahead = task.record, task.time[task.targets[0]]
    check_drivers(record, [scenario])
    if scenario.reindex(ahead).isna().all(axis=None):
        raise SlopecastError(f"the scenario has no value from {ahead[0]} to {ahead[-1]}")
    if (scenario.filter(["rain_mm"]) < 0).any(axis=None):
        raise SlopecastError("the scenario has negative rain")
    # Water measured since the last reading is left out, as it is from the forecast without a plan.
    readings = record.readings.iloc[: task.origins[-1] + 1].reindex(task.time)
    readings.update(scenario.reindex(ahead).astype(float))
    record = replace(record, readings=readings)
    return replace(task, record=record, drivers_observed=True, planned=True)


def _answers(task: Task, model: Model, plans: Sequence[Task | None]) -> Iterator[pd.DataFrame]:
    """A frame for each plan, which stands in for the task at its last origin."""
    if getattr(model, "own_intervals", False):
        yield from (backtest_frame(task, *model(planned or task)) for planned in plans)
        return
    wider, trials = with_few_trials(task) if getattr(model, "costly", False) else task.with_trials()
    unplanned = model(wider)
    for planned in plans:
        middle = np.vstack([unplanned[:-1], model(planned)]) if planned else unplanned
        stacked = not_far_uphill(wider, np.stack([middle, *bounds(wider, middle, trials)]))
        yield backtest_frame(task, *stacked[:, np.isin(wider.origins, task.origins)])


def backtest_frame(
    task: Task, middle: np.ndarray, lower: np.ndarray, upper: np.ndarray
) -> pd.DataFrame:
    """A row for each origin and lead, from arrays of origins by leads."""
    time, targets = task.time, task.targets.ravel()
    return pd.DataFrame(
        {
            "origin": time[task.origins.repeat(task.horizon)],
            "time": time[targets],
            "lead": np.tile(task.leads, len(task.origins)),
            "observed_mm": task.observed.ravel(),
            "forecast_mm": middle.ravel(),
            "lower_mm": lower.ravel(),
            "upper_mm": upper.ravel(),
            "origin_mm": _origin_readings(task).ravel(),
        }
    )


def _origin_readings(task: Task) -> np.ndarray:
    """By origin and lead; NaN where a restart lies before the target, or hindsight flags it."""
    record, ahead = task.record, (0, task.horizon)
    restarts = np.pad(record.breaks.to_numpy(), ahead).cumsum()
    restarted = restarts[task.targets] != restarts[task.origins, None]
    spike = np.pad(record.spikes.to_numpy(), ahead)[task.targets]
    return np.where(restarted | spike, np.nan, record.displacement.to_numpy()[task.origins, None])


def with_few_trials(task: Task) -> tuple[Task, np.ndarray]:
    """Like `Task.with_trials`, for a costly model: a few origins before the first, and its own."""
    stride = max(task.stride, task.step)
    earlier = with_readings(task.record, np.arange(task.start % stride, task.start, stride))
    origins = np.append(earlier[-COSTLY_TRIALS:], task.origins)
    return replace(task, origins=origins), np.full(len(origins), True)
