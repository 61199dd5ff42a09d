"""What a kind of season or a plan would do, as a figure, a table and sentences."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from slopecast.forecasting.outlook import Outlook
from slopecast.records.record import Record
from slopecast.reporting.colours import GREEN, GREY, ORANGE, PINK
from slopecast.reporting.outlook.forecast import some_leads
from slopecast.reporting.style import clock, colours_of, panels
from slopecast.reporting.text import duration, listed, literal, when
from slopecast.series.calendar import DAY

SEASON_COLOURS = {"dry": ORANGE, "usual": GREY, "wet": GREEN}


def scenario_figure(record: Record, outlook: Outlook) -> Figure:
    """The movement under each scenario, and what it adds, until the response to all is over."""
    span = duration(len(outlook.unplanned) * record.interval)
    figure, (whole, added) = panels(record, f"scenarios for the next {span}", 2, sharex=True)
    last = record.displacement.dropna().tail(1)
    # Over months, one point a day is enough, and hides the instrument's daily cycle.
    every = record.steps(DAY) if len(outlook.unplanned) > 30 * record.steps(DAY) else 1
    time = clock(record, pd.DatetimeIndex([*last.index, *outlook.unplanned["time"]]))[::every]

    def path(frame: pd.DataFrame) -> np.ndarray:
        return np.r_[0, frame["forecast_mm"] - last.iloc[0]][::every]

    unplanned, colour = path(outlook.unplanned), colours_of(outlook.past)[next(iter(outlook.past))]
    for axis, zero in ((whole, 0), (added, unplanned)):
        axis.plot(time, unplanned - zero, color=colour, linewidth=2, label="no scenario")
        for count, (name, frame) in enumerate(outlook.scenarios.items()):
            dashes = "--" if name in SEASON_COLOURS else ("-", "-.", ":")[count % 3]
            shade = SEASON_COLOURS.get(name, PINK)
            axis.plot(time, path(frame) - zero, dashes, color=shade, label=f"if {name}")
    whole.set(ylabel="From the last reading (mm)")
    added.set(ylabel="Added by the scenario (mm)", xlabel="Time (s)" if record.elapsed else "")
    whole.legend(loc="upper left", bbox_to_anchor=(1, 1))
    return figure


def scenario_table(record: Record, outlook: Outlook) -> pd.DataFrame:
    """The movement since the last reading, without a scenario and under each."""
    frames = {"no_scenario_mm": outlook.unplanned}
    frames |= {f"if_{name}_mm": frame for name, frame in outlook.scenarios.items()}
    table = pd.DataFrame({name: frame["forecast_mm"] for name, frame in frames.items()})
    table.index = pd.Index([when(record, time) for time in outlook.unplanned["time"]], name="time")
    return some_leads(table - record.displacement.dropna().iloc[-1])


def caveat_list(outlook: Outlook) -> str:
    """Each caveat once, after the scenarios that it concerns."""
    if not outlook.scenarios and not outlook.caveats:
        return "There is no scenario: no `plans`, and no two earlier years with rain in this span."
    concerned: dict[str, list[str]] = {}
    for name, sentences in outlook.caveats.items():
        for sentence in sentences:
            concerned.setdefault(sentence, []).append(literal(name))
    lines = [f"- **If {listed(names, 'or')}.** {sentence}" for sentence, names in concerned.items()]
    return "\n".join(lines) or "No scenario goes beyond the rain, levels or falls on record."


def cautioned(outlook: Outlook) -> str:
    """The warning that goes wherever the table does, such as onto the page."""
    names = [literal(name) for name in outlook.scenarios if name in outlook.caveats]
    return f"The record cannot show the whole effect of {listed(names)}." if names else ""
