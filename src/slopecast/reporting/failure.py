"""How the forecast time of failure moved as a slope sped up."""

import pandas as pd
from matplotlib.figure import Figure

from slopecast.records.record import Record
from slopecast.reporting.style import BLUE, GREY, INK, RED, clock, panels


def failure_figure(
    record: Record, history: pd.DataFrame, failed_at: pd.Timestamp | None = None
) -> Figure:
    """The ranges of `failure_history` against when each was given, under the displacement."""
    figure, (top, axis) = panels(record, "time of failure by inverse velocity", 2, sharex=True)
    shown = record.displacement.loc[history["onset"].min() if len(history) else None :]
    top.plot(clock(record, shown.index), shown, color=INK)
    top.set_ylabel("Displacement (mm)")
    unit = " (s)" if record.elapsed else ""
    axis.set(xlabel=f"Time of the forecast{unit}", ylabel=f"Time of failure{unit}")
    if history.empty:
        axis.set(yticks=[], title="No sustained acceleration was found")
        return figure
    given = clock(record, history.index)
    earliest, median, latest = (
        clock(record, history[name]) for name in ("earliest", "median", "latest")
    )
    axis.vlines(given, earliest, latest, color=BLUE, alpha=0.4, label="range")
    axis.plot(given, median, ".", color=BLUE, markersize=3, label="median")
    axis.plot(given, given, color=GREY, linewidth=0.8, label="the time of the forecast")
    if failed_at is not None:
        axis.axhline(clock(record, pd.DatetimeIndex([failed_at]))[0], color=RED, label="failure")
    figure.legend(loc="outside lower center", ncols=4)
    return figure
