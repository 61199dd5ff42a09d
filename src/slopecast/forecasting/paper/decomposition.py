"""Displacement as trend + periodic part + noise (the paper's equation 1)."""

from functools import partial

import numpy as np
import pandas as pd
import pywt
from vmdpy import VMD

from slopecast import parallel
from slopecast.errors import TooShort
from slopecast.forecasting.paper.settings import Decomposition
from slopecast.records.record import Record
from slopecast.series.noise import MAD_TO_SIGMA

PARTS = ["trend_mm", "periodic_mm", "noise_mm"]
FEWEST_READINGS = 8
ORIGINS_PER_JOB = 250


def denoise(values: np.ndarray, settings: Decomposition) -> np.ndarray:
    """Shrink wavelet details by the universal threshold σ √(2 ln n), σ from the finest details.

    Details far above the threshold keep their size (the non-negative garrote), and so do steps.
    """
    levels = min(settings.wavelet_levels, pywt.dwt_max_level(len(values), settings.wavelet))
    smooth, *details = pywt.wavedec(np.array(values), settings.wavelet, "antireflect", levels)
    sigma = MAD_TO_SIGMA * np.median(np.abs(details[-1])) if details else 0
    if sigma < 1e-12:
        return values
    limit = sigma * np.sqrt(2 * np.log(len(values)))
    details = [pywt.threshold(detail, limit, "garrote") for detail in details]
    return pywt.waverec([smooth, *details], settings.wavelet, "antireflect")[: len(values)]


def slowest_mode(values: np.ndarray, settings: Decomposition) -> np.ndarray:
    """The trend: a straight line plus the VMD mode held at zero frequency.

    vmdpy mirrors the ends, which would bend a ramp, so the line goes first. Its tolerance has
    units, so it gets unit variance. It drops the newest of an odd count, so the oldest is doubled.
    """
    steps = np.arange(len(values))
    line = np.polyval(np.polyfit(steps, values, 1), steps)
    scale = (values - line).std()
    if scale <= 1e-9 * np.abs(values).max():
        return line
    signal = np.pad((values - line) / scale, (len(values) % 2, 0), "edge")
    modes, _, _ = VMD(signal, settings.bandwidth_penalty, 0, settings.modes, True, 1, 1e-5)
    return line + scale * modes[0, -len(values) :]


def decompose(values: np.ndarray, settings: Decomposition) -> np.ndarray:
    """Columns of trend, periodic part and noise that sum to `values`.

    The periodic part is all of the denoised series but the trend: the faster modes and what
    VMD leaves over.
    """
    clean = denoise(values, settings)
    trend = slowest_mode(clean, settings)
    return np.column_stack([trend, clean - trend, values - clean])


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
    rows = parallel.run(partial(_newest_rows, settings), jobs, "Decomposing", brief=len(jobs) < 3)
    return pd.DataFrame(np.vstack(rows), record.time[origins], PARTS).reindex(record.time)


def _newest_rows(settings: Decomposition, windows: list[np.ndarray]) -> list[np.ndarray]:
    rows = []
    for window in windows:
        known = np.flatnonzero(~np.isnan(window))
        if len(known) < FEWEST_READINGS:
            rows.append(np.full(len(PARTS), np.nan))
        else:
            bridged = np.interp(np.arange(known[0], len(window)), known, window[known])
            rows.append(decompose(bridged, settings)[-1].copy())
    return rows


def _long_enough(displacement: pd.Series) -> pd.Series:
    if displacement.count() < FEWEST_READINGS:
        raise TooShort(
            f"a decomposition needs {FEWEST_READINGS} readings, not {displacement.count()}"
        )
    return displacement
