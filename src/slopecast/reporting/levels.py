"""Warning levels through time, and how well methods warned."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from slopecast.records.record import Record
from slopecast.reporting.style import (
    BLUE,
    COLOURS,
    GREY,
    INK,
    LEVEL_COLOURS,
    NO_DATA_COLOUR,
    ORANGE,
    clock,
    panels,
)
from slopecast.warning.default.chance import calibration, chance_scores
from slopecast.warning.truth import spells

MARKERS = "osD^vP*X<>ph"
NO_DATA = {"facecolor": NO_DATA_COLOUR, "hatch": "/////", "edgecolor": "#C8C8C8", "linewidth": 0}


def timeline_figure(
    record: Record,
    levels: Mapping[str, pd.Series | pd.DataFrame],
    train_until: pd.Timestamp | None = None,
) -> Figure:
    """The displacement above one strip of levels for each name: a series, or a result of `warn`."""
    strips = 0.25 + 0.28 * len(levels)
    figure, (top, bottom) = panels(
        record, "warning levels", 2, height=3.3 + strips, sharex=True, height_ratios=[2.2, strips]
    )
    shown = record.displacement
    if train_until is None:
        shown = shown.loc[min(level.index[0] for level in levels.values()) :]
    top.plot(
        clock(record, shown.index), shown, ".", color=INK, markersize=1.5 if len(shown) > 500 else 4
    )
    top.set_ylabel("Displacement (mm)")
    for row, level in enumerate(levels.values()):
        _strip(bottom, record, level["level"] if isinstance(level, pd.DataFrame) else level, row)
    bottom.set_yticks(range(len(levels)), list(levels))
    bottom.set(
        ylim=(len(levels) - 0.5, -0.5), xlabel="Elapsed time (s)" if record.elapsed else "Date"
    )
    bottom.grid(False)
    handles: list = [Patch(color=c, label=f"level {n}") for n, c in enumerate(LEVEL_COLOURS)]
    handles.append(Patch(label="no data", **NO_DATA))  # type: ignore[arg-type]
    if train_until is not None:
        end = clock(record, pd.DatetimeIndex([train_until]))[0]
        handles.append(top.axvline(end, color=GREY, linestyle="--", label="end of training"))
    figure.legend(handles=handles, loc="outside lower center", ncols=len(handles))
    return figure


def _strip(axis: Axes, record: Record, level: pd.Series, row: int) -> None:
    """Alarms are drawn last and with an outline, so that even the briefest one shows."""
    if level.empty:
        return
    values = level.astype(float).fillna(-1).to_numpy()
    edges = clock(record, level.index.append(level.index[-1:] + record.interval))
    looks = [
        {"color": colour, "linewidth": 0.4 * (n > 0)} for n, colour in enumerate(LEVEL_COLOURS)
    ]
    for value, look in enumerate([NO_DATA, *looks], start=-1):
        start, end = edges[spells(values == value).T]
        if len(start):
            axis.broken_barh(list(zip(start, end - start, strict=True)), (row - 0.4, 0.8), **look)  # type: ignore[arg-type]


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
        colour = COLOURS.get(name, ORANGE if str(name).endswith("tuned") else INK)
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
