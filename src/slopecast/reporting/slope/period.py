"""A client's report on a period, as one HTML page."""

import pandas as pd

from slopecast.records.record import COMPONENTS
from slopecast.reporting.slope import charts
from slopecast.reporting.slope.page import as_text, drawn_stations, render
from slopecast.reporting.tables import size
from slopecast.reporting.text import counted
from slopecast.watch.period import PeriodSummary
from slopecast.watch.slope import Slope


def period_page(slope: Slope, summary: PeriodSummary) -> str:
    """What happened, in sentences, tables and charts. All text is escaped."""
    stations, span, found = drawn_stations(slope), (summary.first, summary.last), []
    if stations:
        gauged = max((x.whole_record for _, x in stations), key=lambda x: x.readings.shape[1])
        found = [charts.displacement_chart(stations, *span), charts.velocity_chart(stations, *span)]
        found += charts.driver_charts(gauged, *span, None)
    days = list(summary.stations.filter(like="days_"))
    components = list(summary.stations.filter(COMPONENTS))
    at_levels = summary.stations[["station", *days]]
    at_levels.columns = at_levels.columns.str.replace(r"days_(at_)?", "", regex=True)
    events = summary.events.assign(
        **{name: _times(summary.events[name]) for name in ("from", "to")}
    )
    return render(
        "period.html",
        title=slope.label,
        headline=f"Monitoring report, {summary.first:%Y-%m-%d} to {summary.last:%Y-%m-%d}",
        facts=_facts(summary, has_plan=any(station.plan for station in slope.members)),
        stations=as_text(summary.stations.drop(columns=[*days, *components])),
        components=as_text(summary.stations[["station", *components]]) if components else None,
        at_levels=as_text(at_levels),
        events=as_text(events),
        charts=found,
    )


def _times(times: pd.Series) -> pd.Series:
    return times.map(lambda time: f"{time:%Y-%m-%d %H:%M}".removesuffix(" 00:00"))


def _facts(summary: PeriodSummary, has_plan: bool) -> list[str]:
    table = summary.stations.reindex(columns=["station", "movement_mm", "days_without_a_level"])
    kinds = summary.events["kind"]
    if table["movement_mm"].isna().all():
        return ["No station has readings that show its movement in this period."]
    alarms = counted((kinds == "alarm").sum(), "alarm")
    exceedances = counted((kinds == "exceedance").sum(), "time")
    furthest = table.loc[table["movement_mm"].idxmax()]
    facts = [
        f"{furthest['station']} moved {'furthest, ' * (len(table) > 1)}"
        f"{size(furthest['movement_mm'])} mm.",
        f"slopecast gave {alarms}, and a rule of an action plan was exceeded {exceedances}."
        if has_plan
        else f"slopecast gave {alarms}. No action plan is set.",
    ]
    if blind := (~(table["days_without_a_level"] < 0.5)).sum():
        facts.append(
            f"{counted(blind, 'station')} had no level for part of the period. Movement then "
            "could have gone without an alarm."
        )
    return facts
