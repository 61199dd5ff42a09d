"""The hybrid: a smoothed trend plus a learned periodic part, under both protocols."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import ClassVar, NamedTuple

import numpy as np
import pandas as pd

from slopecast import parallel
from slopecast.errors import TooShort
from slopecast.forecasting.paper.decomposition import causal_decomposition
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
    """`with_trend(causal_decomposition(record))`, where a stage has it already."""
    costly: ClassVar[bool] = True

    def __call__(self, task: Task) -> np.ndarray:
        """Forward protocol: refit every so many origins, on the causal decomposition."""
        return self.under_drivers(task, [task.drivers_observed])[0]

    def under_drivers(self, task: Task, observed: Sequence[bool]) -> np.ndarray:
        """The forecasts with the drivers observed or not, stacked. They share their fits."""
        parts = self.parts
        if parts is None:
            known = task.record.until(task.record.time[task.origins[-1]])
            parts = with_trend(causal_decomposition(known, Decomposition()), Trend())
        period = refit_period(self.training, task)
        refits = task.start + (task.origins - task.start) // period * period
        examples = self.examples(task.record, parts).dropna(subset="target")
        paths = [driver_paths(replace(task, drivers_observed=each)) for each in observed]
        changes = around(periodic_change(parts), task.origins, LAGS)
        at_origins = parts.iloc[task.origins]
        jobs = []
        for refit in np.unique(refits):
            served = refits == refit
            jobs.append(
                _Refit(
                    examples[examples.index < refit].tail(self.training.history),
                    [{name: path[served] for name, path in each.items()} for each in paths],
                    changes[served],
                    at_origins["periodic_mm"].to_numpy()[served],
                )
            )
        work = partial(_refit_and_roll, self.learner, self.training, task.horizon)
        rolled = parallel.run(work, jobs, "Refitting", brief=len(jobs) < 40)
        periodic = np.concatenate(rolled, axis=1)
        if np.isnan(periodic).all():
            raise TooShort(f"a hybrid needs {FEWEST_SAMPLES} decomposed steps to learn from")
        trend = at_origins[["smoothed_mm"]].to_numpy() + np.outer(
            at_origins["slope_mm"], task.leads
        )
        return trend + periodic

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


def refit_period(training: Training, task: Task) -> int:
    """The steps between refits: `refit_every` origins, or on a long record a multiple of that.

    A few new examples hardly change a fit to hundreds. The multiple is the largest that renews at
    most `refit_share` of those at the first origin, so it does not depend on later readings.
    """
    shortest = training.refit_every * task.step
    renewed = training.refit_share * min(task.start, training.history)
    return shortest * max(1, int(renewed // shortest))


def periodic_change(parts: pd.DataFrame) -> pd.Series:
    """The step in the denoised series that the trend's forecast left to the periodic part."""
    return parts["periodic_mm"].diff() + parts["trend_mm"] - parts["forecast_mm"]


def scaled_fit(learner: Learner, examples: pd.DataFrame, training: int, fitting: int) -> Fit:
    """Fit on standardised columns, and predict in mm. A missing input takes its mean."""
    from sklearn.preprocessing import StandardScaler

    table = examples.to_numpy()
    with np.errstate(invalid="ignore"):  # an input that was never measured has no mean
        input_scaler = StandardScaler().fit(table[:fitting, :-1])
    target_scaler = StandardScaler().fit(table[:fitting, -1:])

    def scaled(inputs: np.ndarray) -> np.ndarray:
        return np.nan_to_num(input_scaler.transform(inputs))

    targets = target_scaler.transform(table[:, -1:])[:, 0]
    fit = learner(Samples(scaled(table[:, :-1]), targets, training, fitting))

    def predict(inputs: np.ndarray) -> np.ndarray:
        return target_scaler.mean_[0] + target_scaler.scale_[0] * fit.predict(scaled(inputs))

    return Fit(predict, target_scaler.scale_[0] * fit.progress, fit.round_name)


class _Refit(NamedTuple):
    """The examples for one fit, and the state at each origin that the fit serves."""

    examples: pd.DataFrame
    driver_paths: list[dict[str, np.ndarray]]
    changes: np.ndarray
    periodic: np.ndarray


def _refit_and_roll(learner: Learner, training: Training, horizon: int, job: _Refit) -> np.ndarray:
    """The periodic part by driver path, origin and lead. A predicted change is the next's input."""
    count = len(job.examples)
    periodic = np.full((len(job.driver_paths), len(job.periodic), horizon), np.nan)
    if count < FEWEST_SAMPLES:
        return periodic
    held_out = max(1, round(training.validation_share * count))
    fit = scaled_fit(learner, job.examples, count - held_out, count)
    for rolled, paths in zip(periodic, job.driver_paths, strict=True):
        latest, changes = job.periodic, job.changes
        for lead in range(1, horizon + 1):
            drivers = {name: path[:, : LAGS + lead] for name, path in paths.items()}
            anchor = latest if training.target == "change" else 0
            following = anchor + fit.predict(six_inputs(drivers, changes))
            changes = np.column_stack([changes, following - latest])
            rolled[:, lead - 1] = latest = following
    return periodic
