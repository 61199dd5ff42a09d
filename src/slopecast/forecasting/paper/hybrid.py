"""The hybrid: a smoothed trend plus a learned periodic part, under both protocols."""

from dataclasses import dataclass, field
from functools import partial
from typing import ClassVar

import numpy as np
import pandas as pd

from slopecast import parallel
from slopecast.errors import TooShort
from slopecast.forecasting.paper.decomposition import as_they_stood
from slopecast.forecasting.paper.inputs import LAGS, around, driver_paths, six_inputs
from slopecast.forecasting.paper.learner import Fit, Learner, Samples
from slopecast.forecasting.paper.settings import Decomposition, Training, Trend
from slopecast.forecasting.paper.smoothing import with_trend
from slopecast.forecasting.task import Task
from slopecast.records.record import Record

FEWEST_SAMPLES = 12


@dataclass(frozen=True)
class Hybrid:
    """A forecasting model that adds `learner`'s periodic part to the smoothed trend."""

    learner: Learner
    training: Training = field(default_factory=Training)
    parts: pd.DataFrame | None = None
    """`with_trend(as_they_stood(record))`, where a stage has it already."""
    costly: ClassVar[bool] = True

    def __call__(self, task: Task) -> np.ndarray:
        """Forward protocol: refit every so many origins, on the parts as they stood by then."""
        parts = self.parts
        if parts is None:
            known = task.record.until(task.record.time[task.origins[-1]])
            parts = with_trend(as_they_stood(known, Decomposition()), Trend())
        period = self.training.refit_every * task.step
        refits = task.start + (task.origins - task.start) // period * period
        examples = self.examples(task.record, parts)
        paths, recent = driver_paths(task), around(periodic_change(parts), task.origins, LAGS)
        jobs = [
            (
                examples[examples.index < refit]
                .dropna(subset="target")
                .tail(self.training.history),
                {name: path[refits == refit] for name, path in paths.items()},
                recent[refits == refit],
                parts["periodic_mm"].to_numpy()[task.origins[refits == refit]],
            )
            for refit in np.unique(refits)
        ]
        work = partial(_refit_and_roll, self.learner, self.training, task.horizon)
        periodic = np.vstack(parallel.run(work, jobs, "Refitting", brief=len(jobs) < 40))
        if np.isnan(periodic).all():
            raise TooShort(f"a hybrid needs {FEWEST_SAMPLES} decomposed steps to learn from")
        stood = parts.iloc[task.origins]
        return (
            stood[["smoothed_mm"]].to_numpy() + np.outer(stood["slope_mm"], task.leads) + periodic
        )

    def examples(self, record: Record, parts: pd.DataFrame) -> pd.DataFrame:
        """For each origin, the inputs with the drivers that followed, and the next target."""
        origins = np.arange(len(parts))
        change = periodic_change(parts)
        paths = driver_paths(Task(record, origins, 1, 0, drivers_observed=True))
        target = (
            change if self.training.target == "change" else change + parts["periodic_mm"].shift()
        )
        inputs = six_inputs(paths, around(change, origins, LAGS))
        return pd.DataFrame(inputs).assign(target=target.shift(-1).to_numpy())


def periodic_change(parts: pd.DataFrame) -> pd.Series:
    """The step in the denoised series that the trend's forecast left to the periodic part."""
    return parts["periodic_mm"].diff() + parts["trend_mm"] - parts["forecast_mm"]


def scaled_fit(learner: Learner, examples: pd.DataFrame, training: int, fitting: int) -> Fit:
    """Fit on standardised columns, and predict in mm. A missing input takes its mean."""
    centre = examples.iloc[:fitting].mean().to_numpy()
    spread = examples.iloc[:fitting].std().where(lambda spread: spread > 1e-9, 1.0).to_numpy()
    scaled = np.nan_to_num((examples.to_numpy() - centre) / spread)
    fit = learner(Samples(scaled[:, :-1], scaled[:, -1], training, fitting))

    def predict(inputs: np.ndarray) -> np.ndarray:
        return centre[-1] + spread[-1] * fit.predict(
            np.nan_to_num((inputs - centre[:-1]) / spread[:-1])
        )

    return Fit(predict, spread[-1] * fit.progress)


def _refit_and_roll(
    learner: Learner,
    training: Training,
    horizon: int,
    job: tuple[pd.DataFrame, dict[str, np.ndarray], np.ndarray, np.ndarray],
) -> np.ndarray:
    """The periodic part at each lead; each predicted change is an input of the next."""
    examples, paths, changes, periodic = job
    if len(examples) < FEWEST_SAMPLES:
        return np.full((len(periodic), horizon), np.nan)
    held_out = max(1, round(training.validation_share * len(examples)))
    fit = scaled_fit(learner, examples, len(examples) - held_out, len(examples))
    rolled = [periodic]
    for lead in range(1, horizon + 1):
        drivers = {name: path[:, : LAGS + lead] for name, path in paths.items()}
        anchor = rolled[-1] if training.target == "change" else 0
        rolled.append(anchor + fit.predict(six_inputs(drivers, changes)))
        changes = np.column_stack([changes, rolled[-1] - rolled[-2]])
    return np.column_stack(rolled[1:])
