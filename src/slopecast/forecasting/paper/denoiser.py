"""The hybrid's denoiser: wavelet shrinkage (the paper's section 2.2), none, or the user's own."""

import numpy as np
import pywt

from slopecast.forecasting.paper.settings import Decomposition
from slopecast.parts import checked_numbers, own_function
from slopecast.series.noise import MAD_TO_SIGMA

LEAST_NOISE_MM = 1e-9
"""Smaller details are rounding, and a threshold of zero makes PyWavelets return NaN."""


def denoise(values: np.ndarray, settings: Decomposition) -> np.ndarray:
    """The readings without what `settings.denoiser` takes for noise."""
    if settings.denoiser == "none":
        return values
    if settings.denoiser == "wavelet":
        return shrink_details(values, settings)
    answer = own_function(settings.denoiser)(values.copy())
    return checked_numbers(settings.denoiser, answer, values.shape)


def shrink_details(values: np.ndarray, settings: Decomposition) -> np.ndarray:
    """Shrink each level of wavelet details, or with the rule "zero" drop it whole.

    The noise σ comes from the finest details. Under the rules "hard" and "garrote", details far
    above the threshold keep their size, and so do the slope's steps.
    """
    levels = min(settings.wavelet_levels, pywt.dwt_max_level(len(values), settings.wavelet))
    if not levels:
        return values
    smooth, *details = pywt.wavedec(np.array(values), settings.wavelet, "antireflect", levels)
    sigma = MAD_TO_SIGMA * np.median(np.abs(details[-1]))
    if settings.wavelet_rule == "zero":
        details = [np.zeros_like(detail) for detail in details]
    elif sigma > LEAST_NOISE_MM:
        universal = np.sqrt(2 * np.log(len(values)))
        for level, detail in enumerate(details):
            sure = settings.wavelet_threshold == "sure"
            limit = sigma * (min(least_risk(detail / sigma), universal) if sure else universal)
            if limit > LEAST_NOISE_MM:
                # The limit is the size of one detail, which must not pass it by rounding alone.
                details[level] = pywt.threshold(detail, limit * (1 + 1e-9), settings.wavelet_rule)
    return pywt.waverec([smooth, *details], settings.wavelet, "antireflect")[: len(values)]


def least_risk(details: np.ndarray) -> float:
    """The threshold with the least of Stein's unbiased risk estimate (SURE), for unit noise.

    The risk of a threshold t is n - 2 #{|d| ≤ t} + Σ min(d², t²) (Donoho and Johnstone 1995).

    >>> least_risk(np.array([0.5, -1.0, 0.2, 9.0]))
    1.0
    """
    squares = np.sort(details**2)
    below = np.arange(1, len(squares) + 1)
    above = len(squares) - below
    risk = len(squares) - 2 * below + squares.cumsum() + above * squares
    return float(np.sqrt(squares[risk.argmin()]))
