"""How wet the ground is, and how this slope has moved when it was as wet before."""

from dataclasses import dataclass

import numpy as np

from slopecast.motion.track import Track, before
from slopecast.motion.windows import Window
from slopecast.series.climatology import Climatology
from slopecast.series.reservoir import linear_reservoir

RECESSION_DAYS = (1.5, 5.0, 16.0)
"""Of the antecedent rainfall: from a shallow slide that drains in a day to a deep one."""
WETNESS_CLASSES = (0.4, 0.8, 1.2, 1.6, 2.0, 2.5, 3.1, 3.8, 4.8, 6.5)
"""Antecedent rainfall, as a multiple of the mean rain so far."""


def relative_wetness(rain_mm: np.ndarray, interval_days: float) -> np.ndarray:
    """Antecedent rainfall over the mean rain so far, with a column for each of `RECESSION_DAYS`.

    `rain_mm` is on a regular grid. Missing rain adds nothing, so a dead gauge reads as dry ground.
    """
    rain = np.nan_to_num(rain_mm)
    mean_rain = np.cumsum(rain) / np.cumsum(np.isfinite(rain_mm)).clip(1)
    stores = [linear_reservoir(np.r_[0, rain], days / interval_days)[1:] for days in RECESSION_DAYS]
    return np.column_stack(stores) / (mean_rain[:, None] + 1e-9)


@dataclass(frozen=True)
class RainResponse:
    """For each reading, a column for each of `RECESSION_DAYS`. All is zero without a gauge."""

    wetness: np.ndarray
    correlation: np.ndarray
    """Between wetness and velocity, so far."""
    velocity: np.ndarray
    """The mean velocity so far in this class of wetness, in mm/day."""


def rain_response(track: Track, windows: list[Window], wetness: np.ndarray | None) -> RainResponse:
    """What the record so far shows of the slope's response to rain."""
    if wetness is None:
        return RainResponse(*np.zeros((3, len(track), len(RECESSION_DAYS))))
    # The velocity is that of about a day, so it is set beside the wetness at its middle.
    sizes = np.array([window.size for window in windows])
    chosen = sizes.searchsorted(0.5 / track.spacing).clip(max=len(sizes) - 1)
    now = np.arange(len(track))
    velocity = np.stack([window.velocity for window in windows])[chosen, now]
    then = wetness[(now + 1 - sizes[chosen]).clip(0)]

    tamed = np.arcsinh(velocity / 5)[:, None]  # so that one offset does not decide

    def mean(values: np.ndarray) -> np.ndarray:
        return np.cumsum(values, axis=0) / (now[:, None] + 1)

    def covariance(first: np.ndarray, second: np.ndarray) -> np.ndarray:
        return mean(first * second) - mean(first) * mean(second)

    spread = np.sqrt((covariance(then, then) * covariance(tamed, tamed)).clip(1e-9))
    speeds = [
        Climatology(tamed[:, 0], np.digitize(past, WETNESS_CLASSES)).at(
            np.digitize(present, WETNESS_CLASSES), before(now)
        )
        for past, present in zip(then.T, wetness.T, strict=True)
    ]
    usual = 5 * np.sinh(np.nan_to_num(np.column_stack(speeds)))
    return RainResponse(wetness, covariance(then, tamed) / spread, usual)
