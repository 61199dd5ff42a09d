"""Variational mode decomposition (Dragomiretskiy and Zosso 2014), with the first mode at rest.

Both functions take an even number of values, and return a row for each of `count` modes.
"""

from collections.abc import Callable

import numpy as np
from vmdpy import VMD

Vmd = Callable[[np.ndarray, float, int], np.ndarray]

TOLERANCE = 1e-5
"""The change of the modes' spectra at which the iteration stops, for a signal of unit variance."""
MOST_ITERATIONS = 499
"""Where vmdpy stops."""


def by_vmdpy(signal: np.ndarray, penalty: float, count: int) -> np.ndarray:
    """The modes from vmdpy, starting at evenly spread frequencies, and free to leave a residual."""
    modes, _, _ = VMD(signal, penalty, 0, count, True, 1, TOLERANCE)
    return modes


def by_gains(signal: np.ndarray, penalty: float, count: int) -> np.ndarray:
    """The same modes several times as fast, for a decomposition at every reading.

    Each mode's spectrum is the signal's times a real gain, so only the gains need iterating:
    gₖ = (1 - Σ other gains) / (1 + α (f - fₖ)²), where fₖ is the mode's mean frequency by power.
    """
    size, half = len(signal), len(signal) // 2
    spectrum = np.fft.rfft(np.pad(signal, half, "symmetric"))[:size]
    power, frequencies = np.abs(spectrum) ** 2, np.arange(size) / (2 * size)
    power_and_moment = np.stack([power, power * frequencies])
    centres = np.arange(count)[:, None] / (2 * count)
    gains, residual = np.zeros((count, size)), np.ones(size)
    for _ in range(MOST_ITERATIONS):
        previous, gains = gains, 1 / (1 + penalty * (frequencies - centres) ** 2)
        for mode in range(count):
            residual += previous[mode]
            gains[mode] *= residual
            residual -= gains[mode]
        totals = gains[1:] ** 2 @ power_and_moment.T
        centres[1:, 0] = totals[:, 1] / totals[:, 0]
        if ((gains - previous) ** 2 @ power).sum() / (2 * size) <= TOLERANCE:
            break
    spectra = previous * spectrum  # vmdpy returns the last iteration but one,
    spectra = np.pad(spectra, [(0, 0), (0, 1)], "edge")  # and repeats the highest frequency
    return np.fft.irfft(spectra)[:, half : half + size]
