"""Four conventional rules, each with its given values and with values tuned on the training span.

Tuning picks the candidate whose alarms best match the training span's hindsight movement. Where
that span holds no movement, or nothing else, the given values stay. `reason` states the values.
"""

from collections.abc import Callable, Sequence
from itertools import product
from typing import TypeVar

import numpy as np
import pandas as pd

from slopecast.evaluation.truth import EVENT_MM_PER_DAY, STILL_MM_PER_DAY, hindsight_velocity
from slopecast.records.record import Record
from slopecast.series.calendar import DAY
from slopecast.series.velocity import velocity_window, window_velocity

Values = TypeVar("Values")

LIMITS_MM_PER_DAY = (EVENT_MM_PER_DAY, 10.0, 30.0)
ANGLES_DEGREES = (50.0, 80.0, 85.0)
"""Xu et al. (2009) put steady creep at about 45°, so a bound there would be passed half the time.
Our margin of 5° is a fifth more than the steady velocity."""
MARGIN_SIGMAS = 3.0
"""Level 1 also needs the velocity to exceed the steady one by this many of its standard errors."""
RAIN_COEFFICIENT, RAIN_EXPONENT = 2.20, -0.44
ONSET_READINGS = 3
FACTORS = np.geomspace(1 / 16, 16, 33).tolist()


def velocity_limits(
    record: Record,
    train_until: pd.Timestamp,
    thresholds_mm_per_day: Sequence[float] = LIMITS_MM_PER_DAY,
) -> pd.DataFrame:
    """The level is the number of limits that the velocity has reached."""
    velocity = _velocity(record)
    reason = f"limits of {_listed(thresholds_mm_per_day)} mm/day"
    return _frame(_grade(velocity, thresholds_mm_per_day), velocity, reason)


def tuned_velocity_limits(record: Record, train_until: pd.Timestamp) -> pd.DataFrame:
    """Velocity limits, all scaled by one tuned factor."""
    velocity = _velocity(record)
    factor = _tune(record, train_until, [1.0, *FACTORS], lambda f: velocity >= f * EVENT_MM_PER_DAY)
    return velocity_limits(record, train_until, [factor * limit for limit in LIMITS_MM_PER_DAY])


def tangent_angle(
    record: Record, train_until: pd.Timestamp, angles: Sequence[float] | None = None
) -> pd.DataFrame:
    """The improved tangent angle arctan(v / v₀) against three bounds (Xu et al. 2009).

    v₀ is the median velocity in training. No level is given where it is within the noise.
    Unless `angles` are given, the first bound rises until noise alone seldom passes it.
    """
    velocity = _velocity(record)
    steady, tangents = _steady_creep(record, velocity, train_until)
    bounds = np.degrees(np.arctan(tangents)).tolist() if angles is None else angles
    reason = f"angles of {_listed(bounds)} degrees at a steady {steady:.3g} mm/day"
    if np.isnan(steady):
        reason = "not applicable: the steady velocity is within the noise"
    return _frame(_grade(np.degrees(np.arctan(velocity / steady)), bounds), velocity, reason)


def tuned_tangent_angle(record: Record, train_until: pd.Timestamp) -> pd.DataFrame:
    """The tangent angle, with the tangents of its bounds scaled by one tuned factor."""
    velocity = _velocity(record)
    steady, tangents = _steady_creep(record, velocity, train_until)
    ratio = velocity / steady
    factor = _tune(record, train_until, [1.0, *FACTORS], lambda f: ratio >= f * tangents[0])
    return tangent_angle(record, train_until, np.degrees(np.arctan(factor * tangents)).tolist())


def rain_threshold(
    record: Record, train_until: pd.Timestamp, coefficient: float = RAIN_COEFFICIENT
) -> pd.DataFrame:
    """Level 1 while a rain spell's intensity reaches I = 2.20 D^-0.44 (Guzzetti et al. 2008).

    I is the mean in mm/h over the D hours since the spell began; a dry day ends a spell.
    """
    reason = f"I = {coefficient:.3g} D^{RAIN_EXPONENT} mm/h"
    if "rain_mm" not in record.readings:
        reason = "not applicable: the site has no rain gauge"
    return _frame(_grade(_rain_severity(record), [coefficient]), _velocity(record), reason)


