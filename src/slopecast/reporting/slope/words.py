"""A slope's state in sentences."""

import numpy as np
import pandas as pd

from slopecast.records.record import Record
from slopecast.reporting.outlook.status import meaning
from slopecast.reporting.tables import size
from slopecast.reporting.text import counted
from slopecast.warning.default.limits import MEANINGS
from slopecast.warning.default.sensor import ADVICE
from slopecast.watch.action_plan import ROUNDING, Check, PlanState
from slopecast.watch.slope import Slope, Station

STATES = {True: "met", False: "clear", None: "unknown"}


def headline(slope: Slope) -> str:
    """The level with how many stations agree: "Level 3 at 7 of 9 stations; 1 silent"."""
    stations, level, highest = slope.stations, slope.level, slope.highest_level
    if not stations:
        return "Retired"
    if len(stations) == 1:
        (station,) = stations
        facts = ["No level" if level is None else f"Level {level}"]
        facts += [station.condition] * (station.condition != "ok")
        return "; ".join(facts + ["accelerating"] * len(slope.accelerating))
    agreeing = sum(station.level == highest for station in stations)
    share = f"at {agreeing} of {len(stations)} stations"
    if level is None:
        facts = [f"No level at any of {len(stations)} stations"]
    elif level == highest:
        facts = [f"Level {level} {share}"]
    else:
        facts = [f"Level {level}", f"level {highest} {share} is not confirmed by {slope.confirm}"]
    unjudged = [x for x in stations if x.level is None and x not in slope.silent]
    counts = {"accelerating": slope.accelerating, "silent": slope.silent, "not judged": unjudged}
    return "; ".join(facts + [f"{len(found)} {word}" for word, found in counts.items() if found])


def slope_meaning(slope: Slope) -> str:
    """What the slope's level means, in one sentence."""
    if not slope.stations:
        return "Every station has passed its `end`, and none is watched."
    if slope.level is None:
        return "The readings cannot show that the slope is calm."
    if slope.level == 0 and any(station.level is None for station in slope.stations):
        return "The stations that can be judged are calm. Nothing is known of the others."
    status = lead_station(slope).status
    return meaning(status) if status and status.level == slope.level else MEANINGS[slope.level]


def sentences(slope: Slope) -> list[str]:
    """The level's meaning and reason, the failure range, the plans, and the time described."""
    lead = lead_station(slope)
    lines = [slope_meaning(slope), f"{lead.label}: {reason(lead)}", failure_sentence(slope)]
    lines += [plan_sentence(label, state) for label, state in slope.plans]
    return list(filter(None, [*lines, validity(slope)]))


def plan_sentence(label: str, state: PlanState) -> str:
    """The level of a plan, with its action."""
    action = state.reached.action if state.reached else ""
    return f"Action plan of {label}: {plan_name(state)}. {action}".strip()


def lead_station(slope: Slope) -> Station:
    """The station that sets the level, or failing that the worst."""
    stations = slope.stations or slope.retired
    return next((x for x in stations if x.level and x.level == slope.highest_level), stations[0])


def reason(station: Station) -> str:
    """Why the station has its level, and any trouble with its files."""
    lines = [station.status.reason] if station.status else []
    if station.problem:
        lines.append(f"Problem: {station.problem}.")
    if station.level and (not station.status or station.status.level != station.level):
        lines.append(f"Level {station.level} stands until good readings come.")
        if station.status:
            lines.append(f"The file has lost the readings that gave it. {ADVICE}")
    return " ".join(lines)


def plan_name(state: PlanState) -> str:
    """The level of a plan, or that it is unknown."""
    reached = state.reached
    if reached is None:
        return "unknown" if state.unknown else "no rule met"
    return reached.name + (" or higher" if state.unknown else "")


def check_words(check: Check) -> str:
    """A rule's state with the value that it rests on."""
    value = "" if check.value is None else f" ({size_beside(check.value, check.rule.limit)})"
    return STATES[check.met] + value


def size_beside(value: float, limit: float) -> str:
    """A size, with any further decimals that it takes to show on which side of a limit it lies.

    >>> size_beside(0.1, 12), size_beside(151.6, 152), size_beside(11.96, 12), size_beside(12, 12)
    ('0.1', '151.6', '11.96', '12')
    """
    candidates = [size(value), *(f"{value:,.{decimals}f}" for decimals in (1, 2, 3))]
    side = np.sign(round(value - limit, ROUNDING))
    for text in candidates:
        if np.sign(float(text.replace(",", "")) - limit) == side:
            return text
    return candidates[-1]


def stamp(record: Record, time: pd.Timestamp) -> str:
    """A time to the minute, or as a bare date at midnight, with the record's zone if it has one."""
    if record.elapsed:
        return f"{time.timestamp():,.0f} s"
    if time == time.normalize():
        return f"{time:%Y-%m-%d}"
    return f"{time:%Y-%m-%d %H:%M}" + (" UTC" if record.zone == "UTC" else "")


def validity(slope: Slope) -> str:
    """The time that is described, and until when the description holds."""
    statuses = [station.status for station in slope.stations if station.status]
    if not statuses:
        return ""
    latest = max(statuses, key=lambda status: status.time)
    as_of, read = (stamp(latest.record, time) for time in (latest.as_of, latest.time))
    text = f"As of {as_of}. The latest reading is from {read}."
    if slope.holds_until is None:
        return text
    return f"{text} Do not rely on this after {stamp(latest.record, slope.holds_until)}."


def failure_sentence(slope: Slope) -> str:
    """The failure range of the accelerating stations; nothing if there is none."""
    ranged = slope.ranged
    if not (rush := slope.acceleration):
        return ""
    earliest, latest = (stamp(ranged[0].record, x) for x in (rush.earliest, rush.latest))
    source = f", from {counted(len(ranged), 'station')}" if len(slope.stations) > 1 else ""
    return (
        f"If the acceleration goes on, failure is expected between {earliest} and {latest} "
        f"(90% range{source}). Many accelerations end without failure, and failure can come sooner."
    )
