"""Figures and tables of forecasts: against the readings, and against each other."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from slopecast.evaluation.repeats import outcome
from slopecast.evaluation.scores import SIGNIFICANCE, against_rivals, score, shared_targets
from slopecast.records.record import Record
from slopecast.reporting.colours import INK
from slopecast.reporting.style import clock, colour_of, panels
from slopecast.reporting.text import duration

Backtests = Mapping[str, pd.DataFrame]


def forecasts_figure(record: Record, backtests: Backtests, lead: int = 1) -> Figure:
    """A panel for each model: the movement it forecast over `lead` intervals, and what followed.

    Movement is drawn, since on the cumulative curve every model looks right.
    """
    backtests = _at_lead(backtests, lead)
    rows = shared_targets(record, backtests)
    names = [name for name in backtests if name != "persistence"] or list(backtests)
    title = f"movement over {duration(lead * record.interval)}, forecast and read"
    figure, axes = panels(
        record, title, len(names), height=1.2 + 1.5 * len(names), sharex=True, sharey=True
    )
    for axis, name in zip(axes, names, strict=True):
        own = rows[rows["model"] == name].set_index("time")
        start = own["observed_mm"] - own["moved_mm"]
        moves = own[["observed_mm", "forecast_mm", "lower_mm", "upper_mm"]].sub(start, axis=0)
        moves = moves.reindex(_unbroken(record, backtests[name]["time"]))
        time, colour = clock(record, moves.index), colour_of(name)
        band = moves["lower_mm"], moves["upper_mm"]
        axis.fill_between(time, *band, color=colour, alpha=0.2, linewidth=0, label="90% interval")
        axis.plot(time, moves["forecast_mm"], color=colour, label="forecast")
        axis.plot(time, moves["observed_mm"], ".", color=INK, markersize=3, label="read")
        axis.set(title=name, ylabel="Movement (mm)")
    axes[0].legend(loc="lower right", bbox_to_anchor=(1, 0.98), ncols=3, borderaxespad=0)
    axes[-1].set_xlabel("Time (s)" if record.elapsed else "")
    return figure


def skill_figure(record: Record, by_drivers: Mapping[str, Backtests]) -> Figure:
    """Skill over persistence by lead, in a panel for each key, such as "unknown" and "observed"."""
    figure, axes = panels(record, "skill over persistence", 1, len(by_drivers), sharey=True)
    for axis, (drivers, backtests) in zip(axes, by_drivers.items(), strict=True):
        for name, skill in skill_table(record, backtests).items():
            axis.plot(skill, marker=".", color=colour_of(name), label=name)
        axis.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        axis.set(
            title=f"Drivers {drivers}", xlabel=f"Lead (intervals of {duration(record.interval)})"
        )
    axes[0].set_ylabel("1 − RMSE / RMSE of persistence")
    axes[-1].legend(loc="upper left", bbox_to_anchor=(1, 1))
    return figure


def skill_table(record: Record, backtests: Backtests) -> pd.DataFrame:
    """Skill over persistence: a row for each lead and a column for each model."""
    skill = score(record, backtests, "lead")["skill"].unstack("model")
    return skill[list(backtests)].sort_index().rename_axis(columns=None)


def periods_table(record: Record, backtests: Backtests, lead: int = 1) -> pd.DataFrame:
    """Each model's scores at one lead: over all targets, and over the moving and the quiet ones."""
    at_lead = _at_lead(backtests, lead)
    periods = {"all": score(record, at_lead)}
    for moving, table in score(record, at_lead, "moving").groupby("moving"):
        periods["moving" if moving else "quiet"] = table.droplevel("moving")
    table = pd.concat(dict(sorted(periods.items())), names=["period"])
    table["coverage_percent"] = 100 * table["coverage"]
    return table[["targets", "rmse_mm", "skill", "coverage_percent", "interval_score_mm"]]


def chance_table(
    record: Record,
    backtests: Backtests,
    model: str = "default",
    lead: int = 1,
    rmse_by_seed: pd.Series | None = None,
) -> pd.DataFrame:
    """`model` against each other one at one lead, and whether the difference is beyond chance.

    With `rmse_by_seed`, it must also lie beyond the range of both models' seeds.
    """
    table = against_rivals(record, _at_lead(backtests, lead), model).droplevel("lead")
    apart = np.full(len(table), True)
    if rmse_by_seed is not None:
        own, rivals = rmse_by_seed.xs(model), map(rmse_by_seed.xs, table.index)
        apart = np.array([bool(outcome(own, rival)) for rival in rivals])
    verdicts = {
        "cannot be tested": table["p_value"].isna(),
        "could be chance": table["p_value"] >= SIGNIFICANCE,
        "depends on the seed": ~apart,
        f"{model} is better": table["rmse_ratio"] < 1,
    }
    verdict = np.select(list(verdicts.values()), list(verdicts), f"{model} is worse")
    return table.assign(verdict=verdict)


def _at_lead(backtests: Backtests, lead: int) -> Backtests:
    return {name: rows[rows["lead"] == lead] for name, rows in backtests.items()}


def _unbroken(record: Record, times: pd.Series) -> pd.DatetimeIndex:
    """`times` within the record, and those missing from their rhythm: lines break at gaps."""
    at = record.time.get_indexer(times[times <= record.time[-1]])
    return record.time[at[0] : at[-1] + 1 : max(1, np.gcd.reduce(np.diff(at)))]
