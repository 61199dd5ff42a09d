"""Figures of how well the methods warned."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from slopecast.records.record import Record
from slopecast.reporting.style import (
    BLUE,
    COLOURS,
    GREY,
    INK,
    ORANGE,
    panels,
)
from slopecast.warning.default.chance import calibration, chance_scores
from slopecast.warning.methods import TUNED_RULES

MARKERS = "osD^vP*X<>ph"


def trade_off_figure(
    record: Record, scores: pd.DataFrame, thresholds: pd.DataFrame | None = None
) -> Figure:
    """Delay against false alarms from `event_scores`, and the best of `threshold_scores`."""
    figure, (axis,) = panels(record, "delay against false alarms", height=4.2)
    x, y = "false_alarms_per_year", "median_delay_hours"
    if thresholds is not None:
        whole = thresholds[thresholds["share_caught"] == thresholds["share_caught"].max()]
        best = whole.groupby(x)[y].min().cummin()
        label = "best velocity threshold, with hindsight"
        axis.plot(best, color=GREY, drawstyle="steps-post", label=label)
    for (name, row), marker in zip(
        scores.iterrows(), np.resize(list(MARKERS), len(scores)), strict=True
    ):
        caught = (
            "no events" if pd.isna(row["share_caught"]) else f"{row['share_caught']:.0%} caught"
        )
        quiet = row["quiet_share_under_alarm"]
        label = f"{name}: {caught}" + (
            f", {quiet:.0%} of quiet time in alarm" if quiet > 0.1 else ""
        )
        colour = COLOURS.get(name, ORANGE if name in TUNED_RULES else INK)
        axis.plot(row[x], row[y], marker, color=colour, label=label, clip_on=False)
    axis.set_xscale("symlog", linthresh=1)
    axis.xaxis.set_major_formatter("{x:g}")
    axis.set(xlabel="False alarms a year", ylabel="Median delay of caught events (h)")
    axis.set_xlim(0, max(2, axis.get_xlim()[1]))
    figure.legend(loc="outside right center", fontsize=8)
    return figure


def calibration_figure(record: Record | None, cases: pd.DataFrame) -> Figure:
    """The stated chance of a higher level against what followed, from `chance_cases`."""
    figure, (left, right) = panels(record, "chance of a higher level", 1, 2, height=3.6)
    bands, scores = calibration(cases), chance_scores(cases)
    left.axline((0, 0), slope=1, color=GREY, linestyle="--", label="perfect calibration")
    left.plot(100 * bands["chance"], 100 * bands["rose"], "o-", color=BLUE, label="default")
    left.plot(0, 100 * scores["brier_level_stays"], "s", color=ORANGE, label="the level stays")
    left.set(xlabel="Stated chance (%)", ylabel="A higher level followed (%)")
    left.legend()
    briers = [scores["brier"], scores["brier_level_stays"]]
    right.bar(["default", "the level stays"], briers, 0.5, color=[BLUE, ORANGE])
    right.set_ylabel("Brier score (lower is better)")
    return figure
