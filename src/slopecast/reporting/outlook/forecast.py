"""The forecast from the last reading, as a figure, tables and a sentence."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from slopecast.evaluation.scores import score
from slopecast.forecasting.models import BASELINES
from slopecast.forecasting.outlook import Outlook
from slopecast.records.record import Record
from slopecast.reporting.colours import INK
from slopecast.reporting.style import clock, colours_of, panels
from slopecast.reporting.tables import size
from slopecast.reporting.text import duration, when

MOST_LEADS = 8
"""The rows of a table of leads."""


def fan_figure(record: Record, outlook: Outlook) -> Figure:
    """The latest readings, then the forecast with its 90% interval."""
    read = record.displacement.dropna()
    shown = record.displacement.loc[: read.index[-1]].iloc[-4 * max(6, len(outlook.expected)) :]
    figure, (axis,) = panels(
        record, f"the next {duration(len(outlook.expected) * record.interval)}", height=4
    )
    time = clock(record, pd.DatetimeIndex([read.index[-1], *outlook.expected["time"]]))

    def path(frame: pd.DataFrame, column: str = "forecast_mm") -> np.ndarray:
        return np.r_[0, frame[column] - read.iloc[-1]]

    past = clock(record, shown.index), shown - read.iloc[-1]
    axis.plot(*past, ".-", color=INK, linewidth=0.6, markersize=4, label="readings")
    band = path(outlook.expected, "lower_mm"), path(outlook.expected, "upper_mm")
    colour = colours_of(outlook.past)[next(iter(outlook.past))]
    axis.plot(time, path(outlook.expected), color=colour, linewidth=2, label="forecast")
    axis.fill_between(time, *band, color=colour, alpha=0.18, linewidth=0, label="90% interval")
    axis.set(ylabel="From the last reading (mm)", xlabel="Time (s)" if record.elapsed else "")
    axis.legend(loc="upper left", bbox_to_anchor=(1, 1))
    return figure


def outlook_table(record: Record, outlook: Outlook) -> pd.DataFrame:
    """The movement expected since the last reading, and its 90% interval."""
    expected = outlook.expected
    columns = {
        "movement_mm": expected["forecast_mm"],
        "lower_mm": expected["lower_mm"],
        "upper_mm": expected["upper_mm"],
    }
    table = pd.DataFrame(columns) - record.displacement.dropna().iloc[-1]
    table.index = pd.Index([when(record, time) for time in expected["time"]], name="time")
    return some_leads(table)


def track_record_table(record: Record, outlook: Outlook) -> pd.DataFrame:
    """How such forecasts did over the later half of this record, beside the best plain baseline."""
    scores = score(record, outlook.past, "lead")
    own = scores.loc[next(iter(outlook.past))].sort_index()
    table = own[["targets", "rmse_mm", "skill"]].assign(
        best_baseline_rmse_mm=scores.loc[list(BASELINES), "rmse_mm"].groupby("lead").min(),
        coverage_percent=100 * own["coverage"],
    )
    table.index = pd.Index([duration(lead * record.interval) for lead in own.index], name="ahead")
    return some_leads(table)


def outlook_sentence(record: Record, outlook: Outlook) -> str:
    """The forecast at the last lead, in words."""
    end = outlook_table(record, outlook).iloc[-1]
    last = when(record, record.displacement.last_valid_index())
    return (
        f"From the reading of {last} to {end.name}, "
        f"the expected change is {size(end['movement_mm'])} mm "
        f"(90% interval: {size(end['lower_mm'])} to {size(end['upper_mm'])} mm)."
    )


def some_leads(table: pd.DataFrame) -> pd.DataFrame:
    """The first row, then evenly spaced ones that end with the last."""
    every = -(-len(table) // MOST_LEADS)
    return table.iloc[np.union1d(0, np.arange(len(table) - 1, -1, -every))]
