"""Onset of acceleration, and time of failure by inverse velocity.

Before many failures 1/v falls along a line that reaches zero at the time of failure (Fukuzono
1985). Smoothing moves that line, so several windows give a range (Carlà et al. 2017).
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from slopecast.records.record import Record
from slopecast.series.velocity import window_fit

WINDOWS = (3, 4, 6, 9, 14, 21, 32, 48, 72, 108, 162, 243, 365, 547, 820, 1230, 1845, 2768)
WINDOWS_USED = 6
CLEAR_SIGMAS = 8.0
LEAST_SPEED_UP = 2.0
LEAST_FIT = 0.7
LEAD_FACTOR = 2.0
"""The range runs from half the shortest time left to twice the longest: 1/v is seldom straight."""
SLOWING = 0.85
LOOK_BACK_WINDOWS = 200


@dataclass(frozen=True)
class Acceleration:
    """A speeding-up that still goes on, and when failure would come if it kept its course."""

    onset: pd.Timestamp
    earliest: pd.Timestamp
    median: pd.Timestamp
    latest: pd.Timestamp


def acceleration(record: Record) -> Acceleration | None:
    """The acceleration in progress at the record's last reading, or None."""
    return _acceleration(record, *_readings(record))


def failure_history(record: Record, count: int = 150) -> pd.DataFrame:
    """`acceleration` as it stood at up to `count` readings, one a row, where there was any.

    The readings are spread evenly over the distance moved, so they crowd where the slope is fast.
    """
    values, noise = _readings(record)
    moved = pd.Series(values).cummax().dropna()
    goals = np.linspace(moved.min(), moved.max(), count)
    ends = moved.index[np.unique(moved.searchsorted(goals).clip(max=len(moved) - 1))]
    found = {record.time[e]: _acceleration(record, values[: e + 1], noise[: e + 1]) for e in ends}
    rows = {time: vars(one) for time, one in found.items() if one}
    columns = list(Acceleration.__annotations__)
    return pd.DataFrame(list(rows.values()), pd.DatetimeIndex(list(rows), name="time"), columns)


def _readings(record: Record) -> tuple[np.ndarray, np.ndarray]:
    return record.despiked.to_numpy(), record.noise.to_numpy()


def _acceleration(record: Record, values: np.ndarray, noise: np.ndarray) -> Acceleration | None:
    """Use the shortest windows that see the motion clearly; two must find a falling line.

    A longer window that is faster than a shorter one has not yet noticed a slowing.
    """
    lines: list[tuple[float, float] | None] = []
    recent = np.inf
    for window in WINDOWS:
        slope, count, spread = window_fit(values[-LOOK_BACK_WINDOWS * window :], window)
        slope[count < 0.6 * window] = np.nan
        error = noise[-1] / np.sqrt(spread[-1])
        if slope[-1] > LEAST_SPEED_UP * CLEAR_SIGMAS * error:
            stale = recent < SLOWING * slope[-1]
            lines.append(None if stale else _falling_line(slope, window, CLEAR_SIGMAS * error))
        recent = min(recent, slope[-1] + 3 * error)
        if len(lines) == WINDOWS_USED:
            break
    found = [line for line in lines if line]
    if len(found) < 2:
        return None
    ago, left = np.transpose(found)
    steps = (
        -np.median(ago),
        left.min() / LEAD_FACTOR,
        np.median(left),
        left.max() * LEAD_FACTOR,
    )
    now = record.time[len(values) - 1]
    return Acceleration(*((now + step * record.interval).round("s") for step in steps))


def _falling_line(speed: np.ndarray, window: int, clear: float) -> tuple[float, float] | None:
    """Steps since the onset, and steps until 1/v reaches zero; None if speed is not rising.

    The onset is the last time the speed was under a fifth of the present one, or too slow to
    measure. A slope belongs to the middle of its window, and 1/v has an error ∝ 1/v².
    """
    now, age = speed[-1], np.arange(len(speed))[::-1] + (window - 1) / 2
    slow = np.flatnonzero(speed < max(now / 5, clear))
    since = np.arange(slow[-1] + 1 if len(slow) else 0, len(speed))
    since = since[~np.isnan(speed[since])]
    if len(since) < max(5, 1.5 * window):
        return None
    speed, age = speed[since], age[since]
    if now < max(SLOWING * speed.max(), LEAST_SPEED_UP * speed.min()):
        return None
    if speed[-max(2, len(speed) // 8) :].mean() < 1.1 * speed[-len(speed) // 3 :][:window].mean():
        return None  # it has levelled off
    (aa, ai), (_, ii) = np.cov(age, 1 / speed, aweights=speed**2)
    fall, present = np.polyfit(age, 1 / speed, 1, w=speed)
    if fall <= 0 or ai**2 < LEAST_FIT * aa * ii:
        return None
    return age[0], max(present / fall, 0.0)
