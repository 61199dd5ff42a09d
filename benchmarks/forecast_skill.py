"""Print the tables of docs/forecasting.md: the default model against baselines and peers.

    SLOPECAST_DATA=FOLDER uv run --extra peers python benchmarks/forecast_skill.py

The peers take about half an hour of one core; `--cache FOLDER` keeps their forecasts.
"""

import argparse
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import joblib
import pandas as pd
import slopes
from public import load
from scipy.stats import gmean
from tqdm import tqdm

from slopecast.api import forecast
from slopecast.forecasting.backtest import backtest
from slopecast.forecasting.models import BASELINES, PEERS, find_model
from slopecast.forecasting.scores import score, shared_targets
from slopecast.forecasting.task import Model
from slopecast.records.record import Record
from slopecast.series.calendar import DAY, MONTH

DRIVERS = ("unknown", "observed")
HELD_OUT_SEED = 1000
"""The model was developed on seeds below this one."""


@dataclass(frozen=True)
class Case:
    """A record, the group it is averaged in, and its first origin."""

    group: str
    record: Record
    start: pd.Timestamp

    @property
    def lead(self) -> int:
        """The lead that is scored, which is also the step between origins."""
        return 1 if self.record.interval >= MONTH else 7 if self.record.interval >= DAY else 24

    def run(self, model: str | Model, drivers: str) -> pd.DataFrame:
        frame = backtest(self.record, self.start, self.lead, self.lead, model, drivers)
        return frame[frame["lead"] == self.lead]


def late(group: str, record: Record) -> Case:
    """The case that starts 60% of the way through the record."""
    return Case(group, record, record.time[int(0.6 * len(record.time))])


def public_cases() -> Iterator[Case]:
    for slug in ("bazimen-zg110", "bazimen-zg111"):
        yield Case("monthly", load(slug), pd.Timestamp("2009-12-01"))
    for slug in ("stampa-block4a", "stampa-base"):
        yield late("daily", load(slug))
    active = load("cleveland-e2b").until("2012-09-30")
    label = f"{active.label}, 2008-2012"
    yield Case("daily", replace(active, label=label), pd.Timestamp("2008-10-07"))
    for sensor in ("e5a", "e5b", "e5c", "e1", "e2a", "e2b"):
        yield late("daily", load(f"cleveland-{sensor}"))


def simulated_cases() -> Iterator[Case]:
    for seed in range(HELD_OUT_SEED, HELD_OUT_SEED + 10):
        yield late("simulated monthly", slopes.monthly(seed))
    for seed in range(HELD_OUT_SEED, HELD_OUT_SEED + 5):
        yield late("simulated daily", slopes.daily(seed))


def run_peer(case: Case, name: str, increments: bool, drivers: str) -> pd.DataFrame:
    return case.run(replace(find_model(name), increments=increments), drivers)


def measure(case: Case, drivers: str, peer: Callable[..., pd.DataFrame]) -> dict[str, object]:
    """One row of scores. Each peer counts at the better of its two forms, for each score anew."""
    runs = {name: case.run(name, drivers) for name in ("default", *BASELINES)}
    forms = {f"{name} {form}": (name, form) for name in PEERS for form in (False, True)}
    for key, (name, form) in forms.items():
        runs[key] = peer(case, name, form, drivers if name == "chronos-2" else "unknown")
    table = score(case.record, runs)
    rmse, penalty = table["rmse_mm"], table["interval_score_mm"]
    own = shared_targets(case.record, runs).query("model == 'default'")
    inside = own["observed_mm"].between(own["lower_mm"], own["upper_mm"])
    return {
        "group": case.group,
        "drivers": drivers,
        "record": case.record.label,
        "targets": len(own),
        **{name: rmse[name] for name in BASELINES},
        **{name: rmse[rmse.index.str.startswith(name)].min() for name in PEERS},
        "default": rmse["default"],
        "over peer": rmse["default"] / rmse[list(forms)].min(),
        "over baseline": rmse["default"] / rmse[list(BASELINES)].min(),
        "interval score": penalty["default"] / penalty[list(forms)].min(),
        "inside": inside.sum(),
        "moving": own["moving"].sum(),
        "moving inside": inside[own["moving"]].sum(),
    }


def pooled(rows: pd.DataFrame) -> pd.Series:
    return pd.Series(
        {
            "Records": len(rows),
            "RMSE / peer": gmean(rows["over peer"]),
            "Worst": rows["over peer"].max(),
            "RMSE / baseline": gmean(rows["over baseline"]),
            "Worst ": rows["over baseline"].max(),
            "Interval score / peer": gmean(rows["interval score"]),
            "Coverage": rows["inside"].sum() / rows["targets"].sum(),
            "When moving": rows["moving inside"].sum() / rows["moving"].sum(),
        }
    )


def by_record(rows: pd.DataFrame) -> pd.DataFrame:
    """RMSE in mm with the drivers unknown, and in brackets observed."""
    unknown, observed = (rows[rows["drivers"] == d].set_index("record") for d in DRIVERS)
    table = unknown[["targets", *BASELINES, "auto-ets"]].copy()
    for name, digits in {"chronos-2": 1, "default": 1, "over peer": 2}.items():
        pairs = zip(unknown[name], observed[name], strict=True)
        table[name] = [f"{first:.{digits}f} ({second:.{digits}f})" for first, second in pairs]
    return table


def hourly() -> pd.DataFrame:
    """Simulated hourly GNSS a day ahead, against the baselines alone."""
    rows = {}
    for seed in range(HELD_OUT_SEED, HELD_OUT_SEED + 5):
        case = late("simulated hourly", slopes.hourly(seed))
        table = score(case.record, {m: case.run(m, "unknown") for m in ("default", *BASELINES)})
        ratio = table.loc["default", "rmse_mm"] / table.loc[list(BASELINES), "rmse_mm"].min()
        rows[seed] = {"RMSE / baseline": ratio, "Coverage": table.loc["default", "coverage"]}
    return pd.DataFrame(rows).T.agg(["min", "median", "max"])


def speeds(cases: list[Case]) -> pd.DataFrame:
    """CPU seconds of one backtest, once the model is loaded."""

    def seconds(case: Case, model: str) -> float:
        forecast(case.record, model=model)
        began = time.process_time()
        case.run(model, "unknown")
        return time.process_time() - began

    table = {c.record.label: {m: seconds(c, m) for m in ("default", "chronos-2")} for c in cases}
    return pd.DataFrame(table).T.assign(times=lambda t: t["chronos-2"] / t["default"])


def main(peer: Callable[..., pd.DataFrame]) -> None:
    public = list(public_cases())
    cases = [*public, *simulated_cases()]
    rows = pd.DataFrame(measure(case, d, peer) for case in tqdm(cases) for d in DRIVERS)
    summary = rows.groupby(["group", "drivers"], sort=False).apply(pooled, include_groups=False)
    print(summary.reset_index().round(2).to_markdown(index=False), end="\n\n")
    real = rows[~rows["group"].str.startswith("simulated")]
    print(by_record(real).round(1).to_markdown(), end="\n\n")
    print(hourly().round(2).to_markdown(), end="\n\n")
    print(speeds([public[0], public[2], public[4]]).round(2).to_markdown())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", help="a folder in which to keep the peers' forecasts")
    main(joblib.Memory(parser.parse_args().cache, verbose=0).cache(run_peer))
