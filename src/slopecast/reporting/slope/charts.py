"""The charts of a slope's page."""

from collections.abc import Sequence
from contextlib import suppress

import pandas as pd

from slopecast.errors import TooShort
from slopecast.forecasting.paper.settings import Triggers
from slopecast.forecasting.paper.triggers import level_threshold, movement, rain_span
from slopecast.records.record import Record
from slopecast.reporting.colours import BLUE, GREEN, GREY, INK, LEVEL_COLOURS, PINK, RED, SKY
from slopecast.reporting.slope.chart import Chart, extent
from slopecast.reporting.tables import size
from slopecast.reporting.text import duration
from slopecast.series.calendar import DAY
from slopecast.series.spells import spells
from slopecast.warning.default.method import NO_READING
from slopecast.warning.failure import Acceleration
from slopecast.warning.status import Status

RECENT = 42 * DAY
FEWEST_RECENT, MOST_RECENT = 12, 3000
"""The recent span is six weeks, unless that holds fewer or more rows than these."""
STATION_COLOURS = (INK, BLUE, GREEN, PINK, SKY, "#8C6D31")
LIMIT_COLOURS = ("#B5A800", *LEVEL_COLOURS[2:])
"""Those of the levels, with a yellow dark enough for a thin line."""

Named = Sequence[tuple[str, Status]]
"""Stations by label, with the leading one first."""


def recent_span(status: Status) -> tuple[pd.Timestamp, pd.Timestamp]:
    """The weeks before the last reading, and any silence since then, up to as long again."""
    interval = status.record.interval
    length = min(max(RECENT, FEWEST_RECENT * interval), MOST_RECENT * interval)
    return max(status.time - length, status.record.time[0]), min(status.as_of, status.time + length)


def velocity_chart(stations: Named, first: pd.Timestamp, last: pd.Timestamp) -> Chart:
    """Every station's velocity against the leading station's limits."""
    label, lead = stations[0]
    speeds = [(name, _velocity(status).loc[first:last]) for name, status in stations]
    limits = lead.limits.speeds if lead.limits else ()
    low, high = extent(0, *limits[:2], *(speed for _, speed in speeds))
    knee = limits[0] if limits else 1.0
    caption = f"The dashed limits are those of {label}." if len(stations) > 1 and limits else ""
    logarithmic = high > 10 * knee
    caption += " The scale is logarithmic." * logarithmic
    high *= 1.4 if logarithmic else 1
    chart = Chart(
        "Velocity (mm/day)",
        caption,
        first,
        last,
        max(low, -2 * knee),
        high,
        lead.record.elapsed,
        knee if logarithmic else None,
    )
    for level, (limit, colour) in enumerate(zip(limits, LIMIT_COLOURS, strict=False), 1):
        chart.limit(limit, colour, f"level {level}: {limit:g}")
    _draw_stations(chart, speeds)
    _shade_silence(chart, lead)
    return chart


def inverse_velocity_chart(stations: Named, rush: Acceleration) -> Chart:
    """1/v of the accelerating stations, which falls to zero at failure, and the range."""
    lead = stations[0][1]
    first = min(rush.onset, lead.time - 5 * lead.record.interval)
    last = max(min(rush.latest, lead.time + 1.5 * (lead.time - first)), rush.median)
    speeds = [(name, _velocity(status).loc[first:]) for name, status in stations]
    inverse = [(name, 1 / speed.where(speed > 0)) for name, speed in speeds]
    top = max(values.quantile(0.9) for _, values in inverse)
    caption = "It falls towards zero as a slope nears failure."
    chart = Chart(
        "Inverse velocity (days per mm)",
        caption,
        first,
        last + (last - first) / 30,
        *extent(0, top, least_height=1e-9),
        lead.record.elapsed,
    )
    chart.shade([(rush.earliest, rush.latest)], RED, "90% range of failure, if this goes on")
    _draw_stations(chart, inverse)
    return chart


