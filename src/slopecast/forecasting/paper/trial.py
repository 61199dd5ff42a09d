"""One learner under both protocols, and the scores that set them side by side."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from slopecast.forecasting.backtest import backtest
from slopecast.forecasting.models import BASELINES
from slopecast.forecasting.paper.hybrid import Hybrid
from slopecast.forecasting.paper.learner import Learner
from slopecast.forecasting.paper.published import PaperRun, as_published, paper_scores
from slopecast.forecasting.paper.settings import Training
from slopecast.forecasting.scores import score
from slopecast.forecasting.task import Model, Task
from slopecast.records.record import Record

DRIVERS = ("unknown", "observed")
MOST_ORIGINS = 150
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

    def beside(self, record: Record, names: Iterable[str]) -> Backtests:
        """The forward runs, after those of the named models from the same origins."""
        others = _over_test_span(record, self.span, self.horizon, {name: name for name in names})
        return {drivers: others[drivers] | self.forward[drivers] for drivers in DRIVERS}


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


def side_by_side(record: Record, trial: Trial, forward: Backtests | None = None) -> pd.DataFrame:
    """One-step RMSE and skill over the test span, for each model and protocol.

    `forward` defaults to the trial's runs beside the plain baselines.
    """
    tables = {"paper": paper_scores(record, trial.paper).xs("test", level="span")}
    for drivers, runs in (forward or trial.beside(record, BASELINES)).items():
        first_lead = {name: rows[rows["lead"] == 1] for name, rows in runs.items()}
        tables[f"forward_{drivers}"] = score(record, first_lead)
    columns = {
        f"{protocol}_{name}": table[name]
        for name in ("rmse_mm", "skill")
        for protocol, table in tables.items()
    }
    return pd.DataFrame(columns, tables["forward_unknown"].index)


def _over_test_span(
    record: Record, span: pd.Series, horizon: int, models: Mapping[str, str | Model]
) -> Backtests:
    """Spaced origins from the eve of the test span. A model with no forecast is left out."""
    step = -(-int((span == "test").sum()) // MOST_ORIGINS)
    start = span.index[span != "test"][-1]
    runs: Backtests = {drivers: {} for drivers in DRIVERS}
    for drivers in DRIVERS:
        for name, model in models.items():
            rows = backtest(record, start, horizon, step, model, drivers)
            if rows["forecast_mm"].notna().any():
                runs[drivers][name] = rows
    return runs
