"""What the readings up to an origin show: many measures of the speed and of the position.

The network weighs these against each other. Every input is a ratio, so no unit or zero matters.
"""

from dataclasses import dataclass

import numpy as np

from slopecast.motion.features import SPACING_RANGE_DAYS, Features, compressed
from slopecast.motion.track import Track, before, fading_mean
from slopecast.motion.windows import SIZES, windows

AVERAGED = (2, 3, 4, 6, 9, 14, 21, 32, 72, 170)
"""The numbers of latest readings whose means are offered as the position."""
WITHOUT_STEPS = (3, 7, 15, 30, 60, 120, 360)
"""The numbers of latest readings over which the speed is also taken without sudden steps."""
STEP_SIGMAS, STEP_FACTOR = 5.0, 3.0
"""A sudden step exceeds this many times the noise, plus this many times the steps before it."""
PERSISTENCE_SIZES = (2, 6, 20)
"""Over these many readings, the record shows how far a movement tends to go on."""
RECENT_WINDOWS = 8
LATEST_STEPS = 4


@dataclass(frozen=True)
class Measures:
    """One row for each origin. Speeds are in mm/day."""

    inputs: np.ndarray
    speeds: np.ndarray
    """The latest steps one by one, then each window, then each span without its steps."""
    offsets_mm: np.ndarray
    """Each mean of the latest readings, less the last reading."""
    lags_days: np.ndarray
    """How long before the last reading the middle of each of those means lies."""
    typical_speed: np.ndarray
    """The size of the recent speeds, by which other speeds are divided. It is never zero."""


class Speeds:
    """The `Measures` of a track, at any choice of its readings."""

    def __init__(self, track: Track) -> None:
        self.track, self._windows = track, windows(track)[: len(SIZES)]
        self._features = Features(track, self._windows, None)
        self._sums = [np.r_[0, np.cumsum(x)] for x in (track.settled, track.days)]
        steps, raw = np.diff(track.mm, prepend=0), np.diff(track.newest, prepend=0)
        usual = before(fading_mean(np.abs(steps).clip(max=30 * track.noise), 4))
        lasting = np.minimum(np.abs(before(steps)), np.abs(before(steps, 2)))
        bound = STEP_SIGMAS * track.noise + STEP_FACTOR * np.maximum(usual, lasting) * np.maximum(
            1, track.waits / track.spacing
        )
        self._without_steps = np.cumsum(raw.clip(-bound, bound))
        # Noise makes a step undo the one before, and smooth movement makes it repeat that one.
        change = np.tanh((steps - before(fading_mean(steps, 12))) / (4 * track.noise))
        self._habits = [
            fading_mean(change * before(change, lag), memory)
            / (fading_mean(change**2, memory) + 1e-3)
            for lag, memory in ((1, 25), (1, 200), (2, 25), (2, 200), (3, 200), (7, 200))
        ]
        self._habits += [x for size in PERSISTENCE_SIZES for x in _persistence(track, size)]
        self._fastest = np.maximum.accumulate(self._windows[3].velocity)

    def at(self, rows: np.ndarray) -> Measures:
        """The measures at these readings."""
        track = self.track
        noise, spacing = track.noise[rows], track.spacing[rows]
        speeds = [self._speed(track.mm, rows - age, 1) for age in range(LATEST_STEPS)]
        speeds += [window.velocity[rows] for window in self._windows]
        speeds += [self._speed(self._without_steps, rows, count) for count in WITHOUT_STEPS]
        offsets, lags = zip(*(self._mean(rows, count) for count in (1, *AVERAGED)), strict=True)
        offsets, lags = (0 * noise, *offsets), (0 * noise, *lags)

        typical = noise / spacing / 30
        for window in self._windows[:RECENT_WINDOWS]:
            clear = window.moved_mm[rows] ** 2
            clear = clear / (clear + 9 * window.white_mm[rows] ** 2)
            typical = typical + clear * np.abs(window.velocity[rows]) / RECENT_WINDOWS

        ratios = [track.recent_noise[rows] / noise, track.resolution[rows] / noise, rows / 20]
        ratios += [track.sensor_noise[rows] / noise, self._fastest[rows] / typical]
        ratios += self._features.movement_ratios(rows)
        ratios += [2 * speed / typical for speed in speeds]
        ratios += [
            (offset + lag * speeds[LATEST_STEPS + 5]) / (noise + typical * lag / 4)
            for offset, lag in zip(offsets[1:], lags[1:], strict=True)
        ]
        plain = [
            np.log(spacing.clip(*SPACING_RANGE_DAYS)),
            np.log((typical * spacing / noise).clip(max=1e3)),
            *(habit[rows] for habit in self._habits),
        ]
        inputs = np.column_stack([compressed(ratios), *plain])
        columns = np.column_stack
        return Measures(inputs, columns(speeds), columns(offsets), columns(lags), typical)

    def _speed(self, mm: np.ndarray, rows: np.ndarray, count: int) -> np.ndarray:
        """Over `count` steps, or as many as there are."""
        last, days = rows.clip(1), self.track.days
        first = (last - count).clip(0)
        return (mm[last] - mm[first]) / np.maximum(days[last] - days[first], 1e-9)

    def _mean(self, rows: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
        """The mean of the latest readings less the last, and how long before that its time lies."""
        track, (sum_mm, sum_days) = self.track, self._sums
        first = (rows + 1 - count).clip(0)
        mean_mm = (sum_mm[rows] - sum_mm[first] + track.newest[rows]) / (rows + 1 - first)
        mean_day = (sum_days[rows + 1] - sum_days[first]) / (rows + 1 - first)
        return mean_mm - track.mm[rows], track.days[rows] - mean_day


def _persistence(track: Track, size: int) -> list[np.ndarray]:
    """The share of a movement over `size` readings that has been repeated over the next as many.

    It is found twice: with large movements weighing most, and with all weighing about alike.
    """
    moved = track.newest - before(track.newest, size)
    shares = []
    for values in (moved, np.arcsinh(moved / (3 * track.noise))):
        earlier = before(values, size)
        power = fading_mean(values**2 + earlier**2, 600) / 2
        shares.append(fading_mean(values * earlier, 600) / np.where(power > 0, power, 1))
    return shares
