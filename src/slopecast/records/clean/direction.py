"""Which way the slope slides, from readings along one axis or as north + i·east."""

import numpy as np

from slopecast.series.noise import overall_noise
from slopecast.series.spikes import running_median

DECISIVE_MM = 100.0
"""So much gradual movement is taken to be sliding, and not a sensor's drift."""
STEADY_MM = 10.0
"""So much shows the direction if nearly every step goes that way, whatever the noise."""
EARLY_READINGS = 50
"""Jumps are measured against the noise of these, so that later readings cannot change them."""
NET_SIGMAS, JUMP_SIGMAS, DECISIVE_SIGMAS = 5, 10, 20
"""Multiples of the noise. White noise never reaches the first, nor a wandering sensor the last."""
JUMP_FACTOR = 5
"""A jump is also this many times the steps beside it, which a surge that builds up is not."""


def sliding_direction(position: np.ndarray, declared: np.ndarray) -> complex | None:
    """A vector along the slide, or None while the net movement is within five times the noise.

    The first 100 mm of gradual movement decide, so that later readings cannot change the answer.
    Short of that, the whole record does. Spikes, zeros, falls to zero and the steps that are
    `declared` do not count.

    >>> falling = np.r_[-np.arange(1.0, 30), -np.arange(1.0, 4)]
    >>> sliding_direction(falling, np.zeros(32, bool)).real < 0
    True
    """
    live = position != 0  # a logger writes exactly zero during a dropout
    live[0] = True
    declared = np.diff(np.cumsum(declared)[live]) > 0
    position = position[live].astype(complex)
    smooth = running_median(position.real, 5) + 1j * running_median(position.imag, 5)
    steps, sigma = np.diff(smooth), _noise(position)
    size = np.abs(steps)
    early_sigma = _noise(position[:EARLY_READINGS])
    jump_mm = JUMP_SIGMAS * early_sigma
    to_zero = (np.abs(smooth[1:]) < np.abs(smooth[:-1]) / 2) & (size > jump_mm)
    steps[declared | to_zero] = 0
    padded = np.r_[np.nan, size, np.nan]
    larger_neighbour = np.fmax(padded[:-2], padded[2:])
    sudden = size > jump_mm + JUMP_FACTOR * larger_neighbour
    gradual = np.cumsum(np.where(sudden, 0, steps))
    decisive = np.abs(gradual) > max(DECISIVE_MM, DECISIVE_SIGMAS * early_sigma)
    if decisive.any():
        return complex(gradual[decisive.argmax()])
    net = complex(steps.sum())
    path_length = np.abs(np.diff(position)).sum()
    steady = abs(net) > max(0.9 * path_length, STEADY_MM)  # for readings too few to give σ
    return net if abs(net) > NET_SIGMAS * sigma or steady else None


def _noise(position: np.ndarray) -> float:
    """The noise of a position, from that of its two components."""
    return float(np.hypot(overall_noise(position.real), overall_noise(position.imag)))