def tuned_rain_threshold(record: Record, train_until: pd.Timestamp) -> pd.DataFrame:
    """The rain threshold with a tuned coefficient."""
    severity = _rain_severity(record) / RAIN_COEFFICIENT
    factor = _tune(record, train_until, [1.0, *FACTORS], lambda f: severity >= f)
    return rain_threshold(record, train_until, factor * RAIN_COEFFICIENT)


def onset_test(
    record: Record,
    train_until: pd.Timestamp,
    readings: int = ONSET_READINGS,
    least_mm_per_day: float = 0.0,
) -> pd.DataFrame:
    """Level 1 once velocity has been positive, rising and curving upward for several readings."""
    velocity = _velocity(record)
    level = _onset(velocity, velocity_window(record.interval), readings, least_mm_per_day)
    reason = f"above {least_mm_per_day:.3g} mm/day, rising and curving up for {readings} readings"
    return _frame(level, velocity, reason)


def tuned_onset_test(record: Record, train_until: pd.Timestamp) -> pd.DataFrame:
    """The onset test with a tuned number of readings and a tuned least velocity."""
    velocity, window = _velocity(record), velocity_window(record.interval)
    candidates = list(product([ONSET_READINGS, 2, 5, 8, 12], [0.0, *FACTORS[::4]]))
    values = _tune(record, train_until, candidates, lambda v: _onset(velocity, window, *v) >= 1)
    return onset_test(record, train_until, *values)


def _velocity(record: Record) -> pd.Series:
    return window_velocity(record.despiked, velocity_window(record.interval), record.interval_days)


def _steady_creep(
    record: Record, velocity: pd.Series, train_until: pd.Timestamp
) -> tuple[float, np.ndarray]:
    """The median velocity in training, and the multiples of it at which the levels begin.

    The velocity is NaN if white noise alone gives one as large.
    """
    trained, tangents = velocity.loc[:train_until].dropna(), np.tan(np.radians(ANGLES_DEGREES))
    if trained.empty:
        return np.nan, tangents
    window, steady = velocity_window(record.interval), trained.median()
    error_per_step = record.noise[trained.index[-1]] * np.sqrt(12 / (window**3 - window))
    error = error_per_step / record.interval_days
    if not steady > error:
        return np.nan, tangents
    tangents[0] = max(tangents[0], 1 + MARGIN_SIGMAS * error / steady)
    return steady, tangents


def _rain_severity(record: Record) -> pd.Series:
    """I · D^0.44 for the spell in progress, and zero between spells."""
    rain = record.readings.reindex(columns=["rain_mm"])["rain_mm"]
    report = record.steps(record.rain_interval or record.interval)
    raining = rain.rolling(max(report, record.steps(DAY)), min_periods=1).max() > 0
    spell = rain.fillna(0.0).groupby((raining != raining.shift()).cumsum())
    hours = (spell.cumcount() // report + 1) * report * 24 * record.interval_days
    return (spell.cumsum() / hours / hours**RAIN_EXPONENT).where(rain.notna())


def _onset(velocity: pd.Series, window: int, readings: int, least: float) -> pd.Series:
    lag = max(1, window // 4)  # successive windows share nearly all their readings
    rise = velocity.diff(lag)
    curve = rise.diff(lag)
    met = ((velocity > least) & (rise > 0) & (curve > 0)).where(curve.notna()).astype(float)
    return met.rolling(readings).min()


def _tune(
    record: Record,
    train_until: pd.Timestamp,
    candidates: Sequence[Values],
    alarms: Callable[[Values], pd.Series],
) -> Values:
    """The first candidate with the best critical success index, hits / (hits + misses + false)."""
    if (record.time <= train_until).sum() < 2 * velocity_window(record.interval):
        return candidates[0]
    moving = hindsight_velocity(record.until(train_until)).dropna() >= STILL_MM_PER_DAY
    if moving.nunique() < 2:
        return candidates[0]

    def success(values: Values) -> float:
        alarm = alarms(values)[moving.index]
        return (alarm & moving).sum() / (alarm | moving).sum()

    return max(candidates, key=success)


def _grade(value: pd.Series, bounds: Sequence[float]) -> pd.Series:
    return pd.Series(np.digitize(value, bounds), value.index).where(value.notna())


def _frame(level: pd.Series, velocity: pd.Series, reason: str) -> pd.DataFrame:
    return pd.DataFrame({"level": level, "velocity_mm_per_day": velocity, "reason": reason})


def _listed(values: Sequence[float]) -> str:
    return ", ".join(f"{value:.3g}" for value in values)
