"""Figures of the learned periodic part, under the paper protocol."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from slopecast.forecasting.paper.published import PaperRun
from slopecast.records.record import Record
from slopecast.reporting.colours import GREY, INK
from slopecast.reporting.style import COLOURS, clock, panels
from slopecast.reporting.trend import in_time_and_against


def water_level_figure(record: Record, periodic: pd.Series) -> Figure:
    """The periodic part above the water level, on one time axis."""
    figure, (top, bottom) = panels(
        record, "the periodic part and the water level", 2, height=4.2, sharex=True
    )
    time = clock(record, record.time)
    top.plot(time, periodic, color=INK)
    top.set_ylabel("Periodic part (mm)")
    bottom.plot(time, record.readings["level_m"], color=COLOURS["level"])
    bottom.set_ylabel("Water level (m)")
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
        in_time_and_against(record, pair, table[part], forecast, COLOURS[name], band)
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
        axis.locator_params("x", integer=True)
        axis.set(title=name, xlabel=run.round_name)
    axes[0].set(ylabel="Best validation RMSE (mm)", ylim=(0, None))
    return figure


def _mark_spans(record: Record, axis: Axes, span: pd.Series) -> None:
    for time, name in span.drop_duplicates().items():
        (place,) = clock(record, pd.DatetimeIndex([time]))
        axis.axvline(place, color=GREY, linewidth=0.8, linestyle=":")
        axis.annotate(
            name, (place, 1.01), xycoords=axis.get_xaxis_transform(), color=GREY, fontsize=8
        )
