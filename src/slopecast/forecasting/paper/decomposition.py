"""Displacement as trend + periodic part + noise (the paper's equation 1)."""

from functools import partial

import numpy as np
import pandas as pd
import pywt

from slopecast import parallel
from slopecast.errors import TooShort
from slopecast.forecasting.paper.settings import Decomposition
from slopecast.forecasting.paper.vmd import Vmd, by_gains, by_vmdpy
from slopecast.records.record import Record
from slopecast.series.calendar import DAY
from slopecast.series.noise import MAD_TO_SIGMA

PARTS = ["trend_mm", "periodic_mm", "noise_mm"]
FEWEST_READINGS = 8
ORIGINS_PER_JOB = 250
LEAST_NOISE_MM = 1e-9
"""Smaller details are rounding, and a threshold of zero makes PyWavelets return NaN."""


def denoise(values: np.ndarray, settings: Decomposition) -> np.ndarray:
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


def trend_and_modes(
    values: np.ndarray, settings: Decomposition, vmd: Vmd = by_vmdpy
) -> tuple[np.ndarray, np.ndarray]:
    """The trend, a straight line plus the VMD mode held at zero frequency; and the other modes.

    vmdpy mirrors the ends, which would bend a ramp, so the line goes first. Its tolerance has
    units, so it gets unit variance. It drops the newest of an odd count, so the oldest is doubled.
    """
    steps = np.arange(len(values))
    line = np.polyval(np.polyfit(steps, values, 1), steps)
    scale = (values - line).std()
    if scale <= 1e-9 * np.abs(values).max():
        return line, np.zeros(len(values))
    signal = np.pad((values - line) / scale, (len(values) % 2, 0), "edge")
    modes = vmd(signal, settings.bandwidth_penalty, settings.modes)
    slowest, *faster = scale * modes[:, -len(values) :]
    return line + slowest, np.sum(faster, axis=0)


def decompose(values: np.ndarray, settings: Decomposition, vmd: Vmd = by_vmdpy) -> np.ndarray:
    """Columns of trend, periodic part and noise that sum to `values`.

    VMD's modes do not add up to its input. `settings.residual` says which part gets the rest.
    """
    clean = denoise(values, settings)
    trend, faster_modes = trend_and_modes(clean, settings, vmd)
    periodic = clean - trend if settings.residual == "periodic" else faster_modes
    return np.column_stack([trend, periodic, values - trend - periodic])


def error_against_truth(record: Record, series: pd.Series) -> float:
    """How far a series scatters about a simulated slope's true displacement; NaN if measured."""
    if record.true_velocity is None:
        return np.nan
    days = (record.time.shift(1) - record.time) / DAY
    return float((series - (record.true_velocity * days).cumsum()).std(ddof=0))


def with_hindsight(record: Record, settings: Decomposition) -> pd.DataFrame:
    """Paper protocol: the whole series at once, so that every value has seen later readings.

    A series longer than the window is done in half-overlapping windows, faded into each other.
    """
    filled = _long_enough(record.displacement).interpolate(limit_area="inside").dropna()
    size = min(settings.window, len(filled))
    fade = np.bartlett(size + 2)[1:-1, None]
    total, weight = np.zeros((len(filled), 3)), np.zeros((len(filled), 1))
    for first in [*range(0, len(filled) - size, size // 2), len(filled) - size]:
        span = slice(first, first + size)
        total[span] += fade * decompose(filled.to_numpy()[span], settings)
        weight[span] += fade
    return pd.DataFrame(total / weight, filled.index, PARTS).reindex(record.time)


def causal_decomposition(record: Record, settings: Decomposition) -> pd.DataFrame:
    """Forward protocol: each row is the newest row of a decomposition that ended there."""
    known = _long_enough(record.despiked)
    origins, values = np.flatnonzero(record.displacement.notna()), known.to_numpy()
    windows = [values[max(0, origin + 1 - settings.window) : origin + 1] for origin in origins]
    jobs = [windows[at : at + ORIGINS_PER_JOB] for at in range(0, len(windows), ORIGINS_PER_JOB)]
    rows = parallel.run(partial(_newest_rows, settings), jobs, "Decomposing", brief=len(jobs) < 5)
    return pd.DataFrame(np.vstack(rows), record.time[origins], PARTS).reindex(record.time)


def _newest_rows(settings: Decomposition, windows: list[np.ndarray]) -> list[np.ndarray]:
    rows = []
    for window in windows:
        known = np.flatnonzero(~np.isnan(window))
        if len(known) < FEWEST_READINGS:
            rows.append(np.full(len(PARTS), np.nan))
        else:
            bridged = np.interp(np.arange(known[0], len(window)), known, window[known])
            rows.append(decompose(bridged, settings, by_gains)[-1].copy())
    return rows


def _long_enough(displacement: pd.Series) -> pd.Series:
    if displacement.count() < FEWEST_READINGS:
        raise TooShort(
            f"a decomposition needs {FEWEST_READINGS} readings, not {displacement.count()}"
        )
    return displacement
