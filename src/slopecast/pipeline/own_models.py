"""A researcher's forecasting models: loaded, checked, and joined to the built-in ones."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from inspect import signature
from typing import Any

import numpy as np
import pandas as pd

from slopecast.errors import SlopecastError
from slopecast.forecasting.backtest import past_task, run_task
from slopecast.forecasting.paper.hybrid import Hybrid
from slopecast.forecasting.paper.trial import DRIVERS, Trial
from slopecast.forecasting.task import Model, Task, recent_origins
from slopecast.pipeline.look_ahead import find_fault, spread, without_hindsight
from slopecast.pipeline.own_code import is_own, load_own
from slopecast.pipeline.study import Study
from slopecast.records.record import Record


class OwnModel:
    """A function from the study's folder, kept from hindsight and held to the task's shape."""

    def __init__(self, name: str, function: Callable[..., Any], repeat: int = 0) -> None:
        self.__name__, self._function = name, function
        self.costly = getattr(function, "costly", False)
        self.own_intervals = getattr(function, "own_intervals", False)
        seed = signature(function).parameters.get("seed")
        first_seed = seed.default if seed and isinstance(seed.default, int) else 0
        self.seeded = {"seed": first_seed + repeat} if seed else {}

    def __call__(self, task: Task) -> np.ndarray:
        known = replace(task, record=without_hindsight(task.record), origins=task.origins.copy())
        answer = np.array(self._function(known, **self.seeded), dtype=float)
        shape = (3,) * self.own_intervals + task.targets.shape
        if answer.shape != shape:
            raise SlopecastError(
                f"{self.__name__} returned the shape {answer.shape}, not {shape}: "
                "a row for each of task.origins and a column for each lead"
            )
        return np.where(np.isfinite(answer), answer, np.nan)


def with_own_models(
    study: Study, trial: Trial, names: Iterable[str]
) -> tuple[Trial, dict[str, str]]:
    """The trial joined by each model that passes the check, and the fault of each that fails.

    A model that takes a `seed` runs with successive ones. A hybrid runs under both protocols, and
    needs no check, since forward its parts are shown only the past.
    """
    faults = {}
    for name in dict.fromkeys(names):
        function = load_own(study, name, arguments=1)
        if isinstance(function, Hybrid):
            trial = trial.with_hybrids({name: function})
            continue
        model, task = OwnModel(name, function), trial.task("unknown")
        asked = task.time[task.start], task.step, task.horizon
        found = (_fault(model, trial.record, *asked, drivers) for drivers in DRIVERS)
        if fault := next(filter(None, found), None):
            faults[name] = fault
            continue
        repeats = range(trial.seeds if model.seeded else 1)
        trial = trial.with_models({name: [OwnModel(name, function, each) for each in repeats]})
    return trial, faults


def outlook_model(study: Study, record: Record, name: str, horizon: int) -> str | Model:
    """The model that `outlook.model` names. One of the study's own must pass the check."""
    if not is_own(name):
        return name
    model = OwnModel(name, load_own(study, name, arguments=1))
    if fault := _fault(model, record, *recent_origins(record), horizon, "unknown"):
        raise SlopecastError(f"outlook.model: {name} {fault}")
    return model


def _fault(
    model: Model, record: Record, start: pd.Timestamp, step: int, horizon: int, drivers: str
) -> str | None:
    """Run a backtest, and again on the record as it stood at some of its origins."""

    def answers(known: Record) -> pd.DataFrame:
        rows = run_task(past_task(known, start, horizon, step, drivers), model)
        return rows.set_index("origin")[["forecast_mm", "lower_mm", "upper_mm"]]

    whole = answers(record)
    answered = whole.index[whole["forecast_mm"].notna()].unique()
    if answered.empty:
        return "gave no forecast"
    return find_fault(answers, record, whole, spread(answered), horizon * (drivers == "observed"))
