"""Figures and a sentence on the forecast of the trend."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from slopecast.records.record import Record
from slopecast.reporting.colours import GREY, INK
from slopecast.reporting.style import PROTOCOL_COLOURS, clock, panels
from slopecast.reporting.tables import number


def trend_figure(record: Record, trends: Mapping[str, pd.DataFrame]) -> Figure:
    """Each protocol's trend and its one-step forecast: in time, and one against the other."""
    figure, axes = panels(record, "the trend, one step ahead", 2, 2, width_ratios=[2.4, 1])
    for row, (protocol, table) in enumerate(trends.items()):
        in_time_and_against(
            record,
            axes[2 * row : 2 * row + 2],
            table["trend_mm"],
            table["forecast_mm"],
            PROTOCOL_COLOURS[protocol],
        )
        axes[2 * row].set(title=f"{protocol.title()} protocol", ylabel="Trend (mm)")
    axes[0].legend()
    return figure


def smoothing_sentence(errors: pd.DataFrame) -> str:
    """The trend's forecast beside repeating the last slope, from `trend_errors`."""
    sentences = []
    for protocol, row in errors.iterrows():
        outcome = f"repeating the last slope scores {number(row['last_slope_rmse_mm'])} mm"
        if row["alpha"] == row["gamma"] == 1:
            outcome = "α = γ = 1, which smooths nothing: it *is* the last-slope rule"
        sentences.append(f"Under the {protocol} protocol, {outcome}.")
    return " ".join(sentences)


def errors_table(errors: pd.DataFrame) -> pd.DataFrame:
    """`trend_errors`, without a rival where the weights make smoothing that very rule."""
    same = (errors["alpha"] == 1) & (errors["gamma"] == 1)
    table = errors.assign(last_slope_rmse_mm=errors["last_slope_rmse_mm"].mask(same))
    return table.dropna(axis="columns", how="all")


def in_time_and_against(
    record: Record,
    axes: list[Axes],
    actual: pd.Series,
    forecast: pd.Series,
    colour: str,
    band: float = 0,
) -> None:
    """A part and its forecast in time on one axis, and against each other on the next."""
    time, ends = clock(record, actual.index), np.array([actual.min(), actual.max()])
    axes[0].plot(time, actual, ".", color=INK, markersize=2.5, label="decomposed", zorder=3)
    axes[0].plot(time, forecast, color=colour, label="forecast")
    axes[1].plot(ends, ends, color=GREY, linewidth=0.8)
    axes[1].plot(actual, forecast, ".", color=colour, markersize=3)
    axes[1].set(xlabel="Decomposed (mm)", ylabel="Forecast (mm)")
    if band:
        shade = {"color": colour, "alpha": 0.18, "linewidth": 0}
        axes[0].fill_between(time, forecast - band, forecast + band, label="95% band", **shade)  # type: ignore[arg-type]
        axes[1].fill_between(ends, ends - band, ends + band, **shade)  # type: ignore[arg-type]
