"""The ways to split a denoised series into its trend and its faster modes."""

from collections.abc import Callable
from functools import partial

import numpy as np

from slopecast.forecasting.paper.settings import Decomposition
from slopecast.forecasting.paper.vmd import Vmd
from slopecast.parts import checked_numbers, own_function

Split = tuple[np.ndarray, np.ndarray]
"""The trend, and the sum of the faster modes."""

SLOW_PERIODS = 2
"""An empirical mode that takes longer than this many periods to swing belongs to the trend."""
QUARTERLY_SMOOTHING = 1600
"""Hodrick and Prescott's λ for four readings a period. It grows as their number to the fourth
power (Ravn and Uhlig's rule), and so is 129,600 for monthly readings."""


def trend_and_modes(values: np.ndarray, settings: Decomposition, period: int, vmd: Vmd) -> Split:
    """The split by `settings.method`. One swing of the periodic part takes `period` readings."""
    match settings.method:
        case "vmd":
            return _about_a_line(values, partial(_variational_modes, settings, vmd))
        case "emd" | "ceemdan":
            return _about_a_line(values, partial(_empirical_modes, settings, period))
        case "stl":
            from statsmodels.tsa.seasonal import STL

            fitted = STL(values, period).fit()
            return fitted.trend, fitted.seasonal
        case "hp":
            from statsmodels.tsa.filters.hp_filter import hpfilter

            _, trend = hpfilter(values, QUARTERLY_SMOOTHING * (period / 4) ** 4)
        case "moving-average":  # of the last period, as landslide papers take it
            totals = np.convolve(values, np.ones(period))[: len(values)]
            trend = totals / np.arange(1, len(values) + 1).clip(max=period)
        case "none":  # so the learner predicts all of the movement
            trend = np.zeros(len(values))
        case _:
            answer = own_function(settings.method)(values.copy())
            trend = checked_numbers(settings.method, answer, values.shape, (2, len(values)))
            if trend.ndim == 2:
                return trend[0], trend[1]
    return trend, values - trend


def _about_a_line(values: np.ndarray, split: Callable[[np.ndarray], Split]) -> Split:
    """Split what a straight line leaves, at unit variance, and give the line to the trend.

    VMD mirrors the ends, which would bend a ramp, and EMD finds no extremes on one. The
    tolerances of both have units.
    """
    steps = np.arange(len(values))
    line = np.polyval(np.polyfit(steps, values, 1), steps)
    scale = (values - line).std()
    if scale <= 1e-9 * np.abs(values).max():
        return line, np.zeros(len(values))
    slow, fast = split((values - line) / scale)
    return line + scale * slow, scale * fast


def _variational_modes(settings: Decomposition, vmd: Vmd, signal: np.ndarray) -> Split:
    """The mode held at zero frequency, and the others.

    vmdpy drops the newest of an odd count of values, so the oldest is doubled.
    """
    even = np.pad(signal, (len(signal) % 2, 0), "edge")
    slowest, *faster = vmd(even, settings.bandwidth_penalty, settings.modes)[:, -len(signal) :]
    return slowest, np.sum(faster, axis=0)


def _empirical_modes(settings: Decomposition, period: int, signal: np.ndarray) -> Split:
    """EMD's or CEEMDAN's modes, grouped by how fast they swing, since their number varies."""
    from PyEMD import CEEMDAN, EMD

    if settings.method == "emd":
        sifter = EMD()
    else:
        sifter = CEEMDAN(settings.trials, parallel=False)
        sifter.noise_seed(settings.seed)
    modes = sifter(signal)
    swings = np.count_nonzero(np.diff(modes > 0), axis=1) / 2
    is_fast = (swings > 1) & (swings * SLOW_PERIODS * period > len(signal))
    fast = modes[is_fast].sum(axis=0)
    return signal - fast, fast
