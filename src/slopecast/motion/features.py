"""What the network is shown of the past readings, when it is asked about one speed limit.

Nearly all inputs are ratios, so they mean the same on any sensor and schedule. The three that are
not (spacing, noise and limit) are held within the range that the network was trained on.
"""

import numpy as np

from slopecast.motion.rain import rain_response
from slopecast.motion.track import Track, fading_mean
from slopecast.motion.windows import SIZES, Window

SPACING_RANGE_DAYS = (1 / 144, 45.0)
NOISE_RANGE_MM = (0.03, 600.0)
LIMIT_RANGE_MM_PER_DAY = (0.1, 300.0)
LARGEST_RATIO = 1e4
LATEST_STEPS = 5
"""These many steps are shown one by one, as they were read."""


class Features:
    """A track's inputs to the network, for any choice of its readings and of the limit."""

    def __init__(self, track: Track, windows: list[Window], wetness: np.ndarray | None) -> None:
        self._track, self._windows = track, windows[: len(SIZES)]
        self._rain = rain_response(track, self._windows, wetness)
        past_steps = track.past_steps
        self._backward_total = np.cumsum((-past_steps).clip(0))
        self._zero_total = np.cumsum(past_steps == 0)
        # A fourth power brings out the rare large swings, which a mean of roots passes over.
        self._worst_backward = [
            fading_mean((-window.moved_mm).clip(0, 30 * window.white_mm) ** 4, 2000) ** 0.25
            for window in self._windows
        ]

    def of_readings(self, rows: np.ndarray) -> np.ndarray:
        """The inputs that do not depend on the limit, one row for each of `rows`."""
        track, rain = self._track, self._rain
        noise, spacing = track.noise[rows], track.spacing[rows]
        ratios = [track.recent_noise[rows] / noise, track.resolution[rows] / noise]
        ratios += [rows / 20, track.days[rows] / 30, *rain.wetness[rows].T]
        ratios += self.movement_ratios(rows)
        zeros = self._zero_total[rows] - self._zero_total[(rows - 50).clip(0)]
        plain = [
            np.log(spacing.clip(*SPACING_RANGE_DAYS)),
            np.log(noise.clip(*NOISE_RANGE_MM)),
            zeros / 50,
            *rain.correlation[rows].T,
        ]
        return np.column_stack([compressed(ratios), *plain])

    def movement_ratios(self, rows: np.ndarray) -> list[np.ndarray]:
        """The latest steps and the movement in each window, against the noise."""
        track, ratios = self._track, []
        for age in range(LATEST_STEPS):
            reading, earlier = (rows - age).clip(1), (rows - age - 1).clip(0)
            ratios.append((track.mm[reading] - track.mm[earlier]) / track.noise[rows])
            ratios.append((track.days[reading] - track.days[earlier]) / track.spacing[rows] - 1)
        for window in self._windows:
            ratios += self._window_ratios(window, rows)
        for window, worst in zip(self._windows, self._worst_backward, strict=True):
            ratios.append(window.moved_mm[rows] / (worst[rows] + window.white_mm[rows] / 2))
        return ratios

    def of_limit(self, rows: np.ndarray, limit_mm_per_day: np.ndarray | float) -> np.ndarray:
        """The inputs that set each window's velocity against the limit.

        Readings more frequent than any in training are treated as if time ran slower. A limit
        that then falls below the trained range is raised to it, so the answer errs low.
        """
        track = self._track
        spacing = track.spacing[rows]
        slowing = spacing.clip(*SPACING_RANGE_DAYS) / spacing
        limit = np.maximum(limit_mm_per_day, LIMIT_RANGE_MM_PER_DAY[0] * slowing)
        ratios = [*(self._rain.velocity[rows].T / limit)]
        for window in self._windows:
            moved, allowed = window.moved_mm[rows], limit * window.days[rows]
            error = np.maximum(window.white_mm[rows], window.backward_mm[rows])
            ratios += [moved / allowed, (moved - allowed) / error]
        plain = [
            np.log((limit / slowing).clip(*LIMIT_RANGE_MM_PER_DAY)),
            np.log((limit * spacing / track.noise[rows]).clip(1 / LARGEST_RATIO, LARGEST_RATIO)),
        ]
        return np.column_stack([compressed(ratios), *plain])

    def _window_ratios(self, window: Window, rows: np.ndarray) -> list[np.ndarray]:
        track, largest_step = self._track, window.largest_step_mm[rows]
        first, earlier = (rows + 1 - 2 * window.size).clip(0), (rows - window.size).clip(0)
        moved, white, noise = window.moved_mm[rows], window.white_mm[rows], track.noise[rows]
        net = track.newest[rows] - track.settled[np.minimum(first, rows - 1)]
        backward_steps = self._backward_total[rows] - self._backward_total[first]
        moved_before = window.moved_mm[earlier] / window.days[earlier] * window.days[rows]
        return [
            moved / white,
            window.backward_mm[rows] / white,
            window.wander_mm[rows] / white,
            (net - largest_step) / (backward_steps + noise),
            3 * largest_step / (np.abs(net) + 3 * noise),
            5 * (moved - moved_before) / (np.abs(moved) + np.abs(moved_before) + 2 * white),
            window.days[rows] / (window.size * track.spacing[rows]) - 1,
        ]


def compressed(ratios: list[np.ndarray]) -> np.ndarray:
    """Through arcsinh, which is linear for small ratios and logarithmic for large ones."""
    return np.arcsinh(np.array(ratios).clip(-LARGEST_RATIO, LARGEST_RATIO)).T
