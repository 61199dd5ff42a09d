"""Figures of paper 1's steps: decomposition, trend and periodic part."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from slopecast.forecasting.paper.published import PaperRun
from slopecast.records.record import Record
from slopecast.reporting.style import COLOURS, GREY, INK, PROTOCOL_COLOURS, clock, panels

PART_NAMES = {"trend_mm": "Trend", "periodic_mm": "Periodic part", "noise_mm": "Noise"}


def parts_figure(record: Record, parts: Mapping[str, pd.DataFrame]) -> Figure:
    """Trend, periodic part and noise under each protocol."""
    figure, axes = panels(record, "trend, periodic part and noise", 3, sharex=True)
    time = clock(record, record.time)
    axes[0].plot(time, record.displacement, ".", color=INK, markersize=2.5, label="readings")
    for axis, (column, name) in zip(axes, PART_NAMES.items(), strict=True):
        for protocol, table in parts.items():
            axis.plot(
                time, table[column], color=PROTOCOL_COLOURS[protocol], label=f"{protocol} protocol"
            )
        axis.set_ylabel(f"{name} (mm)")
    axes[0].legend()
    return figure


def trend_figure(record: Record, trends: Mapping[str, pd.DataFrame]) -> Figure:
    """Each protocol's trend and its one-step forecast: in time, and one against the other."""
    figure, axes = panels(record, "the trend, one step ahead", 2, 2, width_ratios=[2.4, 1])
    for row, (protocol, table) in enumerate(trends.items()):
        _in_time_and_against(
            record,
            axes[2 * row : 2 * row + 2],
            table["trend_mm"],
            table["forecast_mm"],
            PROTOCOL_COLOURS[protocol],
        )
        axes[2 * row].set(title=f"{protocol.title()} protocol", ylabel="Trend (mm)")
    axes[0].legend()
    return figure


def paper_run_figure(record: Record, name: str, run: PaperRun) -> Figure:
    """One hybrid's periodic part and total under the paper protocol, with 95% bands."""
    figure, axes = panels(
        record, f"{name}, paper protocol", 2, 2, height=5.6, width_ratios=[2.4, 1]
    )
    table = run.predicted
    for row, (part, label) in enumerate(
        {"periodic_mm": "Periodic part", "total_mm": "Total"}.items()
    ):
        pair = axes[2 * row : 2 * row + 2]
        forecast, band = table[f"{part}_forecast"], table[f"{part}_band"].iloc[0]
        _in_time_and_against(record, pair, table[part], forecast, COLOURS[name], band)
        pair[0].set_ylabel(f"{label} (mm)")
        _mark_spans(record, pair[0], table["span"])
    axes[2].legend(loc="upper left")
    return figure


def periodic_parts_figure(record: Record, runs: Mapping[str, PaperRun]) -> Figure:
    """Several hybrids' periodic parts over the validation and test spans."""
    figure, (axis,) = panels(
        record, "the periodic part by each learner, paper protocol", height=3.6
    )
    later = {name: run.predicted.query("span != 'training'") for name, run in runs.items()}
    first = next(iter(later.values()))
    axis.plot(clock(record, first.index), first["periodic_mm"], ".-", color=INK, label="decomposed")
    for name, table in later.items():
        axis.plot(
            clock(record, table.index),
            table["periodic_mm_forecast"],
            color=COLOURS[name],
            label=name,
        )
    axis.set_ylabel("Periodic part (mm)")
    _mark_spans(record, axis, first["span"])
    figure.legend(loc="outside lower center", ncols=len(runs) + 1)
    return figure


def tuning_figure(record: Record, runs: Mapping[str, PaperRun]) -> Figure:
    """Each learner's best validation error as its tuning went on."""
    figure, axes = panels(record, "tuning, paper protocol", 1, len(runs), height=2.8, sharey=True)
    for axis, (name, run) in zip(axes, runs.items(), strict=True):
        axis.step(np.arange(len(run.progress)) + 1, run.progress, color=COLOURS[name], where="post")
        axis.set(title=name, xlabel="Epoch" if name == "des-cnn-gru" else "Iteration of the swarm")
    axes[0].set(ylabel="Best validation RMSE (mm)", ylim=(0, None))
    return figure


def _in_time_and_against(
    record: Record,
    axes: list[Axes],
    actual: pd.Series,
    forecast: pd.Series,
    colour: str,
    band: float = 0,
) -> None:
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


def _mark_spans(record: Record, axis: Axes, span: pd.Series) -> None:
    for time, name in span.drop_duplicates().items():
        (place,) = clock(record, pd.DatetimeIndex([time]))
        axis.axvline(place, color=GREY, linewidth=0.8, linestyle=":")
        axis.annotate(
            name, (place, 1.01), xycoords=axis.get_xaxis_transform(), color=GREY, fontsize=8
        )
