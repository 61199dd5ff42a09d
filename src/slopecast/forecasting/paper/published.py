"""Paper 1's own protocol, which lets the future in, and the figures it printed."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from slopecast.errors import SlopecastError, TooShort
from slopecast.evaluation.scores import accuracy
from slopecast.forecasting.backtest import past_task, run_task
from slopecast.forecasting.models import BASELINES, find_model
from slopecast.forecasting.paper.hybrid import FEWEST_SAMPLES, Hybrid, scaled_fit
from slopecast.records.clock import Moment
from slopecast.records.record import Record
from slopecast.series.calendar import MONTH

SPANS = ("training", "validation", "test")

TABLE_1 = pd.DataFrame(
    [
        ("des-pso-elm", "training", 1.340, 1.041, 0.012, 1.000),
        ("des-pso-elm", "validation", 1.369, 1.088, 0.001, 0.999),
        ("des-pso-elm", "test", 0.657, 0.512, 0.001, 0.991),
        ("des-pso-elm", "all", 1.295, 0.998, 0.008, 1.000),
        ("des-lssvm", "training", 1.824, 1.458, 0.017, 1.000),
        ("des-lssvm", "validation", 3.829, 3.207, 0.002, 0.989),
        ("des-lssvm", "test", 3.551, 2.904, 0.002, 1.032),
        ("des-lssvm", "all", 2.542, 1.944, 0.013, 0.999),
        ("des-cnn-gru", "training", 2.045, 1.535, 0.021, 1.000),
        ("des-cnn-gru", "validation", 3.297, 2.533, 0.002, 0.999),
        ("des-cnn-gru", "test", 2.708, 2.350, 0.002, 0.961),
        ("des-cnn-gru", "all", 2.409, 1.811, 0.015, 1.000),
    ],
    columns=["model", "span", "rmse_mm", "mae_mm", "MAPE as printed", "R² as printed"],
).set_index(["model", "span"])
"""Zhu et al. (2022), Table 1, as printed. It is for Baijiabao ZG324, whose data are not public."""


def stands_in(record: Record) -> bool:
    """Whether the record is Baijiabao's stand-in, the only one beside which Table 1 has a place."""
    return record.simulated and record.interval == MONTH


@dataclass(frozen=True)
class PaperRun:
    """One-step predictions of the denoised series, indexed by the time predicted."""

    predicted: pd.DataFrame
    """`span`, and `periodic_mm` and `total_mm` each with its `_forecast` and 95% `_band`."""
    progress: np.ndarray
    round_name: str
    """What one round of the learner's tuning is."""


def spans(record: Record, validation_from: Moment, test_from: Moment) -> pd.Series:
    """The name of the span that each time belongs to."""
    edges = [record.moment(validation_from), record.moment(test_from)]
    if edges[0] >= edges[1]:
        raise SlopecastError("validation_from must come before test_from")
    named = pd.Series(
        np.array(SPANS)[pd.Index(edges).searchsorted(record.time, "right")], record.time
    )
    for span in SPANS:
        if record.displacement[named == span].count() < 2:
            raise TooShort(
                f"the {span} span has under 2 readings; see validation_from and test_from"
            )
    return named


def as_published(hybrid: Hybrid, record: Record, parts: pd.DataFrame, span: pd.Series) -> PaperRun:
    """Fit on the training span, tune on the validation span, and predict every step.

    A band is 1.96 times the RMSE of the two spans before the test.
    """
    examples = hybrid.examples(record, parts)
    target_span = span.shift(-1).where(examples["target"].notna().to_numpy()).to_numpy()
    training, validation = (examples[target_span == name] for name in SPANS[:2])
    training = training.tail(hybrid.training.history)
    if len(training) < FEWEST_SAMPLES or validation.empty:
        raise TooShort(f"a hybrid needs {FEWEST_SAMPLES} steps before validation_from")
    fit = scaled_fit(
        hybrid.learner, pd.concat([training, validation]), len(training), len(training)
    )
    anchor = parts["periodic_mm"] * (hybrid.training.target == "change")
    periodic = anchor + fit.predict(examples.drop(columns="target").to_numpy())
    predicted = pd.DataFrame(
        {
            "span": span,
            "periodic_mm": parts["periodic_mm"],
            "periodic_mm_forecast": periodic.shift(),
            "total_mm": parts["trend_mm"] + parts["periodic_mm"],
            "total_mm_forecast": parts["forecast_mm"] + periodic.shift(),
        }
    ).dropna()
    seen = predicted[predicted["span"] != "test"]
    for part in ("periodic_mm", "total_mm"):
        predicted[f"{part}_band"] = 1.96 * accuracy(seen[part], seen[f"{part}_forecast"])["rmse_mm"]
    return PaperRun(predicted, fit.progress, fit.round_name)


def paper_scores(record: Record, runs: Mapping[str, PaperRun]) -> pd.DataFrame:
    """Scores by model and span, beside baselines that are given the same denoised series."""
    first = next(iter(runs.values())).predicted
    forecasts = {name: run.predicted["total_mm_forecast"] for name, run in runs.items()}
    denoised = replace(record, readings=record.readings.assign(displacement_mm=first["total_mm"]))
    for name in BASELINES:
        rows = run_task(past_task(denoised, first.index[0]), find_model(name))
        forecasts[name] = rows.set_index("time")["forecast_mm"]
    shared = (
        pd.DataFrame(forecasts).dropna(axis="columns", how="all").dropna().join(first, how="inner")
    )
    scores = {
        (name, span): accuracy(rows["total_mm"], rows[name])
        for name in forecasts
        if name in shared
        for span, rows in [*shared.groupby("span", sort=False), ("all", shared)]
    }
    table = pd.DataFrame(scores).T.rename_axis(["model", "span"])
    table.insert(
        1, "skill", 1 - table["rmse_mm"].div(table.loc["persistence", "rmse_mm"], level="span")
    )
    return table
