"""Velocity as a log-linear response to stored rain, level, drawdown and the time of year."""

from collections.abc import Callable

import numpy as np

from slopecast.forecasting.default.water import DriverSeries
from slopecast.forecasting.task import Task
from slopecast.series.calendar import DAY, MONTH

RAIN_DAYS = (3, 20, 90)
DRAWDOWN_DAYS = (15, 60)
HARMONICS = 3
RAIN_PRIOR = 0.15
PENALTY = 1.5
AGEING_PER_YEAR = 0.25
YEAR_EFFECT = 0.5
"""These two scale the inputs for a lasting change and for an odd year: the larger, the freer."""
FEWEST_ROWS = 12
SETTLED_YEARS, REMEMBERED_YEARS = 8, 15
"""A long record is refitted a third as often, on its latest years, so time grows as its length."""
STILL = 0.05
"""A mean speed under this share of its scatter leaves nothing to explain."""
HEADROOM = 0.3
"""How far the logarithm of a forecast velocity may exceed that of the fastest one fitted."""


def response(
    task: Task,
    speed: np.ndarray,
    rain: DriverSeries | None,
    level: DriverSeries | None,
    recent: np.ndarray,
) -> np.ndarray:
    """Fitted mm per interval at each origin's `recent` positions, then at its targets.

    v = exp(β·x) cannot be negative, and makes steps of a smooth input. It is fitted to `speed`,
    the mean over a day or survey, after each survey or every two months. NaN in the first year.
    """
    record = task.record
    day, year = record.steps(DAY), record.steps(12 * MONTH)
    fitted = np.full((len(recent), recent.shape[1] + task.horizon), np.nan)
    slower = np.where(task.origins < SETTLED_YEARS * year, 1, 3)
    refits = task.origins - task.origins % (slower * record.steps((1 + (year > 12)) * MONTH))
    usable = np.flatnonzero(np.isfinite(speed[::day])) * day
    penalty = PENALTY * np.sqrt(max(1, year / day / 12))  # days resemble their neighbours
    inputs, prior = _inputs(task, rain, level)
    for refit in np.unique(refits[refits >= year]):
        rows = usable[(usable <= refit) & (usable > refit - REMEMBERED_YEARS * year)]
        served = refits == refit
        if len(rows) < FEWEST_ROWS or (mean := speed[rows].mean()) <= STILL * speed[rows].std():
            continue
        standard = _standardiser(seen := inputs.past[rows - day // 2])
        years = YEAR_EFFECT * (rows[:, None] // year == np.unique(rows // year))
        age = AGEING_PER_YEAR * (refit - rows) / year
        design = np.column_stack([np.ones(len(rows)), standard(seen), age, years])
        expected = np.r_[0, prior, 0, np.zeros(years.shape[1])]
        beta = fit_log_link(design, speed[rows] / mean, expected, penalty)
        asked = np.hstack([inputs.past[recent[served]], inputs.future[served]])
        exponent = beta[0] + standard(asked) @ beta[1 : 1 + len(prior)]
        fastest = min((design @ beta).max(), np.log(speed[rows].max() / mean))
        fitted[served] = mean * np.exp(exponent.clip(max=fastest + HEADROOM))
    return fitted


def fit_log_link(
    design: np.ndarray, target: np.ndarray, prior: np.ndarray, penalty: float
) -> np.ndarray:
    """Solve Σ w (y - exp(β·x)) x = penalty (β - prior), with Huber weights w, for y of mean one.

    This is a Poisson regression that takes the negative values of noisy increments and shrinks
    towards a prior; scikit-learn's does neither. The first column, the intercept, is nearly free.
    """
    ridge = np.r_[0.01, np.ones(len(prior) - 1)] * penalty
    beta = np.zeros(len(prior))
    for _ in range(30):
        mean = np.exp((design @ beta).clip(max=6))
        weight = 1 / np.maximum(1, np.abs(target - mean) / np.sqrt(mean + 0.3))
        curvature = (design.T * weight * mean) @ design + np.diag(ridge)
        pull = design.T @ (weight * (target - mean)) - ridge * (beta - prior)
        step = np.linalg.solve(curvature, pull)
        beta += step / max(1, np.abs(step).max())
        if np.abs(step).max() < 0.02:
            break
    return beta


def _standardiser(inputs: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    """To standard scores. An input that is missing, or has never varied, counts as average."""
    known = np.isfinite(inputs)
    mean = inputs.sum(0, where=known) / known.sum(0)
    spread = np.sqrt(((inputs - mean) ** 2).sum(0, where=known) / known.sum(0))
    spread[spread <= 1e-9] = np.nan
    return lambda values: np.nan_to_num((values - mean) / spread).clip(-5, 5)


def _inputs(
    task: Task, rain: DriverSeries | None, level: DriverSeries | None
) -> tuple[DriverSeries, np.ndarray]:
    """The inputs, stacked, and the coefficients expected of them: only rain has a known sign.

    The quickest of each kind also enters one interval late, because a survey is often taken
    before the end of the month whose rain and level stand beside it.
    """
    wet = [rain.stored(task, days) for days in RAIN_DAYS] if rain else []
    wet += [store.delayed(task) for store in wet[:1]]
    falls = [level.drawdown(task, days) for days in DRAWDOWN_DAYS] if level else []
    falls += [level, falls[0].delayed(task)] if level else []
    angle = 2 * np.pi * task.time.day_of_year.to_numpy() / 365.25
    waves = [wave(k * angle) for k in range(1, HARMONICS + 1) for wave in (np.sin, np.cos)]
    calendar = [DriverSeries(wave[: len(task.record.time)], wave[task.targets]) for wave in waves]
    past, future = (np.stack(part, -1) for part in zip(*wet, *falls, *calendar, strict=True))
    return DriverSeries(past, future), RAIN_PRIOR * (np.arange(past.shape[1]) < len(wet))
