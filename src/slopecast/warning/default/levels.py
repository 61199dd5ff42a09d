"""Levels from the speed down the slide: by the estimator's chances, and by plain arithmetic."""

import numpy as np
import pandas as pd

from slopecast.motion.estimator import Estimator
from slopecast.motion.track import SPARSE_DAYS, Track, before
from slopecast.motion.velocity import Velocity
from slopecast.motion.windows import Window
from slopecast.warning.default.calm import clearly_above, net_movement
from slopecast.warning.default.limits import RESOLVED_SIGMAS, Limits
from slopecast.warning.default.steps import run_of_steps

RISE_CHANCE, FALL_CHANCE = 0.9, 0.3
"""A level begins once its limit is this surely exceeded, and lasts until that is this unlikely."""
SEEN_MM = 3.0
"""No level begins until some window has moved this far, faster than level 1's limit. So rain
alone raises none, and each can be checked against the readings."""
STEP_FACTOR = 1.25
"""Levels 2 and 3 need more movement than one step could explain: this many times the largest step,
plus `SEEN_MM`. Surveys are exempt, since each of their steps spans days."""
TREND_CHANCE = 0.8
NEGLIGIBLE_CHANCE = 0.02
"""Where one limit is this unlikely to be exceeded, the higher ones are not asked about."""
RISE_DAYS, RISE_FACTOR = (2.0, 4.0, 7.0), 1.15
"""A speed that has risen by this factor twice running, over any of these spans, is accelerating.
By inverse velocity, the longest then shows it from 40 days before a failure."""
TRENDS = ("accelerating", "steady", "slowing")


def estimated_levels(
    estimator: Estimator, track: Track, measured: list[Window], velocity: Velocity, limits: Limits
) -> pd.DataFrame:
    """At each reading: `level`, `trend`, and the chances `above_1` and `above_next` limit."""
    first = estimator.above(limits.speeds[0])
    above = [first["exceeds"].to_numpy()]
    for speed in (limits.speeds[1], limits.accelerating_speed, limits.speeds[2]):
        higher = estimator.above(speed, above[-1] > NEGLIGIBLE_CHANCE)["exceeds"].to_numpy()
        above.append(np.minimum(higher, above[-1]))
    seen = np.any([_moved_past(window, limits, SEEN_MM) for window in measured], axis=0)
    repeated = _more_than_one_step(track, measured, limits)
    moving = latched(seen & (above[0] >= RISE_CHANCE), above[0] <= FALL_CHANCE)
    fast, faster, very_fast = (
        latched(repeated & (chance >= RISE_CHANCE), chance <= FALL_CHANCE) for chance in above[1:]
    )
    speeding_up = first["accelerating"].to_numpy()
    accelerating = latched(speeding_up >= TREND_CHANCE, speeding_up <= 0.5)
    accelerating |= _plainly_accelerating(track, velocity)
    level = np.select([very_fast | (faster & accelerating), fast, moving], [3, 2, 1], 0)

    slowing = first["slowing"].to_numpy() >= TREND_CHANCE
    steady = (first["accelerating"] + first["slowing"]).to_numpy() <= 0.5
    trend = np.array([*TRENDS, None])[np.select([accelerating, steady, slowing], [0, 1, 2], 3)]
    return pd.DataFrame(
        {
            "level": level,
            "trend": trend,
            "above_1": above[0],
            "above_next": np.choose(level.clip(max=2), above[:3]),
        }
    )


def plain_levels(
    track: Track, measured: list[Window], velocity: Velocity, limits: Limits
) -> np.ndarray:
    """The levels that hold whatever the network says.

    An official threshold applies as written, to any velocity that is measured to a third of it.
    Otherwise the velocity and the net movement must both be beyond doubt.
    """
    speed, error = velocity.mm_per_day, velocity.error
    if limits.official:
        level = limits.level_of(speed * (speed > RESOLVED_SIGMAS * error))
    else:
        level = limits.level_of(speed - 2 * RESOLVED_SIGMAS * error)
        level *= clearly_above(net_movement(track), limits.speeds[0])
        level = np.where(_more_than_one_step(track, measured, limits), level, level.clip(max=1))
    # Where another reading soon follows, it must agree: one step is for the rule on steps.
    level = np.where(track.spacing >= SPARSE_DAYS, level, np.minimum(level, before(level)))
    if not limits.official:
        return level
    # So that a speed at a threshold does not flicker, a level lasts until it is clearly under it.
    at_most = limits.level_of(speed + np.minimum(2 * error, 0.2 * speed))
    return np.sum([latched(level >= each, at_most < each) for each in (1, 2, 3)], axis=0)


def _plainly_accelerating(track: Track, velocity: Velocity) -> np.ndarray:
    """Where the mean speed has risen from span to span, twice running, and has not fallen back."""
    found = np.zeros(len(track), bool)
    for days in RISE_DAYS:
        then = (track.days.searchsorted(track.days - days, "right") - 1).clip(0)
        elapsed = np.maximum(track.days - track.days[then], days)
        speed = (track.mm - track.settled[then]) / elapsed
        doubt = 2 * RESOLVED_SIGMAS * track.sensor_noise / elapsed
        risen = (speed - doubt > RISE_FACTOR * speed[then]) & (speed[then] > doubt)
        found |= risen & risen[then] & (velocity.mm_per_day >= speed)
    return found


def _moved_past(window: Window, limits: Limits, mm: np.ndarray | float) -> np.ndarray:
    return (window.velocity > limits.speeds[0]) & (window.moved_mm >= mm)


def _more_than_one_step(track: Track, measured: list[Window], limits: Limits) -> np.ndarray:
    """Where some window has moved clearly beyond its largest step, or the readings are surveys.

    In a runaway the newest step outweighs all before it, so a run of steps counts too.
    """
    found = (track.spacing >= SPARSE_DAYS) | run_of_steps(track)
    for window in measured:
        largest_step = np.maximum(window.largest_step_mm, track.steps)
        margin = np.maximum(SEEN_MM, 4 * window.white_mm)
        found |= _moved_past(window, limits, STEP_FACTOR * largest_step + margin)
    return found


def latched(begins: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """On from each reading at which it `begins` until one at which it `ends`."""
    return pd.Series(np.select([begins, ends], [1.0, 0.0], np.nan)).ffill().to_numpy() == 1