def driver_charts(
    record: Record, first: pd.Timestamp, last: pd.Timestamp, settings: Triggers | None
) -> list[Chart]:
    """Rain and water level where the record has them, each beside any trigger found in it."""
    threshold = span = None
    with suppress(TooShort):
        if settings:
            table = movement(record)
            threshold, span = level_threshold(table, settings), rain_span(table, settings)
    charts, frame = [], (first, last)
    if "rain_mm" in record.readings:
        rain, every = record.readings["rain_mm"], record.rain_interval or record.interval
        if record.interval < DAY <= (last - first) / 7:
            rain, every = rain.resample("D").sum(min_count=1), max(every, DAY)
        antecedent, caption = None, "No span of rain was found to drive this slope."
        if span is None:
            caption = "There are too few daily readings to search for a response to rain."
        elif span.found:
            antecedent = rain.rolling(span.best * DAY).sum().where(rain.notna())
            caption = f"Velocity here has followed the rain of the last {span.best:.0f} days."
        shown = [x.loc[first:last] for x in (rain, antecedent) if x is not None]
        unmeasured = _spans(rain.loc[first:last].isna(), max(every, record.interval))
        title = f"Rain (mm; each bar is {duration(every)})"
        chart = Chart(title, caption * bool(settings), *frame, *extent(0, *shown), record.elapsed)
        chart.shade(unmeasured, GREY, "not measured")
        chart.bars(rain, SKY)
        if span and antecedent is not None:
            chart.line(antecedent, BLUE, label=f"total of {span.best:.0f} days")
        charts.append(chart)
    if "level_m" in record.readings:
        level, caption, marked = record.readings["level_m"].dropna(), "", []
        if threshold and threshold.found:
            marked = [threshold.best]
            caption = f"The slope has moved faster {threshold.side} {threshold.best:.1f} m."
        elif threshold:
            caption = "No threshold of water level was found for this slope."
        elif settings:
            caption = "There are too few readings to search for a threshold of water level."
        scale = extent(level.loc[first:last], *marked, least_height=0.2)
        chart = Chart("Water level (m)", caption, *frame, *scale, record.elapsed)
        chart.line(level, GREEN)
        for value in marked:
            chart.limit(value, RED, f"trigger: {value:.1f}")
        charts.append(chart)
    return charts


def forecast_chart(label: str, record: Record, expected: pd.DataFrame) -> Chart:
    """The latest readings, then the forecast with its 90% interval."""
    read = record.displacement.dropna()
    past = read.iloc[-3 * max(6, len(expected)) :] - read.iloc[-1]
    ahead = expected.set_index("time")[["forecast_mm", "lower_mm", "upper_mm"]] - read.iloc[-1]
    middle, lower, upper = (pd.concat([past.iloc[-1:], ahead[name]]) for name in ahead)
    caption = (
        f"{label} is expected to move {size(middle.iloc[-1])} mm in "
        f"{duration(len(expected) * record.interval)} (90% interval: {size(lower.iloc[-1])} to "
        f"{size(upper.iloc[-1])} mm). A forecast foresees neither an onset nor a failure."
    )
    title, scale = "Forecast (mm from the last reading)", extent(past, lower, upper)
    chart = Chart(title, caption, past.index[0], ahead.index[-1], *scale, record.elapsed)
    chart.band(lower, upper, BLUE)
    chart.line(past, INK, label="readings")
    chart.line(middle, BLUE, label="forecast, with its 90% interval")
    return chart


def displacement_chart(stations: Named, first: pd.Timestamp, last: pd.Timestamp) -> Chart:
    """Every station's movement, over the levels of the leading one."""
    label, lead = stations[0]
    readings = [
        (x, y.record.observations["displacement_mm"].dropna().loc[first:last]) for x, y in stations
    ]
    moved = [(name, values - values.iloc[0]) for name, values in readings if len(values)]
    caption = f"The shading shows the levels of {label}." if len(stations) > 1 else ""
    scale = extent(0, *(values for _, values in moved))
    chart = Chart("Displacement (mm)", caption, first, last, *scale, lead.record.elapsed)
    level = lead.warnings["level"].astype(float).loc[first:last]
    for each in (1, 2, 3):
        chart.shade(
            _spans(level == each, lead.record.interval), LEVEL_COLOURS[each], f"level {each}"
        )
    _draw_stations(chart, moved)
    return chart


def _velocity(status: Status) -> pd.Series:
    """It runs on from reading to reading, and breaks where the station was silent or at fault."""
    history = status.history
    return history.loc[history["condition"] != NO_READING, "velocity_mm_per_day"].astype(float)


def _draw_stations(chart: Chart, series: Sequence[tuple[str, pd.Series]]) -> None:
    """The worst few get a colour and a name each, and are drawn over the grey others."""
    named, others = series[: len(STATION_COLOURS)], series[len(STATION_COLOURS) :]
    for place, (_, values) in enumerate(others):
        chart.line(values, "#BDBDBD", 1, "" if place else f"{len(others)} more")
    for place, (label, values) in reversed(list(enumerate(named))):
        chart.line(values, STATION_COLOURS[place], 1.5 if place else 2.5, label * (len(series) > 1))
    chart.legend.reverse()


def _shade_silence(chart: Chart, status: Status) -> None:
    if status.as_of >= status.holds_until:
        chart.shade([(status.time, chart.last)], GREY, "no readings")


def _spans(on: pd.Series, interval: pd.Timedelta) -> list[tuple]:
    return [(on.index[start], on.index[end - 1] + interval) for start, end in spells(on.to_numpy())]
