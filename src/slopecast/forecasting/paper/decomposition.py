"""Displacement as trend + periodic part + noise (the paper's equation 1), under each protocol."""

from functools import partial
from time import perf_counter

import numpy as np
import pandas as pd

from slopecast import parallel
from slopecast.errors import TooShort
from slopecast.forecasting.paper.denoiser import denoise
from slopecast.forecasting.paper.modes import trend_and_modes
from slopecast.forecasting.paper.settings import Decomposition
from slopecast.forecasting.paper.vmd import Vmd, by_gains, by_vmdpy
from slopecast.records.record import Record
from slopecast.series.calendar import DAY, YEAR

PARTS = ["trend_mm", "periodic_mm", "noise_mm"]
FEWEST_READINGS = 8
JOBS = 32
"""The origins are dealt into this many jobs, so that the cores finish together."""


def decompose(record: Record, settings: Decomposition) -> dict[str, pd.DataFrame]:
    """The columns `trend_mm`, `periodic_mm` and `noise_mm`, under "paper" and under "forward"."""
    return {
        "paper": with_hindsight(record, settings),
        "forward": causal_decomposition(record, settings),
    }


def parts_of(
    values: np.ndarray, settings: Decomposition, year: int = 12, vmd: Vmd = by_vmdpy
) -> np.ndarray:
    """Columns of trend, periodic part and noise that sum to `values`. `year` counts readings.

    A method's modes need not add up to its input. `settings.residual` says who gets the rest.
    """
    clean = denoise(values, settings)
    period = max(2, min(settings.period or year, settings.window // 2, len(values) // 2))
    trend, faster_modes = trend_and_modes(clean, settings, period, vmd)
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

    VMD's memory grows with the series, so it takes one that is longer than the window in
    half-overlapping windows, faded into each other.
    """
    filled = _long_enough(record.displacement).interpolate(limit_area="inside").dropna()
    size = min(settings.window, len(filled)) if settings.method == "vmd" else len(filled)
    fade = np.bartlett(size + 2)[1:-1, None]
    total, weight = np.zeros((len(filled), 3)), np.zeros((len(filled), 1))
    for first in [*range(0, len(filled) - size, size // 2), len(filled) - size]:
        span = slice(first, first + size)
        total[span] += fade * parts_of(filled.to_numpy()[span], settings, record.steps(YEAR))
        weight[span] += fade
    return pd.DataFrame(total / weight, filled.index, PARTS).reindex(record.time)


def causal_decomposition(record: Record, settings: Decomposition) -> pd.DataFrame:
    """Forward protocol: each row is the newest row of a decomposition that ended there."""
    known = _long_enough(record.despiked)
    origins, values = np.flatnonzero(record.displacement.notna()), known.to_numpy()
    windows = [values[max(0, origin + 1 - settings.window) : origin + 1] for origin in origins]
    newest_rows = partial(_newest_rows, settings, record.steps(YEAR))
    newest_rows(windows[:FEWEST_READINGS])  # which imports the method's library
    started = perf_counter()
    newest_rows(windows[-1:])
    brief = (perf_counter() - started) * len(windows) < parallel.START_SECONDS
    jobs = [windows[first::JOBS] for first in range(JOBS)]
    rows = np.empty((len(windows), len(PARTS)))
    for first, dealt in enumerate(parallel.run(newest_rows, jobs, "Decomposing", brief=brief)):
        rows[first::JOBS] = dealt
    return pd.DataFrame(rows, record.time[origins], PARTS).reindex(record.time)


def _newest_rows(settings: Decomposition, year: int, windows: list[np.ndarray]) -> np.ndarray:
    rows = np.full((len(windows), len(PARTS)), np.nan)
    for row, window in zip(rows, windows, strict=True):
        known = np.flatnonzero(~np.isnan(window))
        if len(known) >= FEWEST_READINGS:
            bridged = np.interp(np.arange(known[0], len(window)), known, window[known])
            row[:] = parts_of(bridged, settings, year, by_gains)[-1]
    return rows


def _long_enough(displacement: pd.Series) -> pd.Series:
    if displacement.count() < FEWEST_READINGS:
        raise TooShort(
            f"a decomposition needs {FEWEST_READINGS} readings, not {displacement.count()}"
        )
    return displacement
