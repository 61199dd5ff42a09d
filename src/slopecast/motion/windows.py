"""The movement over windows of many lengths, each beside the noise that the station shows there.

A window compares the mean of the latest readings with the mean of as many before them.
"""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import maximum_filter1d

from slopecast.motion.track import Track, before, fading_mean

SIZES = (1, 2, 3, 4, 6, 9, 14, 21, 32, 48, 72, 110, 170, 256)
"""The readings in each half of a window. Each is about half as long again as the one before."""
LONGEST_DAYS = 15.0
"""Frequent readings get further windows, until their halves lie this far apart."""
MEAN_ROOT = 0.822
"""The mean of √|z| for a standard normal z. A mean of roots is little moved by one bad season."""


@dataclass(frozen=True)
class Window:
    """One length of window, ending at each reading. At the start of a record it is shortened."""

    size: int
    moved_mm: np.ndarray
    days: np.ndarray
    """Between the middles of the two halves."""
    largest_step_mm: np.ndarray
    """The largest forward step before the newest reading."""
    white_mm: np.ndarray
    """The standard error of `moved_mm`, if the noise were white."""
    backward_mm: np.ndarray
    """The same, from the station's past swings uphill, which the ground does not make."""
    wander_mm: np.ndarray
    """The same, from how much `moved_mm` has changed from one window to the next."""

    @property
    def velocity(self) -> np.ndarray:
        """In mm/day."""
        return self.moved_mm / self.days

    @property
    def error_mm(self) -> np.ndarray:
        """The standard error of `moved_mm`. Wander counts as noise as far as it also goes back."""
        return np.maximum(self.white_mm, np.minimum(self.wander_mm, 3 * self.backward_mm))


def windows(track: Track) -> list[Window]:
    """The windows of `SIZES`, and longer ones while `LONGEST_DAYS` holds that many readings."""
    sizes = list(SIZES)
    while sizes[-1] < min(LONGEST_DAYS / track.spacing.min(), len(track) / 2):
        sizes.append(2 * sizes[-1])
    sum_mm, sum_days = (np.r_[0, np.cumsum(x)] for x in (track.settled, track.days))
    now = np.arange(len(track))
    past_steps, found = track.past_steps, []
    for size in sizes:
        half = np.minimum(size, (now + 1) // 2).clip(1)
        middle, first = now + 1 - half, (now + 1 - 2 * half).clip(0)
        later_mm = sum_mm[now] - sum_mm[middle] + track.newest
        moved = (later_mm - (sum_mm[middle] - sum_mm[first])) / half
        days = (sum_days[now + 1] - 2 * sum_days[middle] + sum_days[first]) / half
        days[0] = track.spacing[0]
        white = np.maximum(track.noise * np.sqrt(2 / half), track.resolution / 3)
        memory = max(400, 20 * size)
        backward = (2 * fading_mean(np.sqrt((-moved).clip(0)), memory) / MEAN_ROOT) ** 2
        change = np.abs(moved - before(moved, size)) / np.sqrt(2)
        # Taken from before the window, so that the movement being judged is not its own noise.
        wander = before((fading_mean(np.sqrt(change), memory) / MEAN_ROOT) ** 2, 2 * size)
        steps = max(1, 2 * size - 2)
        largest = maximum_filter1d(past_steps, steps, mode="nearest", origin=(steps - 1) // 2)
        found.append(Window(size, moved, days, largest, white, backward, wander))
    return found
