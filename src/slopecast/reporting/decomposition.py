"""The decomposition as a figure, and its error where the truth is known."""

from collections.abc import Mapping

import pandas as pd
from matplotlib.figure import Figure

from slopecast.forecasting.paper.decomposition import error_against_truth
from slopecast.forecasting.paper.settings import Decomposition
from slopecast.parts import name_of
from slopecast.records.record import Record
from slopecast.reporting.colours import INK
from slopecast.reporting.style import PROTOCOL_COLOURS, clock, panels
from slopecast.reporting.tables import number
from slopecast.reporting.text import named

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


def method_sentence(settings: Decomposition) -> str:
    """Which denoiser and decomposition this report shows."""
    denoiser, method = (named(name_of(part)) for part in (settings.denoiser, settings.method))
    return f"In this report the denoiser is {denoiser}, and the decomposition {method}."


def truth_sentence(record: Record, parts: pd.DataFrame) -> str:
    """Whether denoising brought a simulated record closer to the simulator's displacement."""
    raw = error_against_truth(record, record.displacement)
    denoised = error_against_truth(record, record.displacement - parts["noise_mm"])
    outcome = "brings them closer" if denoised < raw else "brings them no closer"
    return (
        f"The simulated readings scatter by {number(raw)} mm about the true displacement. "
        f"Denoising with hindsight {outcome}: the scatter is then **{number(denoised)} mm**."
    )
