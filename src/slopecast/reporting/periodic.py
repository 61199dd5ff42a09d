"""Figures of the learned periodic part, under the paper protocol."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from slopecast.forecasting.paper.inputs import input_names
from slopecast.forecasting.paper.trial import Trial
from slopecast.records.record import Record
from slopecast.reporting.colours import GREY, INK
from slopecast.reporting.style import COLOURS, clock, colours_of, panels
from slopecast.reporting.text import literal
from slopecast.reporting.trend import in_time_and_against

BAND_SIGMAS = 1.96
"""The paper's bands hold 95% of normal errors."""


def inputs_sentence(record: Record, inputs: Any) -> str:
    """What the learner is given on this record."""
    return f"The inputs on this record are: {literal('; '.join(input_names(record, inputs)))}."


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


def paper_run_figure(trial: Trial, name: str) -> Figure:
    """A hybrid's periodic part and total under the paper protocol, with 95% bands."""
    figure, axes = panels(
        trial.record, f"{name}, paper protocol", 2, 2, height=5.6, width_ratios=[2.4, 1]
    )
    rows, colour = _predicted(trial, name), colours_of(trial.paper)[name]
    pairs = {
        "Periodic part": (rows["periodic_mm"], rows["periodic_forecast_mm"]),
        "Total": (rows["denoised_mm"], rows["forecast_mm"]),
    }
    for row, (label, (actual, forecast)) in enumerate(pairs.items()):
        pair, seen = axes[2 * row : 2 * row + 2], (forecast - actual)[rows["span"] != "test"]
        band = BAND_SIGMAS * np.sqrt((seen**2).mean())
        in_time_and_against(trial.record, pair, actual, forecast, colour, band)
        pair[0].set_ylabel(f"{label} (mm)")
        _mark_spans(trial.record, pair[0], rows["span"])
    axes[2].legend(loc="upper left")
    return figure


def periodic_parts_figure(trial: Trial, names: Sequence[str]) -> Figure:
    """The periodic parts of hybrids that share a decomposition, after the training span."""
    record, colours = trial.record, colours_of(trial.paper)
    figure, (axis,) = panels(
        record, "the periodic part by each learner, paper protocol", height=3.6
    )
    later = {name: _predicted(trial, name).query("span != 'training'") for name in names}
    first = later[names[0]]
    axis.plot(clock(record, first.index), first["periodic_mm"], ".-", color=INK, label="decomposed")
    for name, rows in later.items():
        forecast = rows["periodic_forecast_mm"]
        axis.plot(clock(record, rows.index), forecast, color=colours[name], label=name)
    axis.set_ylabel("Periodic part (mm)")
    _mark_spans(record, axis, first["span"])
    figure.legend(loc="outside lower center", ncols=len(names) + 1)
    return figure


def tuning_figure(trial: Trial) -> Figure | None:
    """Each learner's best validation error as its tuning went on; None if none was tuned."""
    runs = {name: run for name, (run, *_) in trial.paper.items() if len(run.progress) > 1}
    if not runs:
        return None
    figure, axes = panels(
        trial.record, "tuning, paper protocol", 1, len(runs), height=2.8, sharey=True
    )
    colours = colours_of(trial.paper)
    for axis, (name, run) in zip(axes, runs.items(), strict=True):
        axis.step(np.arange(len(run.progress)) + 1, run.progress, color=colours[name], where="post")
        axis.locator_params("x", integer=True)
        axis.set(title=name, xlabel=run.round_name)
    axes[0].set(ylabel="Best validation RMSE (mm)", ylim=(0, None))
    return figure


def _predicted(trial: Trial, name: str) -> pd.DataFrame:
    """The first seed's steps that have a forecast and a denoised value, by time."""
    rows = trial.paper[name][0].rows.dropna(subset=["forecast_mm", "denoised_mm"])
    return rows.assign(span=trial.span_of(rows["time"])).set_index("time")


def _mark_spans(record: Record, axis: Axes, span: pd.Series) -> None:
    for time, name in span.drop_duplicates().items():
        (place,) = clock(record, pd.DatetimeIndex([time]))
        axis.axvline(place, color=GREY, linewidth=0.8, linestyle=":")
        axis.annotate(
            name, (place, 1.01), xycoords=axis.get_xaxis_transform(), color=GREY, fontsize=8
        )
