"""What each part of the forecast gains, and what a slope's other stations would add."""

from unittest.mock import patch

import numpy as np
import pandas as pd
from forecast_cases import Case, late, public_cases, simulated_cases
from page import publish
from public import load
from scipy.stats import gmean

from slopecast.api import backtest
from slopecast.evaluation.scores import score
from slopecast.forecasting.default import contest, patterns
from slopecast.records.record import Record

WITHOUT = {
    "the usual season": (patterns, "RESPONSE_SHARE", 1),
    "the response to water": (patterns, "RESPONSE_SHARE", 0),
    "the survey's own error": (patterns, "SURVEY_SHARE", 0),
    "the lasting change": (patterns, "LASTING_SHARE", 0),
}
SLOPES = {
    "Stampa": ("stampa-block4a", "stampa-base"),
    "Salmon Falls": ("salmon-blkm", "salmon-ntoe", "salmon-stoe"),
    "Cleveland Corral": ("cleveland-e2b", "cleveland-e5c"),
}
RIDGE_PENALTY = 30.0


def ablation() -> pd.DataFrame:
    """The RMSE without a part over that with it, one and six months ahead."""
    cases = [case for case in (*public_cases(), *simulated_cases()) if "monthly" in case.group]

    def errors() -> pd.DataFrame:
        found = [score(x.record, {"": backtest(x.record, x.start, 6)}, "lead") for x in cases]
        return pd.DataFrame([x.loc["", "rmse_mm"][[1, 6]] for x in found], [x.group for x in cases])

    whole, rows = errors(), {}
    for part, change in WITHOUT.items():
        with patch.object(*change):
            rows[part] = (errors() / whole).groupby(level=0).agg(gmean).stack()
    table = pd.DataFrame(rows).T.rename_axis("Without")
    names = {"monthly": "Bazimen", "simulated monthly": "Simulated"}
    table.columns = [f"{names[group]}, {lead} ahead" for group, lead in table.columns]
    return table


def network_and_trends() -> pd.DataFrame:
    """The RMSE of each of the two alone over that of both, on daily records."""
    cases = [case for case in (*public_cases(), *simulated_cases()) if "daily" in case.group]

    def errors() -> pd.Series:
        found = {
            (case.group, drivers, number): score(case.record, {"": case.run("default", drivers)})
            for number, case in enumerate(cases)
            for drivers in ("unknown", "observed")
        }
        return pd.concat(found)["rmse_mm"]

    both, rows = errors(), {}
    names = {"daily": "Real", "simulated daily": "Simulated"}
    for part, share in (("the trends", 0.0), ("the network", 1.0)):
        with patch.object(contest, "_trends_share", return_value=np.array([share])):
            ratios = errors() / both
        means = ratios.groupby(level=[0, 1], sort=False).agg(gmean)
        rows[part] = {f"{names[group]}, drivers {x}": mean for (group, x), mean in means.items()}
        rows[part]["Worst real record"] = ratios["daily"].max()
    return pd.DataFrame(rows).T.rename_axis("Without")


def with_neighbours(case: Case, others: list[Record]) -> float:
    """The RMSE with a running regression of the errors on the others' forecasts, over that without.

    Each station's expected movement is in units of its own interval, so their sizes do not matter.
    """

    def forecasts(record: Record) -> pd.DataFrame:
        rows = Case("", record, record.time[0]).run("default", "unknown").set_index("origin")
        unit = (rows["upper_mm"] - rows["lower_mm"]) / 2
        moved = (rows["forecast_mm"] - record.displacement[rows.index]) / unit
        return rows.assign(unit=unit, moved=moved)

    own = forecasts(case.record)
    inputs = pd.concat([forecasts(other)["moved"] for other in others], axis=1, sort=True)
    inputs = inputs.reindex(own.index).sub(own["moved"], axis=0).fillna(0).to_numpy()
    error = ((own["observed_mm"] - own["forecast_mm"]) / own["unit"]).clip(-2, 2)
    seen = inputs * error.notna().to_numpy()[:, None]
    due = own["time"].searchsorted(own.index, "right")
    squares, products = (
        np.concatenate([0 * x[:1], x.cumsum(axis=0)])[due]
        for x in (seen[:, :, None] * seen[:, None], seen * error.fillna(0).to_numpy()[:, None])
    )
    slopes = np.linalg.solve(squares + RIDGE_PENALTY * np.eye(len(others)), products[:, :, None])
    correction = own["unit"].fillna(0) * (slopes[:, :, 0] * inputs).sum(axis=1)
    runs = {"alone": own, "joined": own.assign(forecast_mm=own["forecast_mm"] + correction)}
    scored = {name: x[case.start :].drop(columns="moved").reset_index() for name, x in runs.items()}
    rmse = score(case.record, scored)["rmse_mm"]
    return rmse["joined"] / rmse["alone"]


def main() -> None:
    publish("monthly parts", ablation())
    publish("daily parts", network_and_trends())
    rows = {}
    for name, slugs in SLOPES.items():
        records = [load(slug) for slug in slugs]
        rows[name] = gmean(
            [with_neighbours(late("", x), [y for y in records if y is not x]) for x in records]
        )
    column = "RMSE with the other stations / without"
    publish("other stations", pd.Series(rows, name=column).rename_axis("Slope").to_frame())
