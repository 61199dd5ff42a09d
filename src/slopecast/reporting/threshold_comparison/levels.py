"""Figures of how well the methods warned."""

import pandas as pd
from matplotlib.figure import Figure

from slopecast.evaluation.best_threshold import as_quick
from slopecast.records.record import Record
from slopecast.reporting.colours import BLUE, GREY, INK, ORANGE
from slopecast.reporting.style import colours_of, panels
from slopecast.reporting.tables import number
from slopecast.warning.default.chance import calibration, chance_scores
from slopecast.warning.methods import RULES

COSTS = {
    "median_delay_hours": "Median delay (h)",
    "false_alarms": "False alarms",
    "quiet_percent": "Quiet time in alarm (%)",
}
HINDSIGHT = "best threshold, with hindsight"


def trade_off_figure(
    record: Record, scores: pd.DataFrame, thresholds: pd.DataFrame | None = None
) -> Figure:
    """A row for each method of `event_scores`, with its delay and both costs of alarming.

    The last row is the quietest of `threshold_scores` that is as quick as the first method.
    """
    if thresholds is not None and len(scores):
        best = as_quick(thresholds, scores.iloc[0])
        scores = pd.concat([scores, best.set_axis([HINDSIGHT] * len(best))])
    scores = scores.assign(quiet_percent=100 * scores["quiet_share_under_alarm"])
    # A method that gave no level has no count of false alarms, rather than a perfect one.
    scores["false_alarms"] = scores["false_alarms"].where(scores["share_judged"] > 0)
    figure, axes = panels(
        record, "delay and false alarms", 1, 3, height=1.3 + 0.27 * len(scores), sharey=True
    )
    plain = dict.fromkeys(RULES, INK) | {HINDSIGHT: GREY}
    colours = list(colours_of(scores.index, plain).values())
    for axis, (column, label) in zip(axes, COSTS.items(), strict=True):
        values = scores[column].astype(float)
        bars = axis.barh(range(len(scores)), values.fillna(0), 0.6, color=colours)
        counts = column == "false_alarms"
        texts = [f"{x:,g}" if counts and pd.notna(x) else number(x) for x in values]
        axis.bar_label(bars, texts, padding=2, fontsize=8)
        axis.axvline(0, color=GREY, linewidth=0.8)
        low, high = min(0, values.fillna(0).min()), max(1, values.fillna(0).max())
        room = 0.3 * (high - low)
        axis.set(xlabel=label, xlim=(low - room * (low < 0), high + room))
        axis.grid(False)
    caught = (scores["share_caught"] * scores["events"]).fillna(0).round()
    names = [
        f"{name}: {caught[name]:g} of {events:g} caught" if events else name
        for name, events in scores["events"].items()
    ]
    axes[0].set_yticks(range(len(scores)), names)
    axes[0].invert_yaxis()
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
