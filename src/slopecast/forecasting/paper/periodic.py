"""Learning the periodic part from examples, and predicting it step by step. Both protocols do."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from slopecast.forecasting.paper.inputs import (
    RECENT_STEPS,
    around,
    driver_paths,
    input_rows,
    time_paths,
    with_chosen_drivers,
)
from slopecast.forecasting.paper.learner import learn
from slopecast.forecasting.paper.samples import Fit, Samples
from slopecast.forecasting.paper.settings import HybridSettings, Training
from slopecast.forecasting.task import Task
from slopecast.records.record import Record

FEWEST_SAMPLES = 12
ROUNDING_SPREAD = 1e-9
"""A column that varies by less is constant, and scaling would only magnify its rounding."""


@dataclass(frozen=True)
class Recent:
    """What a prediction starts from, with a row for each origin."""

    drivers: dict[str, np.ndarray]
    """Rain and water level, from `RECENT_STEPS` before the first lead to the last one."""
    times: np.ndarray
    changes: np.ndarray
    """The periodic part's `RECENT_STEPS` latest changes."""
    periodic: np.ndarray

    @classmethod
    def of(cls, task: Task, parts: pd.DataFrame, training: Training) -> Self:
        """At the task's origins, with its drivers observed or not."""
        task = replace(task, record=with_chosen_drivers(task.record, training.inputs))
        changes = around(periodic_change(parts, training), task.origins, RECENT_STEPS - 1)
        periodic = parts["periodic_mm"].to_numpy()[task.origins]
        return cls(driver_paths(task), time_paths(task), changes, periodic)

    def at(self, origins: np.ndarray) -> Self:
        """The rows of some origins."""
        drivers = {name: path[origins] for name, path in self.drivers.items()}
        return type(self)(
            drivers, self.times[origins], self.changes[origins], self.periodic[origins]
        )

    def inputs(self, training: Training, lead: int = 1) -> np.ndarray:
        """The inputs for the step `lead` ahead, given the changes up to the step before it."""
        known = slice(RECENT_STEPS + lead)
        drivers = {name: path[:, known] for name, path in self.drivers.items()}
        return input_rows(training.inputs, drivers, self.changes, self.times[:, known])


def periodic_change(parts: pd.DataFrame, training: Training) -> pd.Series:
    """The periodic part's step. As a target, it also takes on what the trend's forecast missed."""
    step = parts["periodic_mm"].diff()
    return step + parts["trend_mm"] - parts["forecast_mm"] if training.target == "change" else step


def examples(record: Record, parts: pd.DataFrame, training: Training) -> pd.DataFrame:
    """By origin's position: the inputs, with the drivers that followed, then the next `target`."""
    target = periodic_change(parts, training)
    if training.target == "level":
        target = parts["periodic_mm"].where(target.notna())
    following = target.shift(-1).to_numpy()
    origins = np.flatnonzero(~np.isnan(following))
    if not len(origins):
        return pd.DataFrame({"target": []})
    recent = Recent.of(Task(record, origins, 1, 0, drivers_observed=True), parts, training)
    return pd.DataFrame(recent.inputs(training), origins).assign(target=following[origins])


def scaled_fit(settings: HybridSettings, table: pd.DataFrame, training: int, fitting: int) -> Fit:
    """Fit `examples` on standardised columns, and predict in mm. A missing input takes its mean."""
    fitted_on = table.iloc[:fitting]
    mean, spread = fitted_on.mean().to_numpy(), fitted_on.std(ddof=0).to_numpy()
    spread = np.where(spread > ROUNDING_SPREAD, spread, 1.0)

    def scaled(inputs: np.ndarray) -> np.ndarray:
        return np.nan_to_num((inputs - mean[:-1]) / spread[:-1])

    targets = (table["target"].to_numpy() - mean[-1]) / spread[-1]
    fit = learn(settings, Samples(scaled(table.to_numpy()[:, :-1]), targets, training, fitting))

    def predict(inputs: np.ndarray) -> np.ndarray:
        return mean[-1] + spread[-1] * fit.predict(scaled(inputs))

    return Fit(predict, spread[-1] * fit.progress, fit.round_name)


def periodic_ahead(fit: Fit, training: Training, recent: Recent, horizon: int) -> np.ndarray:
    """The periodic part by origin and lead. Each predicted change is an input to the next."""
    ahead = np.empty((len(recent.periodic), horizon))
    for lead in range(1, horizon + 1):
        following = fit.predict(recent.inputs(training, lead))
        if training.target == "change":
            following = following + recent.periodic
        changes = np.column_stack([recent.changes[:, 1:], following - recent.periodic])
        recent = replace(recent, changes=changes, periodic=following)
        ahead[:, lead - 1] = following
    return ahead
