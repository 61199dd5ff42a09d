"""The scores that set a trial's models side by side, under both protocols."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from slopecast.errors import TooShort
from slopecast.evaluation.repeats import REPEAT
from slopecast.evaluation.scores import accuracy, common_targets, score
from slopecast.forecasting.backtest import past_task
from slopecast.forecasting.baselines import PLAIN_RULES
from slopecast.forecasting.paper.trial import (
    DRIVERS,
    SPANS,
    VALIDATION,
    Runs,
    Trial,
    without_intervals,
)


def side_by_side(trial: Trial) -> pd.DataFrame:
    """One-step RMSE and skill by model and `repeat`, on the test span unless named otherwise.

    The `paper_` scores are against the denoised series, except `paper_raw_rmse_mm`. That one has
    the same readings and targets as the `forward_` ones, with the drivers unknown or observed.
    """
    columns: dict[str, pd.Series] = {}
    for drivers in DRIVERS:
        table = _by_seed(trial, trial.one_step(drivers))
        columns |= {f"forward_{drivers}_{name}": table[name] for name in ("rmse_mm", "skill")}
    table = pd.DataFrame(columns).assign(validation_rmse_mm=np.nan)
    with suppress(TooShort):
        if validated := trial.one_step(VALIDATION):
            table["validation_rmse_mm"] = _by_seed(trial, validated)["rmse_mm"]
    paper = paper_scores(trial)
    on_test = paper.xs("test", level="span")
    return table.assign(
        paper_rmse_mm=on_test["rmse_mm"],
        paper_skill=on_test["skill"],
        paper_validation_rmse_mm=paper.xs("validation", level="span")["rmse_mm"],
        paper_raw_rmse_mm=_hindsight_against_readings(trial),
    )


def paper_scores(trial: Trial) -> pd.DataFrame:
    """The paper's Table 1: scores against the denoised series, by model, span and `repeat`."""
    scores = {}
    for name, runs in paper_backtests(trial).items():
        for repeat, rows in enumerate(runs):
            span = trial.span_of(rows["time"])
            for label, chosen in ({x: rows[span == x] for x in SPANS} | {"all": rows}).items():
                values = (chosen[x] for x in ("observed_mm", "forecast_mm", "origin_mm"))
                scores[name, label, repeat] = accuracy(*values)
    table = pd.DataFrame(scores).T.rename_axis(["model", "span", REPEAT])
    return table[["rmse_mm", "skill", "mae_mm", "mape_percent", "r2", "r"]]


def paper_backtests(trial: Trial) -> Runs:
    """Each hybrid against its denoised series, and the baselines when given the first one's."""
    runs = {
        name: [
            each.against_denoised.dropna(subset=["observed_mm", "forecast_mm"]) for each in seeds
        ]
        for name, seeds in trial.paper.items()
    }
    first, record = next(iter(trial.paper.values()))[0].rows, trial.record
    series = first.set_index("origin")["denoised_origin_mm"]
    denoised = replace(record, readings=record.readings.assign(displacement_mm=series))
    task, targets = past_task(denoised, series.index[0]), next(iter(runs.values()))[0]["time"]
    for name, rule in PLAIN_RULES.items():
        rows = without_intervals(task, rule(task))
        rows = rows.assign(origin_mm=series[rows["origin"]].to_numpy())
        runs[name] = [rows[rows["time"].isin(targets)]]
    return runs


def median_seeds(trial: Trial, scores: pd.DataFrame) -> Trial:
    """The trial with only each model's seed of median forward error, which figures show."""
    chosen = {}
    for name, errors in scores["forward_unknown_rmse_mm"].groupby("model"):
        ranked = errors.droplevel("model").sort_values(kind="stable")
        chosen[name] = ranked.index[len(ranked) // 2]

    def of_seed(runs: dict[str, list]) -> dict[str, list]:
        return {name: [seeds[chosen.get(name, 0)]] for name, seeds in runs.items()}

    forward = {case: of_seed(runs) for case, runs in trial.forward.items()}
    return replace(trial, paper=of_seed(trial.paper), forward=forward, seeds=1)


def forecast_tables(trial: Trial) -> dict[str, pd.DataFrame]:
    """By model, all of its forecasts, with the `protocol`, `drivers`, `span` and `seed` of each."""
    tables = {}
    for name in trial.forward["unknown"]:
        runs = [
            ("forward", "observed" if case == "observed" else "unknown", by_model.get(name, []))
            for case, by_model in trial.forward.items()
        ]
        hindsight = [run.rows.loc[:, :"denoised_mm"] for run in trial.paper.get(name, [])]
        rows = pd.concat(
            each.assign(protocol=protocol, drivers=drivers, seed=seed)
            for protocol, drivers, seeds in [*runs, ("paper", "observed", hindsight)]
            for seed, each in enumerate(seeds)
        )
        rows = rows.assign(span=trial.span_of(rows["time"]))
        tables[name] = rows.set_index(["protocol", "drivers", "span", "seed"])
    return tables


def _stacked(runs: Runs) -> dict[str, pd.DataFrame]:
    return {
        name: pd.concat(rows.assign(seed=seed) for seed, rows in enumerate(seeds))
        for name, seeds in runs.items()
    }


def _by_seed(trial: Trial, runs: Runs) -> pd.DataFrame:
    return score(trial.record, _stacked(runs), "seed").rename_axis(["model", REPEAT])


def _hindsight_against_readings(trial: Trial) -> pd.Series:
    scored = common_targets(_stacked(trial.one_step()))["time"]
    runs = {
        name: [run.rows[run.rows["time"].isin(scored)] for run in seeds]
        for name, seeds in trial.paper.items()
    }
    return _by_seed(trial, runs)["rmse_mm"]
