"""Sudden steps: unconfirmed when they come, and an alarm if they stay."""

from itertools import pairwise

import numpy as np
import pandas as pd

from slopecast.motion.track import SPARSE_DAYS, Track, before
from slopecast.series.words import duration, number
from slopecast.series.words import speed as speed_in_words
from slopecast.warning.default.findings import Findings
from slopecast.warning.default.limits import Limits
from slopecast.warning.truth import LEAST_TRAVEL_MM

STEP_SIGMAS = 8.0
"""A large step exceeds this many times the noise, as well as `LEAST_TRAVEL_MM`."""
NOTICED_MM = 4.0
"""A smaller jump is within what temperature does to most sensors."""
REST_DAYS = 14.0
"""After this long without another step, a slope has clearly rested. Most stick and slip sooner."""
LONGEST_RHYTHM_DAYS = 60.0
"""Steps less far apart than this may be a rhythm, and the rest must then be twice their gap."""
COURSE_READINGS = 21
"""A step that only returns to the median of these many readings ends a fault, and is no step."""
CONTACT_NOISE_MM = 0.5
"""Wires and crackmeters, which have an end stop, scatter less than this. GNSS scatters more."""


def large_step_mm(track: Track) -> np.ndarray:
    """The size from which a step is large, at each reading."""
    noise = np.maximum(track.noise, track.recent_noise / 2)  # a noisy spell counts at once
    return np.maximum(LEAST_TRAVEL_MM, STEP_SIGMAS * before(noise))


def off_course(track: Track) -> np.ndarray:
    """How far each reading lies from the median of those just before it."""
    course = pd.Series(track.settled).rolling(COURSE_READINGS, 1).median().to_numpy()
    return track.mm - before(course)


def clear_steps(track: Track, sign: int = 1) -> np.ndarray:
    """Steps onto new ground that neither noise nor temperature could make."""
    gained = np.minimum(sign * np.diff(track.mm, prepend=0), sign * off_course(track))
    return gained > np.maximum(NOTICED_MM, STEP_SIGMAS * before(track.noise))


def run_of_steps(track: Track) -> np.ndarray:
    """The third clear step running. On a contact sensor, which makes no wrong fixes, the second."""
    clear = clear_steps(track)
    return clear & before(clear) & (before(clear, 2) | (track.noise <= CONTACT_NOISE_MM))


def after_outage(track: Track) -> np.ndarray:
    """The readings that end a silence of over a day, and of three times the usual spacing."""
    return track.waits > np.maximum(1.0, 3 * before(track.spacing))


def judge_steps(
    findings: Findings, track: Track, limits: Limits, sign: int = 1, direction: str = "forward"
) -> None:
    """Apply the rules on steps in one direction of a track."""
    steps, waits, mm = sign * track.steps, track.waits, sign * track.mm
    surveyed = track.spacing >= SPARSE_DAYS
    gained = np.minimum(steps, sign * off_course(track))
    # Nothing was seen of how the movement across an outage came about, so more is allowed for.
    allowed = waits * np.where(after_outage(track) & ~surveyed, limits.speeds[1], limits.speeds[0])
    large = gained > large_step_mm(track) + allowed

    level, stepped_at = np.zeros(len(track)), np.zeros(len(track), int)
    last_step_day = -np.inf
    for at in np.flatnonzero(large):
        since_last = track.days[at] - last_step_day
        rhythm = since_last <= LONGEST_RHYTHM_DAYS and not surveyed[at]
        rest = max(REST_DAYS, 2 * since_last if rhythm else 0)
        first = at if surveyed[at] else at + 1
        end = max(track.days.searchsorted(track.days[at] + rest), at + 2)
        halfway = mm[at] - gained[at] / 2
        stays = np.flatnonzero(mm[first:end] > halfway) + first
        if len(stays) and stays[0] == first:
            gone = np.flatnonzero(np.diff(stays) > 2)  # one reading back may be a spike
            last = stays[gone[0]] if len(gone) else stays[-1]
            level[first : last + 1], stepped_at[first : last + 1] = 1, at
            last_step_day = track.days[at]

    def stayed(at: int) -> str:
        step = stepped_at[at]
        since = duration(track.days[at] - track.days[step])
        ago = "at this reading" if step == at else f"{since} before this reading"
        return (
            f"Moved {number(steps[step])} mm {direction} in one step, {ago}. If that was the "
            "instrument, declare the step in the site's `offsets`."
        )

    findings.at_least(level, stayed, "step")
    jumped = large | ((track.mm != track.newest) & (steps > NOTICED_MM))
    findings.not_calm(
        jumped,
        lambda at: (
            f"The last reading jumped {number(steps[at])} mm {direction}. The next will show "
            "whether the slope has moved."
        ),
        "unconfirmed step",
    )


def judge_jerks(
    findings: Findings, track: Track, limits: Limits, sign: int = 1, direction: str = "forward"
) -> np.ndarray:
    """Give a slope that sticks and slips the level of its mean speed, until a slip is overdue.

    Returns that speed in mm/day where it set the level, and NaN elsewhere.
    """
    mm, clear = sign * track.mm, clear_steps(track, sign)
    # A jerk is a step that stays, with rest before and after it. The next reading confirms it.
    rested = ~before(clear, 2) & ~before(clear, 3) & ~clear
    stayed = mm - before(mm, 2) > (before(mm) - before(mm, 2)) / 2
    jerks = np.flatnonzero(before(clear) & rested & stayed & (track.spacing < SPARSE_DAYS))

    speed, slipped_mm, gap_days = np.zeros((3, len(track)))
    travel_mm = 0.0
    for earlier, at in pairwise(jerks):
        gap = track.days[at] - track.days[earlier]
        step, earlier_step = (mm[each] - mm[each - 2] for each in (at, earlier))
        slipped = min(step, mm[at] - mm[earlier])
        if gap > REST_DAYS or slipped < limits.speeds[0] * gap:
            travel_mm = 0.0
            continue
        travel_mm = (travel_mm or earlier_step) + slipped
        if travel_mm >= LEAST_TRAVEL_MM:
            during = slice(at, track.days.searchsorted(track.days[at] + 2 * gap))
            speed[during], slipped_mm[during], gap_days[during] = slipped / gap, slipped, gap
    level = limits.level_of(speed)

    def slips(at: int) -> str:
        return (
            f"It moves in steps: the last was {number(slipped_mm[at])} mm {direction}, "
            f"{duration(gap_days[at])} after the one before ({speed_in_words(speed[at])}). "
            f"{limits.sentence(level[at])}"
        )

    raised = level > np.nan_to_num(findings.level)
    findings.at_least(level, slips)
    return np.where(raised, speed, np.nan)
