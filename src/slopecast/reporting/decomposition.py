"""The figure of the decomposition."""

from collections.abc import Mapping

import pandas as pd
from matplotlib.figure import Figure

from slopecast.records.record import Record
from slopecast.reporting.style import INK, PROTOCOL_COLOURS, clock, panels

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
