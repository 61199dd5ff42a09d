"""The trend that has lately foretold a record best, out of many smoothings of it.

Each is Holt's smoothing of position p and speed v, which a reading corrects by its surprise e:

    e = reading - (p + φ v)      p ← p + φ v + α e      v ← φ v + α β e

The speed fades where φ is under 1. None lets it grow, which would overshoot the peak of each surge.
"""

from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy.linalg.lapack import dtbtrs

from slopecast.motion.track import before
from slopecast.series.noise import FINEST_NOISE_MM

STILL_GAINS = (1.0, 0.5, 0.2, 0.05)
"""α for a slope at rest: from trusting the last reading to averaging about twenty."""
POSITION_GAINS = (1.0, 0.5, 0.25)
SPEED_GAINS = (1.0, 0.3, 0.08, 0.02)
"""α and β for a slope that moves: from the speed of the last step to that of many weeks."""
SPEED_SHARES = (0.1, 0.5, 1.0)
"""The share of the speed that is left after the usual lead: it dies away, halves or holds."""
MEMORY_LEADS = 3
"""Errors fade in this many usual leads, so the choice changes within one surge."""
EVIDENCE_READINGS = 20
"""A smoothing's weight is the likelihood of its errors, as if it had made at most this many."""


@dataclass(frozen=True)
class Smoothing:
    """The α, β and φ of one smoothing."""

    position_gain: float
    speed_gain: float
    damping: float

    def states(self, position_mm: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """p and v after each of evenly spaced readings, from rest at zero."""
        alpha, phi = self.position_gain, self.damping
        gain = alpha * self.speed_gain
        # Both states follow from one recursion on the steps between readings.
        feedback = [alpha + phi * gain - 1 - phi, phi * (1 - alpha)]
        smoothed = _recursion(np.diff(position_mm, prepend=0), feedback)
        surprise = smoothed - phi * np.r_[0, smoothed[:-1]]
        return position_mm - (1 - alpha) * surprise, gain * smoothed

    def travel(self, intervals: int) -> np.ndarray:
        """The movement at unit speed after 0, 1, ... `intervals`."""
        return np.r_[0, np.cumsum(self.damping ** np.arange(1, intervals + 1))]


def _recursion(inputs: np.ndarray, feedback: list[float]) -> np.ndarray:
    """yᵢ = inputsᵢ - feedback₁ yᵢ₋₁ - feedback₂ yᵢ₋₂ ..., down each column.

    SciPy's `lfilter` does the same, but importing it would add 0.6 s to every command.
    """
    bands = np.tile([1, *feedback], (len(inputs), 1)).T
    return dtbtrs(bands, inputs, uplo="L", diag="U")[0]


def smoothings(usual_lead: int) -> list[Smoothing]:
    """All that are tried."""
    moving = [
        Smoothing(alpha, beta, share ** (1 / usual_lead))
        for alpha, beta, share in product(POSITION_GAINS, SPEED_GAINS, SPEED_SHARES)
    ]
    return [*(Smoothing(alpha, 0, 0) for alpha in STILL_GAINS), *moving]


class Trends:
    """The weighted mean of the `smoothings`, at some of the rows that have a reading."""

    def __init__(self, position_mm: np.ndarray, origins: np.ndarray, usual_lead: int) -> None:
        self._origins = origins
        self._smoothings = smoothings(usual_lead)
        rows = np.flatnonzero(np.isfinite(position_mm[: origins[-1] + 1]))
        chosen, first_mm = rows.searchsorted(origins), position_mm[rows[0]]
        mm = position_mm[rows] - first_mm
        # A gap is bridged by a straight line, which is known as soon as the gap has ended.
        bridged = np.interp(np.arange(rows[-1] + 1), rows, mm)

        # Each smoothing is tested on the next reading, on the usual lead, and halfway.
        readings = np.arange(len(rows))
        earlier = rows[[before(readings, lag) for lag in (1, usual_lead // 2, usual_lead)],]
        waited, fading = rows - earlier, np.exp(-1 / (MEMORY_LEADS * usual_lead))
        positions, speeds, misfits = [], [], []
        for smoothing in self._smoothings:
            position, speed = smoothing.states(bridged)
            travel = smoothing.travel(waited.max())
            errors = mm - position[earlier] - speed[earlier] * travel[waited]
            squares = (1 - fading) * _recursion(errors.T**2, [-fading])[chosen].T
            misfits.append(np.log(squares + FINEST_NOISE_MM**2).mean(axis=0))
            positions.append(position[origins])
            speeds.append(speed[origins])

        evidence = np.minimum(chosen + 1, EVIDENCE_READINGS) / 2
        weights = np.exp(-evidence * (misfits - np.min(misfits, axis=0)))
        weights /= weights.sum(axis=0)
        self._position_mm = first_mm + (weights * positions).sum(axis=0)
        self._speeds = (weights * speeds).T

    def ahead(self, origins: np.ndarray, horizon: int) -> np.ndarray:
        """The position in mm by origin and lead."""
        at = self._origins.searchsorted(origins)
        travel = [each.travel(horizon)[1:] for each in self._smoothings]
        return self._position_mm[at, None] + self._speeds[at] @ np.array(travel)
