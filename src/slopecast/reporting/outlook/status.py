"""The present status in words."""

from slopecast.reporting.tables import size, speed
from slopecast.reporting.text import duration, when
from slopecast.warning.default.limits import MEANINGS
from slopecast.warning.status import Status

CAUTION = "This supports an engineer's judgement. It is not a certified alarm system."


def headline(status: Status) -> str:
    """The level and its date, with the condition where something is wrong."""
    time, as_of = (when(status.record, each) for each in (status.time, status.as_of))
    if status.level is None:
        return f"No level as of {as_of}: {status.condition} (last reading: {time})"
    trouble = "" if status.condition == "ok" else f": {status.condition}"
    return f"Level {status.level} at {time}{trouble}"


def sentences(status: Status) -> list[str]:
    """What the level means and why it was given, further facts, and how long it all holds."""
    record, rush = status.record, status.acceleration
    lines = [meaning(status), status.reason, *details(status)]
    if rush:
        lines.append(
            f"Accelerating since about {when(record, rush.onset)}. If that goes on, the 90% range "
            f"puts failure between {when(record, rush.earliest)} and {when(record, rush.latest)}. "
            "Many accelerations end without failure, and failure can come sooner."
        )
    if status.holds_until > status.as_of:
        lines.append(f"Do not rely on this after {when(record, status.holds_until)}.")
    return list(filter(None, lines))


def details(status: Status) -> list[str]:
    """Whichever there are of velocity, last level, latest step and chance of a higher level."""
    lines = [_velocity(status)]
    if status.level is None and status.last_level is not None:
        lines.append(f"The last level that could be given was {status.last_level}.")
    if status.latest_step is not None and status.latest_step_mm is not None:
        step = f"{size(status.latest_step_mm)} mm in {duration(status.latest_step)}"
        lines.append(f"Latest step: {step}.")
    if status.chance_of_rise is not None and status.level != 3:
        chance = "under 1%" if status.chance_of_rise < 0.01 else f"{status.chance_of_rise:.0%}"
        lines.append(f"Chance of a higher level within {duration(status.chance_within)}: {chance}.")
    return list(filter(None, lines))


def meaning(status: Status) -> str:
    """The level in one sentence; nothing where another method than the default gave it."""
    if status.level is None:
        return "The readings cannot show that the slope is calm."
    if status.limits is None:
        return ""
    if status.limits.official and status.level and status.condition != "step":
        return f"The slope has passed the site's official threshold for level {status.level}."
    return MEANINGS[status.level]


def _velocity(status: Status) -> str:
    if status.velocity_mm_per_day is None:
        return ""
    facts = [speed(status.velocity_mm_per_day), status.trend]
    facts.append("the fastest on record" if status.fastest_on_record else None)
    return f"Velocity: {', '.join(filter(None, facts))}."
