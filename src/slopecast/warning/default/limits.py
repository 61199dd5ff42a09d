"""The speeds at which the levels begin, and what each level means."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from slopecast.motion.velocity import Velocity
from slopecast.records.record import Record
from slopecast.series.calendar import SURVEY_INTERVAL

MEANINGS = (
    "The readings show the slope at rest, or creeping as it usually does.",
    "The slope is moving faster than it usually does, or has moved in a step.",
    "The slope is moving fast.",
    "The slope is moving fast and accelerating, or very fast.",
)
"""Of levels 0 to 3, where the site has no official thresholds."""

STANDING_LEVEL = 2
"""This level and any higher one stand while the sensor cannot be trusted."""
SLOWEST_LIMIT = 1.0
"""In mm/day. A day of slower movement is within the noise of most sensors."""
LOWEST_LEVEL_2_LIMIT = 4.4
"""In mm/day. It is 1.6 m a year, where "slow" begins on Cruden and Varnes' scale."""
SIGNIFICANT_MM = 20.0
"""A smaller movement may be the instrument's own."""
SLOWEST_SURVEY_LIMIT = 0.5
"""In mm/day, between surveys. It is 18 cm a year; seasons move stable ground less."""
HIGHEST_LEVEL_2_LIMIT = 10.0
"""In mm/day. A slope this fast is at level 2 even if it has always been so."""
FAST_FACTOR, VERY_FAST_FACTOR = 2, 10
"""Multiples of level 2's limit, at which level 3 begins with and without acceleration."""
RESOLVED_SIGMAS = 3.0
"""A limit must be this many standard errors of the velocity, or noise alone would reach it."""


@dataclass(frozen=True)
class Limits:
    """The speeds in mm/day from which levels 1, 2 and 3 hold."""

    speeds: tuple[float, float, float]
    official: bool = False

    @classmethod
    def given(cls, thresholds: Sequence[float] | np.ndarray) -> Self:
        """A site's official thresholds."""
        first, second, third = map(float, thresholds)
        return cls((first, second, third), official=True)

    @property
    def accelerating_speed(self) -> float:
        """The speed from which a slope that accelerates is at level 3."""
        return self.speeds[2] if self.official else FAST_FACTOR * self.speeds[1]

    def sentence(self, level: int) -> str:
        """The limit that a level has passed; for level 0, the one that it has not."""
        named, kind = max(level, 1), "official limit" if self.official else "limit"
        return f"The {kind} for level {named} is {self.speeds[named - 1]:g} mm/day."

    def level_of(self, speed: np.ndarray) -> np.ndarray:
        """The number of limits that each speed reaches."""
        return np.digitize(np.nan_to_num(speed), self.speeds)


def slowest_limit(record: Record) -> float:
    """The least that level 1's limit can be, unless it is official."""
    return SLOWEST_LIMIT if record.interval <= SURVEY_INTERVAL else SLOWEST_SURVEY_LIMIT


def untrained_limits(record: Record) -> Limits:
    """The lowest limits, which hold where there is nothing to learn from."""
    return Limits(
        (slowest_limit(record), LOWEST_LEVEL_2_LIMIT, VERY_FAST_FACTOR * LOWEST_LEVEL_2_LIMIT)
    )


def learned_limits(record: Record, velocity: Velocity, training: np.ndarray) -> Limits:
    """Level 1 from twice the usual creep, and level 2 from the top speed of the `training` span.

    Both are capped, so that a slope which slid through its training is not thought normal.
    """
    speed, error = velocity.mm_per_day[training], velocity.error[training]
    if not len(speed):
        return untrained_limits(record)
    first = max(slowest_limit(record), 2 * np.median(speed), RESOLVED_SIGMAS * np.median(error))
    first = min(first, LOWEST_LEVEL_2_LIMIT)
    moving = speed[speed > np.maximum(first, 2 * RESOLVED_SIGMAS * error)]
    top_speed = np.quantile(moving, 0.95) if len(moving) else 0.0
    second = np.clip(max(top_speed, 2 * first), LOWEST_LEVEL_2_LIMIT, HIGHEST_LEVEL_2_LIMIT)
    first, second = (float(f"{limit:.2g}") for limit in (first, second))  # as reasons quote them
    return Limits((first, second, VERY_FAST_FACTOR * second))
