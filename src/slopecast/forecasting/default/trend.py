"""Where the slope is and how fast it goes, filtered from noisy readings."""

from dataclasses import dataclass
from math import isnan, sqrt

import numpy as np

JUMP_SIGMAS = 7.0
GAINING_SIGMAS = 2.5
JUMP_SHARE_OF_VELOCITY = 0.3


@dataclass(frozen=True)
class Filter:
    """A Kalman filter of position x and velocity v that grows more agile as the slope speeds up.

    With reading variance r, each interval adds `agility` v² + `stir` r to the variance of v, and
    `burst` v² + `wander` r to that of x. So it averages over weeks of rest, yet follows a surge
    within a reading or two. A sudden jump moves x alone, unless the slope was already gaining.

    >>> AGILE.run(3.0 * np.arange(50), noise_mm=np.ones(50))[-1]
    array([147.,   3.])
    """

    agility: float
    stir: float
    burst: float
    wander: float
    noise_factor: float = 1.0

    def run(self, readings_mm: np.ndarray, noise_mm: np.ndarray) -> np.ndarray:
        """Position and velocity, in mm per interval, after each reading."""
        states = np.empty((len(readings_mm), 2))
        variances = (self.noise_factor * noise_mm) ** 2
        x, v, xx, xv, vv, surprise = np.nan, 0.0, 0.0, 0.0, 0.0, 0.0
        for at, (reading, r) in enumerate(
            zip(readings_mm.tolist(), variances.tolist(), strict=True)
        ):
            if not r > 0 or isnan(x):  # until the noise is known, take readings at their word
                x, v = reading, 0.0 if isnan(reading - x) else reading - x
                states[at] = x, v
                continue
            if not xx:
                xx, xv, vv = r, r, 2 * r
            speed_squared = max(v, 0) ** 2
            vv += self.agility * speed_squared + self.stir * r
            xx += 2 * xv + vv + self.burst * speed_squared + self.wander * r
            x, xv = x + v, xv + vv
            if not isnan(miss := reading - x):
                jump = max(0, (miss / JUMP_SIGMAS) ** 2 - xx - r)
                if miss > 0 and surprise > GAINING_SIGMAS:
                    xv, vv = xv + JUMP_SHARE_OF_VELOCITY * jump, vv + JUMP_SHARE_OF_VELOCITY * jump
                surprise = miss / sqrt(xx + r)
                xx += jump
                total = xx + r
                x, v = x + xx / total * miss, v + xv / total * miss
                xx, xv, vv = xx * r / total, xv * r / total, vv - xv**2 / total
            states[at] = x, v
        return states


AGILE = Filter(agility=0.25, stir=5e-4, burst=0.15, wander=1.0)
CALM = Filter(agility=0.01, stir=1e-5, burst=0.0, wander=0.01, noise_factor=4.0)
