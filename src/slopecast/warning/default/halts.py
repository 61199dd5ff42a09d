"""A sliding station whose readings stop dead, as they do when a sensor runs out of travel.

Sliding ground slows over several readings. A stop from full speed that shows no slowing at all is
more likely to be the sensor's, so the alarm stands until the readings show otherwise.
"""

import numpy as np

from slopecast.motion.track import Track, before
from slopecast.warning.default.limits import RESOLVED_SIGMAS
from slopecast.warning.default.steps import STEP_SIGMAS

STRIDES = (1, 2, 4, 8, 16, 32, 64, 128, 256)
"""Speeds are taken over the fewest of these many readings in which the movement is clear."""
STOPPED_SHARE, UNSLOWED_SHARE = 0.1, 0.6
"""Of the earlier speed: what is left after a dead stop, and the least that was left before it."""
CONTACT_NOISE_MM = 0.5
"""Wires and crackmeters, which have an end stop, scatter less than this. GNSS scatters more."""
END_STOP_PLAY_MM = 1.0
"""Temperature can move the reading of a sensor that is at its end stop by about this much."""
JITTER_READINGS = 8
"""These many readings after a stop show how much the sensor scatters."""


def dead_stops(track: Track, restart: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """At each reading that shows a dead stop, the speed before it in mm/day and the stride; else 0.

    The latest stride must be still. The one before may hold the stop, and is passed over. The three
    before that must show steady or rising movement, which a step or a slip does not.
    """
    stopped_from, strides = np.zeros(len(track)), np.zeros(len(track), int)
    step_noise = np.sqrt(2) * track.noise
    clear_mm, restarts = STEP_SIGMAS * step_noise, restart.cumsum()
    for stride in STRIDES:
        days = np.maximum(track.days - before(track.days, stride), track.waits)
        latest = (track.mm - before(track.settled, stride)) / days
        sliding = np.array([before(latest, back * stride) for back in (2, 3, 4)])
        last, usual = sliding[0], sliding[1:].mean(axis=0)
        clear = sliding.min(axis=0) * days > clear_mm
        # Where a shorter stride would do, a slowing could hide within this one.
        shortest = (stride == 1) | (sliding.max(axis=0) * days < 3 * clear_mm)
        still = np.abs(latest) < STOPPED_SHARE * last + RESOLVED_SIGMAS * step_noise / days
        unslowed = last + 2 * step_noise / days > UNSLOWED_SHARE * usual
        one_sensor = restarts == before(restarts, 5 * stride)
        found = clear & shortest & unslowed & still & one_sensor & (strides == 0)
        stopped_from[found], strides[found] = last[found], stride
    return stopped_from, strides


def shown_to_be_free(track: Track, at: int, level: float, restart: np.ndarray) -> int:
    """The first reading after a dead stop which shows that the sensor is not at its end stop.

    That is one which has moved on, or follows a restart. Below level 3 it is also enough that the
    readings scatter as no contact sensor does.
    """
    # Steady sliding hides the steps backwards by which `sensor_noise` is measured.
    noise = max(track.sensor_noise[at], min(track.noise[at], CONTACT_NOISE_MM))
    margin_mm = max(END_STOP_PLAY_MM, STEP_SIGMAS * noise)
    end = moves_on(track, at, margin_mm, restart)
    since = track.mm[at : at + JITTER_READINGS]
    if level < 3 and len(since) == JITTER_READINGS:
        last = at + JITTER_READINGS - 1
        if min(track.noise[last], 2 * since.std()) > CONTACT_NOISE_MM:
            return min(end, last)
    return end


def moves_on(track: Track, at: int, margin_mm: float, restart: np.ndarray) -> int:
    """The first later reading that shows the sensor to follow the ground, or to be mended."""
    for first in range(at + 1, len(track), 1000):  # in stretches, since most faults are brief
        later = slice(first, first + 1000)
        good = (track.newest[later] > track.mm[at] + margin_mm) | restart[later]
        if good.any():
            return first + int(good.argmax())
    return len(track)
