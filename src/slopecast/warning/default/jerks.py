"""A slope that sticks and slips is at rest at most readings, yet has a mean speed."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from slopecast.motion.track import FEWEST_READINGS, SPARSE_DAYS, Track
from slopecast.series import words
from slopecast.series.spells import spells
from slopecast.warning.default.findings import Findings
from slopecast.warning.default.limits import SIGNIFICANT_MM, Limits
from slopecast.warning.default.steps import REST_DAYS, clear_steps

LONGEST_JERK_READINGS, LONGEST_JERK_DAYS = 2, 0.5
"""A run of steps that outlasts both is sliding, which the velocity shows."""
LEAST_SLOW_JERK_MM, SLOW_JERK_SIGMAS = 10.0, 5.0
"""A station's wander seldom shifts it by both this much and this many times its noise in hours."""


class _Jerk(NamedTuple):
    at: int
    """The first reading at rest again, which confirms it."""
    from_mm: float
    size_mm: float


def judge_jerks(
    findings: Findings, track: Track, limits: Limits, sign: int = 1, direction: str = "forward"
) -> np.ndarray:
    """Give the level of the mean speed from one jerk to the next, until another is overdue.

    Returns that speed in mm/day where it set the level, and NaN elsewhere.
    """
    speed, slipped_mm, gap_days = np.zeros((3, len(track)))
    for jerks in (_slow_jerks(track, sign), _quick_jerks(track, sign)):
        for jerk, gap in _in_rhythm(jerks, track, limits):
            during = np.arange(jerk.at, track.days.searchsorted(track.days[jerk.at] + 2 * gap))
            during = during[sign * track.mm[during] > jerk.from_mm + jerk.size_mm / 2]
            slipped_mm[during], gap_days[during] = jerk.size_mm, gap
            speed[during] = jerk.size_mm / gap
    level = limits.level_of(speed)

    def slips(at: int) -> str:
        return (
            f"It moves in steps: the last was {words.number(slipped_mm[at])} mm {direction}, "
            f"{words.duration(gap_days[at])} after the one before ({words.speed(speed[at])}). "
            f"{limits.sentence(level[at])}"
        )

    raised = level > np.nan_to_num(findings.level)
    findings.at_least(level, slips)
    return np.where(raised, speed, np.nan)


def _in_rhythm(jerks: list[_Jerk], track: Track, limits: Limits) -> Iterator[tuple[_Jerk, float]]:
    """Each jerk that carries on a movement over level 1's limit, with the days since the last."""
    travel_mm = 0.0
    for earlier, jerk in pairwise(jerks):
        gap = track.days[jerk.at] - track.days[earlier.at]
        stayed = jerk.from_mm - earlier.from_mm > earlier.size_mm / 2
        if stayed and gap <= REST_DAYS and jerk.size_mm >= limits.speeds[0] * gap:
            travel_mm = (travel_mm or earlier.size_mm) + jerk.size_mm
        else:
            travel_mm = 0.0
        if travel_mm >= SIGNIFICANT_MM:
            yield jerk, gap


def _slow_jerks(track: Track, sign: int) -> list[_Jerk]:
    """Slips of a few hours whose single steps are lost in the noise, seen in running medians."""
    mm, found = sign * track.recent_median, []
    then = track.days.searchsorted(track.days - LONGEST_JERK_DAYS)
    least_mm = np.maximum(LEAST_SLOW_JERK_MM, SLOW_JERK_SIGMAS * track.noise)
    rising = pd.Series(mm - mm[then] > least_mm).rolling(FEWEST_READINGS, 1).max() > 0
    for first, end in spells(rising.to_numpy()):
        if end < len(track) and track.days[end] - track.days[first] <= 2 * LONGEST_JERK_DAYS:
            from_mm = sign * track.daily_median[then[first]]  # which no burst can shift
            if mm[end] - from_mm > least_mm[end]:
                found.append(_Jerk(end, from_mm, mm[end] - from_mm))
    return found


def _quick_jerks(track: Track, sign: int) -> list[_Jerk]:
    """Short runs of clear steps that the next reading bears out. Surveys have none."""
    mm, found = sign * track.mm, []
    for first, end in spells(clear_steps(track, sign)):
        if end == len(track) or track.spacing[end] >= SPARSE_DAYS:
            continue
        days = track.days[end - 1] - track.days[first - 1]
        brief = end - first <= LONGEST_JERK_READINGS or days <= LONGEST_JERK_DAYS
        size_mm = mm[end] - mm[first - 1]
        if brief and size_mm > (mm[end - 1] - mm[first - 1]) / 2:
            found.append(_Jerk(end, mm[first - 1], size_mm))
    return found
