"""Warning levels through time."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from slopecast.records.record import Record
from slopecast.reporting.colours import GREY, INK, LEVEL_COLOURS
from slopecast.reporting.style import NO_DATA_COLOUR, clock, panels

NO_DATA = {"facecolor": NO_DATA_COLOUR, "hatch": "/////", "edgecolor": "#C8C8C8", "linewidth": 0}
MOST_COLUMNS = 300
"""About one for every two pixels of a strip."""
LEAST_SHARE = 0.15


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
    """Each column is shared among the levels by their time in it, so that none hides another.

    An alarm gets at least `LEAST_SHARE`, so that even the briefest shows.
    """
    if level.empty:
        return
    starts = np.arange(0, len(level), -(-len(level) // MOST_COLUMNS))
    edges = clock(record, level.index[starts].append(level.index[-1:] + record.interval))
    values = level.astype(float).fillna(-1).to_numpy()
    shares = np.add.reduceat(values[:, None] == np.arange(-1, 4), starts, dtype=float)
    shares /= shares.sum(axis=1, keepdims=True)
    alarms = shares[:, 2:]
    alarms[alarms > 0] = alarms[alarms > 0].clip(LEAST_SHARE)
    shares /= shares.sum(axis=1, keepdims=True)
    looks = [NO_DATA, *({"color": colour, "linewidth": 0} for colour in LEVEL_COLOURS)]
    floor = np.full(len(edges), row + 0.4)
    for share, look in zip(shares.T, looks, strict=True):
        if share.any():
            ceiling = floor - 0.8 * np.append(share, share[-1])
            axis.fill_between(edges, floor, ceiling, step="post", **look)  # type: ignore[arg-type]
            floor = ceiling
