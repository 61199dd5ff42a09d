"""The present status in words."""

from slopecast.reporting.tables import number
from slopecast.reporting.text import duration, when
from slopecast.warning.status import Status

CAUTION = "This supports an engineer's judgement. It is not a certified alarm system."


def headline(status: Status) -> str:
    """The level and its date."""
    time = when(status.record, status.time)
    if status.level is None:
        return f"No data as of {when(status.record, status.as_of)} (last reading: {time})"
    return f"Level {status.level} at {time}"


def sentences(status: Status) -> list[str]:
    """The reason, then whichever of velocity, chance and failure range there are."""
    record, rush = status.record, status.acceleration
    lines = [f"Reason: {status.reason}."]
    if status.velocity_mm_per_day is not None:
        lines.append(f"Velocity: {number(status.velocity_mm_per_day)} mm/day.")
    if status.chance_of_rise is not None and status.level != 3:
        chance = "under 1%" if status.chance_of_rise < 0.01 else f"{status.chance_of_rise:.0%}"
        lines.append(f"Chance of a higher level within {duration(status.chance_within)}: {chance}.")
    if rush:
        lines.append(
            f"Accelerating since {when(record, rush.onset)}. If that goes on, inverse velocity "
            f"puts failure between {when(record, rush.earliest)} and {when(record, rush.latest)}. "
            "Many accelerations end without failure, and failure can come sooner."
        )
    return lines
