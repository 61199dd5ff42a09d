"""How the forecast time of failure moved as a slope sped up."""

import pandas as pd
from matplotlib.figure import Figure

from slopecast.records.record import Record
from slopecast.reporting.colours import BLUE, GREY, INK, RED
from slopecast.reporting.style import clock, panels
from slopecast.reporting.text import duration, when
from slopecast.series.calendar import DAY
from slopecast.warning.failure import acceleration

INTERVALS_BEFORE = (1800, 1200, 600, 300, 60, 10, 3)


def failure_figure(
    record: Record, history: pd.DataFrame, failed_at: pd.Timestamp | None = None
) -> Figure:
    """The ranges of `failure_history` against when each was given, under the displacement.

    They are drawn as times beside a known failure, and otherwise as the days left.
    """
    figure, (top, axis) = panels(
        record, "time of failure, if the acceleration goes on", 2, sharex=True
    )
    shown = record.displacement.loc[history["onset"].min() :]
    top.plot(clock(record, shown.index), shown, color=INK)
    top.set_ylabel("Displacement (mm)")
    unit, given = " (s)" if record.elapsed else "", clock(record, history.index)
    earliest, median, latest = (
        (history[name] - history.index) / DAY if failed_at is None else clock(record, history[name])
        for name in ("earliest", "median", "latest")
    )
    axis.vlines(given, earliest, latest, color=BLUE, alpha=0.4, label="90% range")
    axis.plot(given, median, ".", color=BLUE, markersize=4, label="median")
    axis.set(xlabel=f"Time of the forecast{unit}", ylabel="Days left")
    if failed_at is not None:
        axis.plot(given, given, color=GREY, linewidth=0.8, label="the time of the forecast")
        axis.axhline(clock(record, pd.DatetimeIndex([failed_at]))[0], color=RED, label="failure")
        axis.set_ylabel(f"Time of failure{unit}")
    figure.legend(loc="outside lower center", ncols=4)
    return figure


def failure_table(record: Record, failed_at: pd.Timestamp) -> pd.DataFrame:
    """The range as it stood at several times before a known failure, and whether it held it."""
    rows = {}
    for lead in (count * record.interval for count in INTERVALS_BEFORE):
        if failed_at - lead > record.time[0]:
            found = acceleration(record.as_of(failed_at - lead))
            row = {name: when(record, time) for name, time in vars(found).items()} if found else {}
            held = bool(found and found.earliest <= failed_at <= found.latest)
            rows[duration(lead)] = row | {"holds_the_failure": held}
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("before")
