"""The plain velocity: so many millimetres in so many days, which anyone can check by hand."""

from dataclasses import dataclass

import numpy as np

from slopecast.motion.track import Track
from slopecast.motion.windows import LONGEST_DAYS, Window

AGREEMENT_SIGMAS = 4.0
"""A longer window is used only if it lies within this many errors of every shorter one."""
PRECISION = 0.15
"""A velocity known to this share of itself needs no longer window."""
MOST_SURVEYS = 10
"""Noisy surveys may need this many in each half of a window to show why a level was given."""


@dataclass(frozen=True)
class Velocity:
    """At each reading, the movement over the window chosen for it."""

    moved_mm: np.ndarray
    days: np.ndarray
    error_mm: np.ndarray

    @property
    def mm_per_day(self) -> np.ndarray:
        """The velocity."""
        return self.moved_mm / self.days

    @property
    def error(self) -> np.ndarray:
        """Its standard error, in mm/day."""
        return self.error_mm / self.days

    def where(self, chosen: np.ndarray, other: "Velocity | Window") -> "Velocity":
        """These values, with those of `other` at the `chosen` readings."""
        return Velocity(
            np.where(chosen, other.moved_mm, self.moved_mm),
            np.where(chosen, other.days, self.days),
            np.where(chosen, other.error_mm, self.error_mm),
        )


def present_velocity(
    track: Track, windows: list[Window], enough_mm_per_day: float, precision: float = PRECISION
) -> Velocity:
    """The velocity over the shortest window that measures it well (Lepski's method).

    The window grows until its error is `precision` times the velocity or under `enough_mm_per_day`,
    or until it disagrees with a shorter one. So it spans one reading on a fast slope and weeks on
    a slow one, and it never lags further than the noise hides.
    """
    found = _shortest(windows)
    low, high = np.full(len(track), -np.inf), np.full(len(track), np.inf)
    growing = np.full(len(track), True)
    for window, usable in zip(windows, _usable(track, windows, LONGEST_DAYS), strict=True):
        velocity, error = window.velocity, window.error_mm / window.days
        growing &= usable & (low <= velocity) & (velocity <= high)
        found = found.where(growing, window)
        growing &= error > np.maximum(precision * np.abs(velocity), enough_mm_per_day)
        low = np.maximum(low, velocity - AGREEMENT_SIGMAS * error)
        high = np.minimum(high, velocity + AGREEMENT_SIGMAS * error)
    return found


def clearest_velocity(track: Track, windows: list[Window], limit: np.ndarray) -> Velocity:
    """The velocity over the shortest window that shows `limit` to be exceeded, or comes closest."""
    found, best = _shortest(windows), np.full(len(track), -np.inf)
    longest_days = np.maximum(LONGEST_DAYS, MOST_SURVEYS * track.spacing)
    for window, usable in zip(windows, _usable(track, windows, longest_days), strict=True):
        excess = (window.moved_mm - limit * window.days) / window.error_mm
        better = usable & (excess > best) & (best < AGREEMENT_SIGMAS)
        found, best = found.where(better, window), np.where(better, excess, best)
    return found


def finest_error(track: Track, windows: list[Window]) -> np.ndarray:
    """The least standard error, in mm/day, with which any window could give the velocity."""
    usable = _usable(track, windows, LONGEST_DAYS)
    errors = [window.error_mm / window.days for window in windows]
    return np.where(usable, errors, np.inf).min(axis=0)


def _shortest(windows: list[Window]) -> Velocity:
    return Velocity(windows[0].moved_mm, windows[0].days, windows[0].error_mm)


def _usable(track: Track, windows: list[Window], days: np.ndarray | float) -> list[np.ndarray]:
    """For each window, the readings at which the one before it is whole and not yet too long."""
    longest = np.minimum(days / track.spacing, np.arange(1, len(track) + 1) / 2)
    return [np.full(len(track), True)] + [shorter.size < longest for shorter in windows[:-1]]
