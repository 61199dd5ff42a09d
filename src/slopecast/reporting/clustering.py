"""Figures of the K-means states."""

from collections.abc import Mapping

from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from slopecast.records.record import Record
from slopecast.reporting.colours import GREY, INK, LEVEL_COLOURS
from slopecast.reporting.style import PROTOCOL_COLOURS, clock, panels
from slopecast.warning.paper.states import States


def elbow_figure(record: Record, states: Mapping[str, States]) -> Figure:
    """The sum of squared errors against K, with the K in use."""
    figure, axes = panels(record, "the elbow", 1, len(states), height=2.9)
    for axis, (protocol, found) in zip(axes, states.items(), strict=True):
        count = len(found.centroids)
        axis.plot(found.sse, ".-", color=PROTOCOL_COLOURS[protocol])
        axis.plot(count, found.sse[count], "o", color=INK, fillstyle="none", markersize=10)
        axis.set(
            title=f"{protocol.title()} protocol: K = {count}", xlabel="K", xticks=found.sse.index
        )
    axes[0].set_ylabel("Squared error (scaled units)")
    return figure


def states_figure(record: Record, states: Mapping[str, States]) -> Figure:
    """Displacement and window velocity, coloured by each window's level."""
    figure, axes = panels(
        record, "K-means states as levels", 2, len(states), height=5, sharex=True, sharey="row"
    )
    for column, (protocol, found) in enumerate(states.items()):
        windows, (top, bottom) = found.windows, axes[column :: len(states)]
        # In a shuffled order, so that no level paints over the others.
        levels = found.level(found.state)[windows.sampled].sample(frac=1, random_state=0)
        time, colours = clock(record, levels.index), [LEVEL_COLOURS[level] for level in levels]
        top.scatter(time, windows.displacement[levels.index], 5, colours, linewidths=0)
        bottom.scatter(
            time, windows.motion["velocity_mm_per_day"][levels.index], 5, colours, linewidths=0
        )
        top.set_title(f"{protocol.title()} protocol")
        if protocol == "forward":
            for axis in (top, bottom):
                axis.axvline(clock(record, windows.learned)[-1], color=GREY, linestyle=":")
        bottom.set_xlabel("Time (s)" if record.elapsed else "")
    axes[0].set_ylabel("Displacement (mm)")
    axes[len(states)].set_ylabel("Window velocity (mm/day)")
    keys = [
        Line2D([], [], marker="o", linestyle="", color=colour, label=f"level {level}")
        for level, colour in enumerate(LEVEL_COLOURS)
    ]
    keys.append(Line2D([], [], color=GREY, linestyle=":", label="end of training"))
    figure.legend(handles=keys, loc="outside lower center", ncols=len(keys))
    return figure
