"""The default forecast against plain rules and general-purpose forecasters."""

import time

import numpy as np
import pandas as pd
import peer_runs
from forecast_cases import Case, public_cases, simulated_cases
from page import percent, publish
from scipy.stats import gmean

from slopecast.errors import TooShort
from slopecast.evaluation.scores import score, shared_targets
from slopecast.forecasting.backtest import forecast_each
from slopecast.forecasting.models import BASELINES, find_model

DRIVERS = ("unknown", "observed")
TRIAL_STEP = {"monthly": 1, "daily": 7}
"""The peers' forms are tried from origins this far apart. The best is then run from every one."""
FEWEST_TRIAL_TARGETS = 10
SCORES = ["rmse_mm", "interval_score_mm"]


def trial(cases: list[Case], drivers: str) -> pd.DataFrame:
    """The default's `SCORES` over those of each form of each peer, as geometric means."""
    forms, ratios = peer_runs.forms(drivers), []
    for case in cases:
        step = TRIAL_STEP[case.group]
        runs = {str(form): peer_runs.run(case, form, step) for form in forms}
        try:
            table = score(case.record, runs | {"default": case.run("default", drivers, step)})
        except TooShort:
            continue
        if table.loc["default", "targets"] >= FEWEST_TRIAL_TARGETS:
            ratios.append(table.loc["default", SCORES] / table.loc[list(runs), SCORES])
    return pd.DataFrame(
        gmean(np.array(ratios, float)), pd.Index(forms, tupleize_cols=False), SCORES
    )


def measure(case: Case, drivers: str, form: peer_runs.Form | None = None) -> dict[str, object]:
    """One record's scores, from every origin."""
    runs = {name: case.run(name, drivers) for name in ("default", *BASELINES)}
    if form:
        runs["peer"] = peer_runs.run(case, form, 1)
    table = score(case.record, runs).reindex([*runs, *["peer"][: not form]])
    rmse = table["rmse_mm"]
    own = shared_targets(case.record, runs).query("model == 'default'")
    inside = own["observed_mm"].between(own["lower_mm"], own["upper_mm"])
    return {
        "Records": case.group,
        "Drivers": drivers,
        "Record": case.record.label,
        "Targets": len(own),
        "No movement": rmse["persistence"],
        "Best plain rule": rmse[list(BASELINES)].min(),
        "Peer": rmse["peer"],
        "slopecast": rmse["default"],
        "interval_score": np.nan,
        "inside": inside.sum(),
        "moving": own["moving"].sum(),
        "moving_inside": inside[own["moving"]].sum(),
    }


def pooled(rows: pd.DataFrame) -> pd.Series:
    """Ratios as geometric means over the records, and coverage over all readings."""
    over_peer, over_rule = (rows["slopecast"] / rows[x] for x in ("Peer", "Best plain rule"))
    return pd.Series(
        {
            "Count": str(len(rows)),
            "RMSE / peer's": gmean(over_peer),
            "Worst record": over_peer.max(),
            "RMSE / best plain rule's": gmean(over_rule),
            "Interval score / peer's": rows["interval_score"].iloc[0],
            "90% interval covers": percent(rows["inside"].sum() / rows["Targets"].sum()),
            "While moving": percent(rows["moving_inside"].sum() / rows["moving"].sum()),
        }
    )


def summary(rows: pd.DataFrame) -> pd.DataFrame:
    groups = rows.groupby(["Records", "Drivers"], sort=False)
    return groups.apply(pooled, include_groups=False).dropna(axis=1, how="all")


def public() -> None:
    cases, trials, rows = list(public_cases()), {}, []
    for group in TRIAL_STEP:
        own = [case for case in cases if case.group == group]
        for drivers in DRIVERS:
            ratios, intervals = (column for _, column in trial(own, drivers).items())
            named = ratios.set_axis(
                [str(form).removesuffix(f" {drivers}") for form in ratios.index]
            )
            trials[f"{group}, drivers {drivers}".capitalize()] = named
            rows += [
                measure(case, drivers, ratios.idxmax()) | {"interval_score": intervals.max()}
                for case in own
            ]
    publish("peers' forms", pd.DataFrame(trials).rename_axis("Peer"))
    table = pd.DataFrame(rows)
    publish("forecast", summary(table))
    unknown, observed = (table[table["Drivers"] == each].set_index("Record") for each in DRIVERS)
    by_record = unknown.loc[:, "Targets":"slopecast"].join(
        observed[["Peer", "slopecast"]].add_suffix(", drivers observed")
    )
    publish("forecast by record", by_record)


def simulated() -> None:
    rows = [measure(case, drivers) for case in simulated_cases() for drivers in DRIVERS]
    publish("forecast on simulated slopes", summary(pd.DataFrame(rows)))


def times() -> None:
    """CPU seconds of one backtest from every origin, once the model is loaded."""

    def seconds(case: Case, model: str) -> float:
        forecast_each(case.record, 1, find_model(model), [None])
        began = time.process_time()
        case.run(model, "unknown")
        return time.process_time() - began

    chosen = [case for case in public_cases() if case.record.label.endswith(("ZG110", "block 4a"))]
    names = {"default": "slopecast (s)", "chronos-2": "Chronos-2 (s)"}
    table = pd.DataFrame(
        [{column: seconds(case, model) for model, column in names.items()} for case in chosen],
        pd.Index([case.record.label for case in chosen], name="Record"),
    )
    table["Times as fast"] = table["Chronos-2 (s)"] / table["slopecast (s)"]
    publish("forecast time", table)
