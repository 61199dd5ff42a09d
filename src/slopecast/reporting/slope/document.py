"""A slope as plain values, for JSON."""

from typing import Any

from slopecast.reporting.slope import words
from slopecast.watch.action_plan import PlanState
from slopecast.watch.slope import Slope, Station

WITHOUT_STATUS = ("trend", "time", "as_of", "age_hours", "velocity_mm_per_day", "failure")


def slope_document(slope: Slope) -> dict[str, Any]:
    """The slope's level, plan and failure range, with its stations from the worst."""
    worst_plan = slope.plans[0][1] if slope.plans else None
    reached = worst_plan.reached if worst_plan else None
    failure, rush = None, slope.acceleration
    if rush:
        record = slope.ranged[0].record
        failure = {name: record.plain_time(time) for name, time in vars(rush).items()}
    return {
        "slope": slope.name,
        "label": slope.label,
        "level": slope.level,
        "headline": words.headline(slope),
        "meaning": words.slope_meaning(slope),
        "plan_level": words.plan_name(worst_plan) if worst_plan else None,
        "action": reached.action if reached else None,
        "exit_code": slope.exit_code,
        "failure": failure,
        "plans": [_plan_document(label, state) for label, state in slope.plans],
        "stations": list(map(_station_document, slope.stations)),
        "retired": list(map(_station_document, slope.retired)),
    }


def _station_document(station: Station) -> dict[str, Any]:
    facts = station.status.as_json() if station.status else dict.fromkeys(WITHOUT_STATUS)
    return facts | {
        "site": station.name,
        "label": station.label,
        "level": station.level,
        "last_level": station.last_level,
        "condition": station.condition,
        "reason": words.reason(station),
        "plan_level": words.plan_name(station.plan) if station.plan else None,
    }


def _plan_document(label: str, state: PlanState) -> dict[str, Any]:
    rules = [
        {
            "level": state.plan[check.level].name,
            "rule": str(check.rule),
            "state": words.STATES[check.met],
            "value": None if check.value is None else round(check.value, 3),
        }
        for check in state.checks
    ]
    return {"of": label, "level": words.plan_name(state), "rules": rules}
