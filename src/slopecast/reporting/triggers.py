"""Figures and sentences on what sets a slope moving."""

import pandas as pd
from matplotlib.figure import Figure

from slopecast.forecasting.paper.triggers import Trigger
from slopecast.records.record import Record
from slopecast.reporting.colours import BLUE, RED
from slopecast.reporting.style import panels
from slopecast.reporting.tables import number

LABELS = {
    "level_m": "Level (m)",
    "drawdown_m_per_day": "Drawdown (m/day)",
    "rain_mm": "Rain in the same step (mm)",
}


def scatter_figure(record: Record, table: pd.DataFrame, threshold: Trigger | None) -> Figure:
    """Velocity against each driver, coloured by the level where there is one."""
    drivers = [name for name in LABELS if name in table]
    figure, axes = panels(
        record, "velocity against its drivers", 1, len(drivers), height=3.4, sharey=True
    )
    colour = {"c": table["level_m"], "cmap": "cividis"} if "level_m" in table else {"color": BLUE}
    for axis, name in zip(axes, drivers, strict=True):
        dots = axis.scatter(table[name], table["velocity_mm_per_day"], s=9, linewidths=0, **colour)
        axis.set_xlabel(LABELS[name])
    axes[0].set_ylabel("Velocity (mm/day)")
    if "level_m" in table:
        figure.colorbar(dots, ax=axes, label=LABELS["level_m"], pad=0.01)
    if threshold and threshold.found:
        axes[0].axvline(threshold.best, color=RED, linewidth=1, label="threshold")
        axes[0].legend()
    return figure


def profile_figure(record: Record, trigger: Trigger, title: str, x: str, y: str) -> Figure:
    """How well each candidate explains velocity, with the best and its range if it is real."""
    figure, (axis,) = panels(record, title, height=2.9)
    axis.plot(trigger.profile, color=BLUE)
    if trigger.found:
        axis.axvspan(
            trigger.low, trigger.high, color=RED, alpha=0.12, linewidth=0, label="90% range"
        )
        axis.axvline(trigger.best, color=RED, linewidth=1, label="best")
        axis.legend()
    axis.set(xlabel=x, ylabel=y)
    return figure


def finding(trigger: Trigger, unit: str) -> str:
    """The estimate with its range, or that none was found."""
    chance = f"p = {trigger.p_value:.3f}"
    if not trigger.found:
        return f"**None found.** The best candidate does no better than chance would ({chance})."
    best, low, high = (
        f"{value:.1f}" if value >= 100 and unit == "m" else number(value)
        for value in (trigger.best, trigger.low, trigger.high)
    )
    side = {"below": "Below ", "above": "Above ", "": ""}[trigger.side]
    return f"**{side}{best} {unit}** (90% range {low} to {high} {unit}; {chance})."
