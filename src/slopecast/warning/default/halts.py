"""A sliding station whose readings stop dead, as they do when a sensor runs out of travel.

Sliding ground slows over several readings. A stop from full speed that shows no slowing at all is
more likely to be the sensor's, so the alarm stands until the readings show otherwise.
"""

import numpy as np

from slopecast.motion.track import FEWEST_READINGS, Track, before
from slopecast.warning.default.calm import NOISE_GROWTH
from slopecast.warning.default.limits import RESOLVED_SIGMAS, Limits
from slopecast.warning.default.steps import CONTACT_NOISE_MM, NOTICED_MM, STEP_SIGMAS

STRIDES = (1, 2, 4, 8, 16, 32, 64, 128, 256)
"""Speeds are taken over the fewest of these many readings in which the movement is clear."""
STOPPED_SHARE, UNSLOWED_SHARE = 0.1, 0.6
"""Of the earlier speed: what is left after a dead stop, and the least that was left before it."""
EARLIER_STRIDES, LONGEST_STRIDE_DAYS = 10, 0.5
"""A slowing is looked for over these many strides before the stop."""
END_STOP_PLAY_MM = 0.5
"""Temperature can move the reading of a sensor that is at its end stop by about this much."""
MOVED_SIGMAS = 5.0
"""Noise sets a median of five readings this far beyond another reading once in 180,000 times."""
JITTER_READINGS = 8
"""These many readings after a stop show how much the sensor scatters."""


def dead_stops(track: Track, restart: np.ndarray, limits: Limits) -> tuple[np.ndarray, np.ndarray]:
    """At each reading that shows a dead stop, the speed before it in mm/day and the stride; else 0.

    The latest stride must be still. The one before may hold the stop, and is passed over. The three
    before that must show steady or rising movement, which a step or a slip does not.
    """
    stopped_from, strides = np.zeros(len(track)), np.zeros(len(track), int)
    step_noise = np.sqrt(2) * track.noise
    clear_mm, restarts = STEP_SIGMAS * step_noise, restart.cumsum()
    # Through the noise of GNSS, only a stop from a very high speed can be told from a slowing.
    contact = track.sensor_noise <= CONTACT_NOISE_MM
    slowest = np.where(contact, limits.speeds[1], limits.speeds[2])
    for stride in STRIDES:
        days = np.maximum(track.days - before(track.days, stride), track.waits)
        latest = (track.mm - before(track.settled, stride)) / days
        earlier = np.array(
            [before(latest, back * stride) for back in range(2, 2 + EARLIER_STRIDES)]
        )
        sliding, last = earlier[:3], earlier[0]
        usual = np.maximum(sliding[1:].mean(axis=0), earlier[1:].mean(axis=0))
        if stride > 1:  # a slowing could hide in a long stride or in an outage, but so could a stop
            span = track.days - before(track.days, 3 * stride)
            unbroken = span <= np.minimum(3 * LONGEST_STRIDE_DAYS, 4 * stride * track.spacing)
            last = last * (unbroken | (contact & (stride * track.spacing <= LONGEST_STRIDE_DAYS)))
        clear = sliding.min(axis=0) * days > clear_mm
        # Where a shorter stride would do, a slowing could hide within this one.
        shortest = (stride == 1) | (sliding.max(axis=0) * days < 3 * clear_mm)
        still = np.abs(latest) < STOPPED_SHARE * last + RESOLVED_SIGMAS * step_noise / days
        unslowed = last + 2 * step_noise / days > UNSLOWED_SHARE * usual
        still &= before(latest, stride) * days > -clear_mm  # a fall is no stop
        one_sensor = restarts == before(restarts, 5 * stride)
        credible = one_sensor & (last > slowest)
        found = clear & shortest & unslowed & still & credible & (strides == 0)
        stopped_from[found], strides[found] = last[found], stride
    return stopped_from, strides


def shown_to_be_free(
    track: Track, at: int, stride: int, very_fast: bool, declared: np.ndarray
) -> int:
    """The first reading after a dead stop which shows that the sensor is not at its end stop.

    That is one which has moved on, or follows a declared visit. It is also enough that the readings
    scatter as no contact sensor does, unless the slope was `very_fast`.
    """
    # Steady sliding hides the steps backwards by which `sensor_noise` is measured.
    noise = max(track.sensor_noise[at], min(track.noise[at], CONTACT_NOISE_MM))
    still_mm = track.settled[at - stride]  # where a dead stop has been since
    beyond_mm = still_mm + max(END_STOP_PLAY_MM, MOVED_SIGMAS * noise)
    # Through noise, a slowing can look like a stop. The very next readings then show it up.
    never_stopped = track.newest[at + 1 : at + 2 * stride + 1] > beyond_mm + noise
    if never_stopped.any():
        return at + 1 + int(never_stopped.argmax())
    end = moves_on(track, at, beyond_mm, declared)
    since = track.mm[at : at + JITTER_READINGS]
    if not very_fast and len(since) == JITTER_READINGS:
        last = at + JITTER_READINGS - 1
        if min(track.noise[last], 2 * since.std()) > CONTACT_NOISE_MM:
            return min(end, last)
    return end


def moves_on(track: Track, at: int, beyond_mm: float, declared: np.ndarray) -> int:
    """The first later reading that shows the sensor to follow the ground, or to be mended.

    A dead sensor may flicker, float, shift once or follow the day's heat. So most of a day's
    readings must lie beyond `beyond_mm`, or most of the last five well beyond it. They must do so
    without their largest jump and, if they scatter far more than they used to, clear of that too.
    """
    mended = at + 1 + int(np.r_[declared[at + 1 :], True].argmax())
    most_noise = NOISE_GROWTH * max(track.noise[at], CONTACT_NOISE_MM)
    least_jump = max(END_STOP_PLAY_MM, STEP_SIGMAS * track.sensor_noise[at])
    a_day_on, largest_jump = track.days.searchsorted(track.days[at] + 1), 0.0
    for first in range(at + 1, mended, 1000):  # in stretches, since most faults are brief
        later = np.arange(first, min(first + 1000, mended))
        # Over two readings, since a logger may catch a jump halfway.
        jumps = track.mm[later] - track.mm[np.maximum(later - 2, at)]
        jumps = np.maximum.accumulate(np.maximum(jumps * (jumps > least_jump), largest_jump))
        scatter = track.recent_noise[later]
        mark = beyond_mm + jumps + STEP_SIGMAS * scatter * (scatter > most_noise)
        good = (later >= a_day_on) & (track.daily_median[later] > mark)
        good |= track.recent_median[later] > mark + NOTICED_MM
        good &= later >= at + FEWEST_READINGS - 1
        if good.any():
            return first + int(good.argmax())
        largest_jump = jumps[-1]
    return mended
