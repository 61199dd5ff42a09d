"""Figures and tables of forecasts: against the readings, and against each other."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from slopecast.evaluation.comparison import compare
from slopecast.evaluation.repeats import median
from slopecast.evaluation.scores import score, shared_targets
from slopecast.forecasting.paper.trial import DRIVERS, Trial
from slopecast.records.record import Record
from slopecast.reporting.colours import INK
from slopecast.reporting.protocols import FORWARD
from slopecast.reporting.style import clock, colours_of, panels
from slopecast.reporting.text import duration

Backtests = Mapping[str, pd.DataFrame]
Colours = Mapping[str, str]
PLOTS = {"": FORWARD, "_validation": "validation_rmse_mm", "_paper": "paper_rmse_mm"}
"""The scores that `dvc plots` draws, by the ending of their file's name."""


def first_seeds(trial: Trial) -> dict[str, Backtests]:
    """By what is known of the drivers, each model's first forward run."""
    return {
        drivers: {name: seeds[0] for name, seeds in trial.forward[drivers].items()}
        for drivers in DRIVERS
    }


def forecasts_figure(
    record: Record, backtests: Backtests, lead: int = 1, colours: Colours | None = None
) -> Figure:
    """A panel for each model: the movement it forecast over `lead` intervals, and what followed.

    Movement is drawn, since on the cumulative curve every model looks right.
    """
    backtests, colours = _at_lead(backtests, lead), colours or colours_of(backtests)
    rows = shared_targets(record, backtests)
    names = [name for name in backtests if name != "persistence"] or list(backtests)
    title = f"movement over {duration(lead * record.interval)}, forecast and read"
    figure, axes = panels(
        record, title, len(names), height=1.2 + 1.25 * len(names), sharex=True, sharey=True
    )
    for axis, name in zip(axes, names, strict=True):
        own = rows[rows["model"] == name].set_index("time")
        start = own["observed_mm"] - own["moved_mm"]
        moves = own[["observed_mm", "forecast_mm", "lower_mm", "upper_mm"]].sub(start, axis=0)
        moves = moves.reindex(_unbroken(record, backtests[name]["time"]))
        time, colour = clock(record, moves.index), colours[name]
        band = moves["lower_mm"], moves["upper_mm"]
        axis.fill_between(time, *band, color=colour, alpha=0.2, linewidth=0, label="90% interval")
        axis.plot(time, moves["forecast_mm"], color=colour, label="forecast")
        axis.plot(time, moves["observed_mm"], ".", color=INK, markersize=3, label="read")
        axis.set(title=name, ylabel="Movement (mm)")
    axes[0].legend(loc="lower right", bbox_to_anchor=(1, 0.98), ncols=3, borderaxespad=0)
    axes[-1].set_xlabel("Time (s)" if record.elapsed else "")
    return figure


def skill_figure(
    record: Record, by_drivers: Mapping[str, Backtests], colours: Colours | None = None
) -> Figure:
    """Skill over persistence by lead, in a panel for each key, such as "unknown" and "observed"."""
    figure, axes = panels(record, "skill over persistence", 1, len(by_drivers), sharey=True)
    for axis, (drivers, backtests) in zip(axes, by_drivers.items(), strict=True):
        colours = colours or colours_of(backtests)
        for name, skill in skill_table(record, backtests).items():
            axis.plot(skill, marker=".", color=colours[name], label=name)
        axis.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        axis.set(
            title=f"Drivers {drivers}", xlabel=f"Lead (intervals of {duration(record.interval)})"
        )
    axes[0].set_ylabel("1 − RMSE / RMSE of persistence")
    figure.legend(axes[-1].lines, backtests, loc="outside lower center", ncols=4)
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


def chance_table(backtests: Mapping[str, Any]) -> pd.DataFrame:
    """`compare`, with the scores that bear on the test."""
    table = compare(backtests)
    if not table["skipped"].any():
        del table["skipped"]
    return table.drop(columns=table.filter(regex="^(mape|r2)").columns)


def variants_figure(record: Record, scores: pd.DataFrame, colours: Colours) -> Figure:
    """A row for each model of `colours`: its RMSE with hindsight, and from the past alone."""
    panels_shown = {
        "paper_raw_rmse_mm": "Whole series decomposed first",
        FORWARD: "From the past alone",
    }
    figure, axes = panels(
        record,
        "the hybrid and its variants",
        1,
        2,
        height=1.5 + 0.4 * len(colours),
        sharey=True,
        sharex=True,
    )
    for axis, (column, title) in zip(axes, panels_shown.items(), strict=True):
        for row, (name, colour) in enumerate(colours.items()):
            errors = scores.loc[name, column]
            axis.barh(row, errors.median(), 0.6, color=colour)
            axis.plot(
                errors, [row] * len(errors), "o", color=INK, markersize=4, markerfacecolor="white"
            )
        axis.set(title=title, xlabel="One-step RMSE against the readings (mm)")
        axis.grid(False, axis="y")
    axes[0].set_yticks(range(len(colours)), list(colours))
    axes[0].invert_yaxis()
    return figure


def plot_points(scores: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """For each of `PLOTS`, every model's median RMSE."""
    middle = median(scores)
    return {end: middle[column].dropna().to_frame("rmse_mm") for end, column in PLOTS.items()}


def metrics(scores: pd.DataFrame, left_out: Iterable[str]) -> dict[str, dict[str, Any]]:
    """Each model's forward RMSE on the validation span and on the test span."""
    middle, unscored = median(scores), dict.fromkeys(left_out)
    return {
        "validation_rmse_mm": middle["validation_rmse_mm"].to_dict() | unscored,
        "forward_rmse_mm": middle[FORWARD].to_dict() | unscored,
    }


def _at_lead(backtests: Backtests, lead: int) -> Backtests:
    return {name: rows[rows["lead"] == lead] for name, rows in backtests.items()}


def _unbroken(record: Record, times: pd.Series) -> pd.DatetimeIndex:
    """`times` within the record, and those missing from their rhythm: lines break at gaps."""
    at = record.time.get_indexer(times[times <= record.time[-1]])
    return record.time[at[0] : at[-1] + 1 : max(1, np.gcd.reduce(np.diff(at)))]
