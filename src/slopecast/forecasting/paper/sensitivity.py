"""How paper 1's errors depend on the denoising, which it leaves open, and on our departures."""

from collections.abc import Mapping
from functools import partial, reduce
from typing import Any

import numpy as np
import pandas as pd

from slopecast import parallel
from slopecast.evaluation.comparison import first_against_others
from slopecast.evaluation.repeats import REPEAT
from slopecast.evaluation.scores import accuracy, score
from slopecast.forecasting.paper.decomposition import decompose, error_against_truth
from slopecast.forecasting.paper.forward import forward_forecasts
from slopecast.forecasting.paper.hindsight import PaperRun, as_published
from slopecast.forecasting.paper.settings import DEPARTURES, ForecastSensitivity, HybridSettings
from slopecast.forecasting.paper.trial import Trial, repeated, without_intervals
from slopecast.schema import merged

DEFAULTS, TO_THE_LETTER = "our defaults", "to the letter"
Changes = Mapping[str, Mapping[str, Any]]
"""By the name of a reading of the paper, the sections of `params.yaml` that it changes."""


def denoisings(settings: ForecastSensitivity) -> Changes:
    """The other ways to denoise that the study names."""
    return {each.name: {"decomposition": each.changes} for each in settings.variants}


def departures() -> Changes:
    """Each of our departures undone alone, and then all together."""
    return DEPARTURES | {TO_THE_LETTER: reduce(merged, DEPARTURES.values())}


def errors_by_reading(trial: Trial, *groups: Changes) -> list[pd.DataFrame]:
    """For each group, the default hybrid's one-step errors by `reading` and repeat.

    Each table opens with our defaults. `removed_mm` is the size of what was taken for noise.
    `p_value` and `outcome` test the defaults against each other reading of the group, forward.
    """
    readings = [
        {name: HybridSettings().changed(each) for name, each in {DEFAULTS: {}, **group}.items()}
        for group in groups
    ]
    distinct = list(dict.fromkeys(each for group in readings for each in group.values()))
    done = parallel.run(partial(_errors, trial), distinct, "Readings")
    tables = []
    for group in readings:
        found = {name: done[distinct.index(settings)] for name, settings in group.items()}
        errors = pd.concat({name: each[0] for name, each in found.items()}, names=["reading"])
        tests = first_against_others({name: each[1] for name, each in found.items()})
        tables.append(errors.join(tests[["p_value", "outcome"]], on="reading"))
    return tables


def _errors(trial: Trial, settings: HybridSettings) -> tuple[pd.DataFrame, list[pd.DataFrame]]:
    """The errors by repeat, and each repeat's forward forecasts."""
    record, task = trial.record, trial.task("unknown")
    parts = decompose(record, settings.decomposition)
    denoised = parts["paper"]["trend_mm"] + parts["paper"]["periodic_mm"]
    smoothing = {
        "removed_mm": np.sqrt((parts["paper"]["noise_mm"] ** 2).mean()),
        "off_the_truth_mm": error_against_truth(record, denoised),
    }
    errors, backtests = [], []
    for seeded in repeated(settings, trial.seeds):
        run = as_published(seeded, record, parts["paper"], trial.validation_from, trial.test_from)
        (forecast,) = forward_forecasts(seeded, parts["forward"], task, [False])
        backtests.append(without_intervals(task, forecast).query("lead == 1"))
        forward = score(record, {"": backtests[-1]})["rmse_mm"].item()
        errors.append(smoothing | _paper_errors(trial, run) | {"forward_test_rmse_mm": forward})
    return pd.DataFrame(errors).rename_axis(REPEAT), backtests


def _paper_errors(trial: Trial, run: PaperRun) -> dict[str, float]:
    """The last-slope rule is scored on the same series and steps as the paper protocol."""
    last = run.rows["denoised_origin_mm"]
    rows = run.rows.assign(last_slope=last + last.diff()).dropna(subset="forecast_mm")
    spans = {"all": rows, "test": rows[rows["time"] >= trial.test_from]}
    return {
        f"{rule}_{name}_rmse_mm": accuracy(chosen["denoised_mm"], chosen[column])["rmse_mm"]
        for name, chosen in spans.items()
        for rule, column in (("paper", "forecast_mm"), ("last_slope", "last_slope"))
    }
