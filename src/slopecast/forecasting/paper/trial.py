"""Learners under both protocols and several seeds, and the scores that set them side by side."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from slopecast import parallel
from slopecast.evaluation.repeats import by_repeat
from slopecast.evaluation.scores import score
from slopecast.forecasting.backtest import past_task, run_task
from slopecast.forecasting.models import BASELINES, find_model
from slopecast.forecasting.paper.hybrid import Hybrid
from slopecast.forecasting.paper.learner import Learner
from slopecast.forecasting.paper.published import PaperRun, as_published, paper_scores
from slopecast.forecasting.paper.settings import Training
from slopecast.forecasting.task import Model, Task
from slopecast.records.record import Record

DRIVERS = ("unknown", "observed")
MOST_ORIGINS = 150
BRIEF_STEPS = 300
"""On a shorter record, the ELM's trials end sooner than a worker process could start."""
Backtests = dict[str, dict[str, pd.DataFrame]]
"""`backtest` frames by what is known of the drivers, then by model."""


@dataclass(frozen=True)
class Trial:
    """Hybrids as published, and forward over the same test span."""

    span: pd.Series
    horizon: int
    paper: dict[str, PaperRun]
    forward: Backtests

    def __or__(self, other: "Trial") -> "Trial":
        """Both trials' models."""
        forward = {drivers: self.forward[drivers] | other.forward[drivers] for drivers in DRIVERS}
        return Trial(self.span, self.horizon, self.paper | other.paper, forward)

    def beside(self, others: Backtests) -> Backtests:
        """The forward runs, after those of other models."""
        return {drivers: others[drivers] | self.forward[drivers] for drivers in DRIVERS}

    def backtests(self, record: Record, models: Mapping[str, str | Model]) -> Backtests:
        """Other models' forecasts from the same origins."""
        return _over_test_span(record, self.span, self.horizon, models)


def run_trial(
    learners: Mapping[str, Learner],
    record: Record,
    trends: Mapping[str, pd.DataFrame],
    span: pd.Series,
    training: Training,
) -> Trial:
    """Run each learner's hybrid on each protocol's smoothed decomposition."""
    hybrids = {name: Hybrid(each, training, trends["forward"]) for name, each in learners.items()}
    paper = {
        name: as_published(each, record, trends["paper"], span) for name, each in hybrids.items()
    }
    models = {name: _FittedOnce(each) for name, each in hybrids.items()}
    forward = _over_test_span(record, span, training.horizon, models)
    return Trial(span, training.horizon, paper, forward)


def run_trials(
    learners: Sequence[Mapping[str, Learner]],
    record: Record,
    trends: Mapping[str, pd.DataFrame],
    span: pd.Series,
    training: Training,
    *,
    slow: bool = False,
) -> list[Trial]:
    """`run_trial` for each seed's learners. `slow` ones get all cores even on a short record."""
    work = partial(run_trial, record=record, trends=trends, span=span, training=training)
    return parallel.run(work, learners, "Seeds", brief=len(span) < BRIEF_STEPS and not slow)


def middle_trial(trials: Sequence[Trial], scores: pd.DataFrame) -> Trial:
    """Each model's run with the median forward error, to draw and to test against chance."""
    chosen = {}
    for name in trials[0].forward["unknown"]:
        ranked = scores.loc[name, "forward_unknown_rmse_mm"].sort_values(kind="stable")
        chosen[name] = trials[ranked.index[len(ranked) // 2]]
    paper = {name: trial.paper[name] for name, trial in chosen.items() if name in trial.paper}
    forward = {
        drivers: {name: trial.forward[drivers][name] for name, trial in chosen.items()}
        for drivers in DRIVERS
    }
    return replace(trials[0], paper=paper, forward=forward)


class _FittedOnce:
    """A hybrid for two backtests that differ only in their drivers, and so have the same fits."""

    costly = True

    def __init__(self, hybrid: Hybrid) -> None:
        self._hybrid = hybrid
        self._forecasts: np.ndarray | None = None

    def __call__(self, task: Task) -> np.ndarray:
        if self._forecasts is None:
            self._forecasts = self._hybrid.under_drivers(task, [False, True])
        return self._forecasts[int(task.drivers_observed)]


def side_by_side(
    record: Record, trials: Sequence[Trial], others: Backtests | None = None
) -> pd.DataFrame:
    """One-step RMSE and skill over the test span under each protocol, by model and `repeat`.

    `others` are the runs that no seed changes; by default, those of the plain baselines.
    """
    others = others or trials[0].backtests(record, {name: name for name in BASELINES})
    return by_repeat([_scores(record, trial, trial.beside(others)) for trial in trials])


def _scores(record: Record, trial: Trial, forward: Backtests) -> pd.DataFrame:
    tables = {"paper": paper_scores(record, trial.paper).xs("test", level="span")}
    for drivers, runs in forward.items():
        first_lead = {name: rows[rows["lead"] == 1] for name, rows in runs.items()}
        tables[f"forward_{drivers}"] = score(record, first_lead)
    columns = {
        f"{protocol}_{name}": table[name]
        for name in ("rmse_mm", "skill")
        for protocol, table in tables.items()
    }
    return pd.DataFrame(columns, tables["forward_unknown"].index)


def origins_of_test(span: pd.Series) -> tuple[pd.Timestamp, int]:
    """The first origin, on the eve of the test span, and the step that keeps the origins few."""
    tested = span == "test"
    return span.index[~tested][-1], math.ceil(tested.sum() / MOST_ORIGINS)


def _over_test_span(
    record: Record, span: pd.Series, horizon: int, models: Mapping[str, str | Model]
) -> Backtests:
    """Each model's backtests. A model with no forecast is left out."""
    start, step = origins_of_test(span)
    runs: Backtests = {drivers: {} for drivers in DRIVERS}
    for drivers in DRIVERS:
        for name, model in models.items():
            rows = run_task(past_task(record, start, horizon, step, drivers), find_model(model))
            if rows["forecast_mm"].notna().any():
                runs[drivers][name] = rows
    return runs
