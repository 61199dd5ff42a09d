"""Sudden steps: unconfirmed when they come, and an alarm if they stay."""

import numpy as np
import pandas as pd

from slopecast.motion.track import SPARSE_DAYS, Track, before
from slopecast.series.words import duration, number
from slopecast.warning.default.findings import Findings
from slopecast.warning.default.limits import SIGNIFICANT_MM, Limits

STEP_SIGMAS = 8.0
"""A large step exceeds this many times the noise, as well as `SIGNIFICANT_MM`."""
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
    return np.maximum(SIGNIFICANT_MM, STEP_SIGMAS * before(noise))


def off_course(track: Track) -> np.ndarray:
    """How far each reading lies from the median of those just before it."""
    course = pd.Series(track.settled).rolling(COURSE_READINGS, 1).median().to_numpy()
    return track.mm - before(course)


def clear_steps(track: Track, sign: int = 1) -> np.ndarray:
    """Steps onto new ground that neither noise nor temperature could make."""
    gained = np.minimum(sign * np.diff(track.mm, prepend=0), sign * off_course(track))
    return gained > np.maximum(NOTICED_MM, STEP_SIGMAS * before(track.noise))


def run_of_steps(track: Track) -> np.ndarray:
    """The third clear step running, or on a contact sensor the second large one.

    Two are not enough otherwise, since a logger often catches one slip or offset halfway.
    """
    clear = clear_steps(track)
    large = clear & (np.diff(track.mm, prepend=0) > SIGNIFICANT_MM)
    contact = track.noise <= CONTACT_NOISE_MM
    return (clear & before(clear) & before(clear, 2)) | (contact & large & before(large))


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
