"""How the forecast time of failure moved as a slope sped up."""

import pandas as pd
from matplotlib.figure import Figure

from slopecast.records.record import Record
from slopecast.reporting.style import BLUE, GREY, INK, RED, clock, panels
from slopecast.reporting.text import duration, when
from slopecast.warning.failure import acceleration

INTERVALS_BEFORE = (1800, 1200, 600, 300, 60, 10, 3)


def failure_figure(
    record: Record, history: pd.DataFrame, failed_at: pd.Timestamp | None = None
) -> Figure:
    """The ranges of `failure_history` against when each was given, under the displacement."""
    figure, (top, axis) = panels(record, "time of failure by inverse velocity", 2, sharex=True)
    shown = record.displacement.loc[history["onset"].min() :]
    top.plot(clock(record, shown.index), shown, color=INK)
    top.set_ylabel("Displacement (mm)")
    unit = " (s)" if record.elapsed else ""
    axis.set(xlabel=f"Time of the forecast{unit}", ylabel=f"Time of failure{unit}")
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


def failure_table(record: Record, failed_at: pd.Timestamp) -> pd.DataFrame:
    """The range as it stood at several times before a known failure, and whether it held it."""
    rows = {}
    for lead in (count * record.interval for count in INTERVALS_BEFORE):
        if failed_at - lead > record.time[0]:
            found = acceleration(record.until(failed_at - lead))
            row = {name: when(record, time) for name, time in vars(found).items()} if found else {}
            held = bool(found and found.earliest <= failed_at <= found.latest)
            rows[duration(lead)] = row | {"holds_the_failure": held}
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("before")
