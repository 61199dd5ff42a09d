"""Velocity over windows of many lengths, each beside the noise that the station has shown there.

Noise is measured, not modelled, so wander, flicker and a leftover daily cycle count at the size
they really have over each window.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from slopecast.records.record import Record
from slopecast.series.calendar import DAY
from slopecast.series.noise import MAD_TO_SIGMA
from slopecast.warning.default.cycle import LEARNING_DAYS, daily_cycle
from slopecast.warning.default.fit import steady_fit

SHORT_WINDOWS = (6, 9, 12, 18, 24, 36, 48)
LONGEST_WINDOW = 4 * DAY
MEMORY, MEMORY_WINDOWS = 365 * DAY, 100
UPHILL_QUANTILE = 0.999


class Scale(NamedTuple):
    """What one window length shows at each time, in mm/day."""

    window: int
    velocity: np.ndarray
    error: np.ndarray
    """The standard error of the velocity."""
    uphill: np.ndarray
    """The speed at which the station has seemed to move uphill, which slopes do not do."""
    fitted: bool = True
    spacing: np.ndarray | int = 1
    """Intervals between the readings that `window` counts."""


def scales(record: Record) -> Iterator[Scale]:
    """From the shortest window, three readings, up to four days or 24 readings if that is more."""
    cycle = daily_cycle(record)
    white, louder = record.noise, _loudness(record)
    for lag in (1, 3):
        yield _two_steps(record, record.displacement - cycle, lag, white * louder)
    yield _two_visits(record, record.displacement - cycle, white * louder)
    readings = record.despiked - cycle
    longest = min(max(24, record.steps(LONGEST_WINDOW)), len(readings))
    doubled = (SHORT_WINDOWS[-1] * 2**power for power in range(1, longest.bit_length()))
    for window in (*SHORT_WINDOWS, *doubled):
        if window <= longest:
            yield _fitted(record, readings, window, white.to_numpy(), louder.to_numpy())


def _two_steps(record: Record, readings: pd.Series, lag: int, white: pd.Series) -> Scale:
    """The lesser of the last two steps of `lag` readings, so that the second confirms the first.

    No line is fitted, so this also sees a slope that moves in jerks.
    """
    days = lag * record.interval_days
    steps = readings.rolling(lag, 1).quantile(0.5, "lower").diff(lag) / days
    uphill = (-steps).dropna().expanding().quantile(UPHILL_QUANTILE, "higher")
    error = white.shift(2).to_numpy() / days
    return Scale(
        2 * lag + 1,
        np.minimum(steps, steps.shift(lag)).to_numpy(),
        error if lag == 1 else np.maximum(error, _wander(steps, lag, record.steps(MEMORY) + 300)),
        uphill.reindex(record.time).ffill().to_numpy(),
        fitted=False,
    )


def slower_schedule(record: Record) -> pd.Series:
    """Intervals since the reading before, where readings now come steadily but skip rows."""
    read = record.displacement.notna()
    waited = pd.Series(np.flatnonzero(read), record.time[read]).diff()
    shortest, longest = waited.rolling(3).min(), waited.rolling(3).max()
    return waited.where((shortest > 1) & (longest <= 3 * shortest)).reindex(record.time)


def _two_visits(record: Record, readings: pd.Series, white: pd.Series) -> Scale:
    """`_two_steps` for a station on a slower schedule, whose windows would stay empty."""
    known, spacing = readings.dropna(), slower_schedule(record).to_numpy()
    steps = known.diff() / (known.index.to_series().diff() / DAY)
    velocity = np.minimum(steps, steps.shift()).reindex(record.time).to_numpy()
    error = white.to_numpy() / (spacing * record.interval_days)
    return Scale(3, velocity, error, np.zeros(len(error)), fitted=False, spacing=spacing)


def _fitted(
    record: Record, readings: pd.Series, window: int, white: np.ndarray, louder: np.ndarray
) -> Scale:
    """A long window is fitted through the medians of at most 48 blocks, which bounds the work."""
    block = -(-window // SHORT_WINDOWS[-1]) | 1
    points = window // block
    medians = readings.rolling(block, 1).quantile(0.5, "lower") if block > 1 else readings
    fit = steady_fit(medians.to_numpy()[::block], points)
    swing = pd.Series(fit.slope * fit.leverage)
    memory = max(MEMORY_WINDOWS * points, record.steps(MEMORY) // block)
    noise = np.maximum.reduce(
        [_wander(swing, points, memory) * louder[::block], white[::block] / block**0.5, fit.scatter]
    )
    # A swing that the scatter of its own window accounts for, such as a burst's, is no precedent.
    backward = (-swing).mask(swing.abs() < 3 * fit.scatter, 0.0).dropna()
    # Nor is one from the days before the daily cycle could be taken out.
    learned = backward.index * block >= record.steps(LEARNING_DAYS * DAY) + window
    uphill = backward.groupby(learned).rolling(3 * memory, 1).quantile(UPHILL_QUANTILE)
    uphill = uphill.set_axis(backward.index).reindex(swing.index).ffill()
    per_day = fit.leverage * block * record.interval_days
    speeds = np.repeat(np.array([swing, noise, uphill]) / per_day, block, axis=1)
    velocity, error, uphill = speeds[:, : len(readings)]
    return Scale(window, velocity, error, uphill)


def _wander(swing: pd.Series, points: int, memory: int) -> np.ndarray:
    """The noise of a slope, from its median change between one window and the next.

    Steady motion cancels in that change. After only n windows it is widened by 1 + 4/n.
    """
    stride = max(1, points // 6)
    change = swing.diff(points).abs().iloc[::stride].dropna()
    seen = np.arange(1, len(change) + 1) * stride / points
    sigma = change.rolling(memory // stride, 1).median() * MAD_TO_SIGMA / np.sqrt(2)
    return (sigma * (1 + 4 / seen)).reindex(swing.index).ffill().to_numpy()


def _loudness(record: Record) -> pd.Series:
    """How many times rougher than usual the last 48 or 8 readings are, beyond chance."""
    rough = record.displacement.dropna().diff().diff().abs()
    usual = rough.rolling(max(record.steps(MEMORY), 200), 24).median()
    lately = np.fmax(rough.rolling(48, 24).median() / 1.3, rough.rolling(8).median() / 2)
    ratio = lately / usual.where(usual > 1e-6)
    return ratio.clip(lower=1).reindex(record.time).ffill().fillna(1.0)
