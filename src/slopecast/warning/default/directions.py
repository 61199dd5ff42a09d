"""Movement that is not down the slide: a GNSS station may drop, or turn aside."""

from functools import partial

import numpy as np
import pandas as pd

from slopecast.motion.track import Track, before
from slopecast.motion.velocity import Velocity, present_velocity
from slopecast.motion.windows import windows
from slopecast.series.words import duration
from slopecast.warning.default.calm import CLEARLY, NET_SIGMAS, clearly_above, net_movement
from slopecast.warning.default.findings import Findings, moved
from slopecast.warning.default.jerks import judge_jerks
from slopecast.warning.default.limits import RESOLVED_SIGMAS, SIGNIFICANT_MM, STANDING_LEVEL, Limits
from slopecast.warning.default.steps import judge_steps
from slopecast.warning.default.symptoms import STUCK

DIRECTIONS = {
    "north_mm": {1: "to the north", -1: "to the south"},
    "east_mm": {1: "to the east", -1: "to the west"},
    "up_mm": {1: "up (vertically)", -1: "down (vertically)"},
}
FROZEN_READINGS, FROZEN_SHARE = 3, 0.25
"""A live component makes so many steps under this share of its noise once in 400 readings."""


def judge_component(findings: Findings, track: Track, raw: pd.Series, limits: Limits) -> np.ndarray:
    """Raise or withhold the level for movement along one component, by plain rules alone.

    `raw` is its column of readings, and `track` the same without gaps or a daily cycle.
    Returns the component's speed where it set the level, and NaN elsewhere.
    """
    limit = limits.speeds[0]
    velocity = present_velocity(track, windows(track), limit / RESOLVED_SIGMAS)
    net, set_level = net_movement(track), np.full(len(track), False)
    in_jerks = np.full(len(track), np.nan)
    for sign, direction in DIRECTIONS[str(raw.name)].items():
        speed = sign * velocity.mm_per_day
        least_speed = speed - RESOLVED_SIGMAS * velocity.error
        clear = (speed > NET_SIGMAS * velocity.error) & (sign * net.moved_mm > SIGNIFICANT_MM / 2)
        level = limits.level_of(least_speed * clear)
        level = np.minimum(level, before(level))  # one step is for the rule on steps
        set_level |= level > np.nan_to_num(findings.level)
        reason = partial(_reason, velocity, direction, level, limits)
        findings.at_least(level, reason)
        judge_steps(findings, track, limits, sign, direction)
        in_jerks = np.fmax(in_jerks, judge_jerks(findings, track, limits, sign, direction))
        _hold_while_frozen(findings, track, raw, level > 0, direction)
        net_reason = partial(_reason, net, direction, level, limits)
        findings.not_calm(clearly_above(net, limit, sign), net_reason, "recent movement")
        findings.not_calm(least_speed > CLEARLY * limit, reason, "possible movement")
    return np.fmax(in_jerks, np.where(set_level, np.abs(velocity.mm_per_day), np.nan))


def _hold_while_frozen(
    findings: Findings, track: Track, raw: pd.Series, moving: np.ndarray, direction: str
) -> None:
    """Level 2 or 3 stands while a component that was `moving` is missing or does not scatter."""
    steps = raw.ffill().diff().abs()
    largest, smallest = (steps.rolling(FROZEN_READINGS).agg(x).to_numpy() for x in ("max", "min"))
    frozen = (steps.to_numpy() == 0) | (largest < FROZEN_SHARE * track.noise)
    standing, last_sound = np.zeros((2, len(track)), int)
    for at in np.flatnonzero(frozen & ~before(frozen)):
        lately = slice(max(0, at - FROZEN_READINGS - 1), at)
        level = np.nan_to_num(findings.level[lately]).max(initial=0)
        if level >= STANDING_LEVEL and moving[lately].any() and not standing[at]:
            alive = np.r_[smallest[at:] > FROZEN_SHARE * track.noise[at], True]
            during = slice(at, at + alive.argmax())
            standing[during], last_sound[during] = level, at - 1

    def reason(at: int) -> str:
        return (
            f"The slope was moving {direction} when that component went missing or stuck, "
            f"{duration(track.days[at] - track.days[last_sound[at]])} before this reading. "
            f"Level {standing[at]} stands until good readings come."
        )

    findings.at_least(standing, reason, STUCK)


def _reason(velocity: Velocity, direction: str, level: np.ndarray, limits: Limits, at: int) -> str:
    return f"{moved(velocity, at, direction)} {limits.sentence(level[at])}"
