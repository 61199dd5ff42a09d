"""A slope as one HTML page that needs no other file, to mail, read on a phone or print."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import Any

import pandas as pd
from jinja2 import Environment, PackageLoader

from slopecast.errors import TooShort
from slopecast.forecasting.backtest import forecast_each
from slopecast.forecasting.default.model import default
from slopecast.forecasting.outlook import FEWEST_READINGS, default_horizon
from slopecast.forecasting.paper.settings import Triggers
from slopecast.records.action_plan import ActionPlan
from slopecast.reporting.colours import GREY, LEVEL_COLOURS
from slopecast.reporting.outlook.status import CAUTION, details
from slopecast.reporting.slope import charts, words
from slopecast.reporting.slope.chart import Chart
from slopecast.reporting.slope.terminal import stations_table
from slopecast.reporting.tables import cell, flat, heading, size
from slopecast.warning.status import Status
from slopecast.watch.action_plan import PlanState
from slopecast.watch.slope import Slope, Station, station_of

MOST_DRAWN = 40
"""Stations in one chart, the worst first. More would hide each other, and swell the file."""


def slope_page(
    slope: Slope,
    triggers: Triggers | None,
    expected: pd.DataFrame | None = None,
    tables: Sequence[tuple[pd.DataFrame, str]] = (),
) -> str:
    """The level, its meaning, reason and action; then recent weeks, the forecast and the record.

    The forecast is the leading station's: `expected`, or else the default model's; an empty
    frame leaves it out. Further `tables` follow it with their captions. All text is escaped.
    """
    lead, stations = words.lead_station(slope), drawn_stations(slope)
    named = f"{lead.label}: " if len(slope.members) > 1 else ""
    facts = [named + words.reason(lead), words.failure_sentence(slope)]
    facts += details(lead.status) if lead.status else []
    facts += [
        f"{x.label}: {words.reason(x)}" for x in slope.stations if x.problem and x is not lead
    ]
    sections: dict[str, list[Chart]] = {}
    if stations:
        status = stations[0][1]
        first = min(each.record.time[0] for _, each in stations)
        sections = {
            "The recent weeks": _recent_charts(slope, stations, triggers),
            "The forecast": _forecast_charts(stations, expected),
            "The whole record": [charts.displacement_chart(stations, first, status.time)],
        }
    return render(
        "status.html",
        title=slope.label,
        headline=words.headline(slope),
        colour=LEVEL_COLOURS[slope.level or 0] if slope.level or slope.exit_code == 0 else GREY,
        meaning=words.slope_meaning(slope),
        facts=list(filter(None, facts)),
        validity=words.validity(slope),
        plans=[_plan(label, state, len(slope.plans) > 1) for label, state in slope.plans],
        stations=stations_table(slope.stations),
        retired=[station.label for station in slope.retired],
        sections=sections,
        tables=[(as_text(table), caption) for table, caption in tables],
    )


def station_page(
    status: Status,
    plan: ActionPlan,
    triggers: Triggers,
    expected: pd.DataFrame | None = None,
    tables: Sequence[tuple[pd.DataFrame, str]] = (),
) -> str:
    """The same page for one station, with a forecast only if one is given."""
    station = station_of("site", status, plan)
    slope = Slope(station.name, station.label, (station,), action_plan=plan)
    return slope_page(slope, triggers, pd.DataFrame() if expected is None else expected, tables)


def drawn_stations(slope: Slope) -> charts.Named:
    """The stations that have readings on the leading one's kind of clock, with it first."""
    lead = words.lead_station(slope)
    ordered: list[Station] = [lead, *(x for x in slope.stations if x is not lead)]
    read = [(station.label, station.status) for station in ordered if station.status]
    return [x for x in read if x[1].record.elapsed == read[0][1].record.elapsed][:MOST_DRAWN]


def render(template: str, **values: Any) -> str:
    """Fill in one of this folder's templates."""
    return _templates().get_template(template).render(caution=CAUTION, **values)


def as_text(table: pd.DataFrame) -> pd.DataFrame:
    """A table with headings and numbers for readers."""
    columns = {}
    for name, values in flat(table).items():
        measured = name.endswith(("_mm", "_mm_per_day")) and "rmse" not in name
        columns[heading(name)] = [size(value) if measured else cell(value) for value in values]
    return pd.DataFrame(columns)


@cache
def _templates() -> Environment:
    loader = PackageLoader(__package__, ".")
    return Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)


def _recent_charts(slope: Slope, stations: charts.Named, triggers: Triggers | None) -> list[Chart]:
    first, last = charts.recent_span(stations[0][1])
    found = [charts.velocity_chart(stations, first, last)]
    ranged = [
        (label, status) for label, status in stations if any(status is x for x in slope.ranged)
    ]
    if ranged and slope.acceleration:
        found.append(charts.inverse_velocity_chart(ranged, slope.acceleration))
    gauged = max((status.whole_record for _, status in stations), key=lambda x: x.readings.shape[1])
    return found + charts.driver_charts(gauged, first, last, triggers)


def _forecast_charts(stations: charts.Named, expected: pd.DataFrame | None) -> list[Chart]:
    """None from a sensor that is silent or at fault: it would forecast rest."""
    label, status = stations[0]
    record = status.record
    if expected is not None and expected.empty:
        return []
    if status.velocity_mm_per_day is None or record.displacement.count() < FEWEST_READINGS:
        return []
    with suppress(TooShort):
        if expected is None:
            (expected,) = forecast_each(record, default_horizon(record), default, [None])
        return [charts.forecast_chart(label, record, expected)]
    return []


def _plan(label: str, state: PlanState, named: bool) -> dict[str, Any]:
    rules = [(state.plan[x.level].name, str(x.rule), words.check_words(x)) for x in state.checks]
    reached = state.reached
    return {
        "title": f"Action plan of {label}" if named else "Action plan",
        "level": words.plan_name(state),
        "colour": reached.colour if reached else GREY,
        "action": reached.action if reached else "",
        "rules": pd.DataFrame(rules, columns=["Level", "Rule", "State"]),
    }
