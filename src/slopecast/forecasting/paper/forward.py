"""A hybrid under the forward protocol: refitted as readings arrive, on the parts as they stood."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from slopecast import parallel
from slopecast.errors import TooShort
from slopecast.forecasting.paper.periodic import (
    FEWEST_SAMPLES,
    Recent,
    examples,
    periodic_ahead,
    scaled_fit,
)
from slopecast.forecasting.paper.settings import HybridSettings, Training
from slopecast.forecasting.paper.trend import trend_ahead, with_trend
from slopecast.forecasting.task import Task

BRIEF_REFITS = 40
"""Fewer fits of the ELM end sooner than worker processes would start."""


def forward_forecasts(
    settings: HybridSettings, parts: pd.DataFrame, task: Task, observed: Sequence[bool]
) -> np.ndarray:
    """The task's forecasts with the drivers `observed` or not, stacked. They share their fits.

    `parts` is the record's `causal_decomposition`, at least up to the last origin.
    """
    training, parts = settings.training, with_trend(parts, settings.trend)
    period = refit_period(training, task)
    refits = task.start + (task.origins - task.start) // period * period
    table = examples(task.record, parts, training)
    recent = [Recent.of(replace(task, drivers_observed=each), parts, training) for each in observed]
    jobs = [
        _Refit(
            table[table.index < refit].tail(training.history),
            [each.at(refits == refit) for each in recent],
        )
        for refit in np.unique(refits)
    ]
    if len(jobs[-1].examples) < FEWEST_SAMPLES:
        raise TooShort(f"a hybrid needs {FEWEST_SAMPLES} decomposed steps to learn from")
    work = partial(_refit_and_predict, settings, task.horizon)
    periodic = parallel.run(work, jobs, "Refitting", brief=len(jobs) < BRIEF_REFITS)
    trend = trend_ahead(parts, settings.trend, task.origins, task.horizon)
    return trend + np.concatenate(periodic, axis=1)


def refit_period(training: Training, task: Task) -> int:
    """The steps between refits: `refit_every` origins, or on a long record a multiple of that.

    A few new examples hardly change a fit to hundreds. The multiple is the largest that renews at
    most `refit_share` of those at the first origin, so it does not depend on later readings.
    """
    shortest = training.refit_every * task.step
    renewed = training.refit_share * min(task.start, training.history)
    return shortest * max(1, int(renewed // shortest))


class _Refit(NamedTuple):
    """The examples for one fit, and the origins that it serves, under each choice of drivers."""

    examples: pd.DataFrame
    served: list[Recent]


def _refit_and_predict(settings: HybridSettings, horizon: int, job: _Refit) -> np.ndarray:
    count = len(job.examples)
    if count < FEWEST_SAMPLES:
        return np.full((len(job.served), len(job.served[0].periodic), horizon), np.nan)
    held_out = max(1, round(settings.training.validation_share * count))
    fit = scaled_fit(settings, job.examples, count - held_out, count)
    return np.stack([periodic_ahead(fit, settings.training, x, horizon) for x in job.served])
