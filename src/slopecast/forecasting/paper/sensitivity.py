"""How paper 1's errors depend on the denoising, which the paper does not specify."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
import pandas as pd

from slopecast import parallel
from slopecast.evaluation.repeats import by_repeat
from slopecast.evaluation.scores import accuracy, score
from slopecast.forecasting.paper.decomposition import (
    causal_decomposition,
    error_against_truth,
    with_hindsight,
)
from slopecast.forecasting.paper.elm import pso_elm
from slopecast.forecasting.paper.settings import (
    Decomposition,
    ForecastSensitivity,
    Periodic,
    Training,
    Trend,
)
from slopecast.forecasting.paper.smoothing import both_trends
from slopecast.forecasting.paper.trial import Trial, run_trial
from slopecast.records.record import Record

MODEL = "des-pso-elm"
AS_SET = "as set"


def variants(own: Decomposition, settings: ForecastSensitivity) -> dict[str, Decomposition]:
    """The study's own decomposition, then each variant of it."""
    changed = {
        variant.name: Decomposition.checked(own.model_dump() | variant.changes)
        for variant in settings.variants
    }
    return {AS_SET: own} | changed


def errors_by_smoothing(
    record: Record,
    decompositions: Mapping[str, Decomposition],
    span: pd.Series,
    trend: Trend,
    training: Training,
    periodic: Periodic,
) -> pd.DataFrame:
    """The hybrid's one-step errors by variant and repeat, from the least smoothing to the most.

    `removed_mm` is the size of what was taken for noise, and orders the rows.
    """
    one_step = training.model_copy(update={"horizon": 1})
    work = partial(_errors, record, span, trend, one_step, periodic.repeats(training.seeds))
    tables = parallel.run(work, list(decompositions.items()), "Smoothing")
    return pd.concat(sorted(tables, key=lambda table: table["removed_mm"].iloc[0]))


def _errors(
    record: Record,
    span: pd.Series,
    trend: Trend,
    training: Training,
    repeats: Sequence[Periodic],
    variant: tuple[str, Decomposition],
) -> pd.DataFrame:
    name, settings = variant
    parts = {
        "paper": with_hindsight(record, settings),
        "forward": causal_decomposition(record, settings),
    }
    trends = both_trends(parts, trend, span.index[span == "validation"][0])
    denoised = trends["paper"]["trend_mm"] + trends["paper"]["periodic_mm"]
    smoothing = {
        "removed_mm": np.sqrt((trends["paper"]["noise_mm"] ** 2).mean()),
        "off_the_truth_mm": error_against_truth(record, denoised),
    }
    rows = []
    for periodic in repeats:
        trial = run_trial({MODEL: partial(pso_elm, periodic)}, record, trends, span, training)
        errors = smoothing | _trial_errors(record, trial, denoised)
        rows.append(pd.DataFrame(errors, pd.Index([name], name="denoising")))
    return by_repeat(rows)


def _trial_errors(record: Record, trial: Trial, denoised: pd.Series) -> dict[str, float]:
    """The last-slope rule is scored on the same series and steps as the paper protocol."""
    predicted = trial.paper[MODEL].predicted.assign(last_slope=(denoised + denoised.diff()).shift())
    spans = {"all": predicted, "test": predicted[predicted["span"] == "test"]}
    errors = {
        f"{rule}_{name}_rmse_mm": accuracy(rows["total_mm"], rows[column])["rmse_mm"]
        for name, rows in spans.items()
        for rule, column in (("paper", "total_mm_forecast"), ("last_slope", "last_slope"))
    }
    forward = score(record, trial.forward["unknown"])
    return errors | {"forward_test_rmse_mm": forward.loc[MODEL, "rmse_mm"]}
