"""Monthly movement as a log-linear response to rain, water level and the time of year."""

from collections.abc import Callable

import numpy as np

from slopecast.forecasting.default.water import DriverSeries
from slopecast.forecasting.task import Task
from slopecast.series.calendar import MONTH

RAIN_DAYS = (3, 20, 90)
DRAWDOWN_DAYS = (15, 60)
"""Recession times, from a shallow slide that drains quickly to a deep one."""
HARMONICS = 3
RAIN_PRIOR, PENALTY = 0.15, 1.5
"""The coefficient expected of rain, and the ridge penalty that draws all towards theirs."""
AGEING_PER_YEAR = 0.25
YEAR_EFFECT = 0.5
"""These two scale the inputs for a lasting change and for an odd year: the larger, the freer."""
FEWEST_ROWS = 12
REMEMBERED_YEARS = 15
STILL = 0.05
"""A mean speed under this share of its scatter leaves nothing to explain."""
HEADROOM = 0.3
"""How far the logarithm of a forecast velocity may exceed that of the fastest one fitted."""

_Fit = Callable[[np.ndarray], np.ndarray]
"""From inputs to increments in mm."""


class Response:
    """v = exp(β·x), fitted after each survey to the `increments` so far.

    It cannot be negative, and makes steps of a smooth input. `recent` holds, for each origin, the
    past positions at which the fitted increments are wanted too.
    """

    def __init__(
        self,
        task: Task,
        increments: np.ndarray,
        recent: np.ndarray,
        rain: DriverSeries | None,
        level: DriverSeries | None,
    ) -> None:
        self._task, self._recent = task, recent
        inputs, prior = _inputs(task, rain, level)
        year, usable = task.record.steps(12 * MONTH), np.flatnonzero(np.isfinite(increments))
        self._fits: dict[int, _Fit] = {}
        for place, origin in enumerate(task.origins):
            rows = usable[(usable <= origin) & (usable > origin - REMEMBERED_YEARS * year)]
            moved = increments[rows]
            if origin >= year and len(rows) >= FEWEST_ROWS and moved.mean() > STILL * moved.std():
                age_years, which_year = (origin - rows) / year, rows // year
                self._fits[place] = _fit(inputs.past[rows], moved, prior, age_years, which_year)

    def at(self, rain: DriverSeries | None, level: DriverSeries | None) -> np.ndarray:
        """Increments in mm at each origin's recent positions, then at its targets; else NaN."""
        inputs, _ = _inputs(self._task, rain, level)
        asked = np.hstack([inputs.past[self._recent], inputs.future])
        fitted = np.full(asked.shape[:2], np.nan)
        for place, fit in self._fits.items():
            fitted[place] = fit(asked[place])
        return fitted


def _fit(
    inputs: np.ndarray, moved: np.ndarray, prior: np.ndarray, age: np.ndarray, year: np.ndarray
) -> _Fit:
    """Age and an effect for each year take up the changes that no driver explains."""
    standard, mean = _standardiser(inputs), moved.mean()
    years = YEAR_EFFECT * (year[:, None] == np.unique(year))
    design = np.column_stack([np.ones(len(moved)), standard(inputs), AGEING_PER_YEAR * age, years])
    beta = fit_log_link(design, moved / mean, np.r_[0, prior, 0, np.zeros(years.shape[1])], PENALTY)
    slopes = beta[1 : 1 + len(prior)]
    ceiling = min((design @ beta).max(), np.log(moved.max() / mean)) + HEADROOM
    return lambda asked: mean * np.exp((beta[0] + standard(asked) @ slopes).clip(max=ceiling))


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
    count = known.sum(0).clip(1)
    mean = inputs.sum(0, where=known) / count
    spread = np.sqrt(((inputs - mean) ** 2).sum(0, where=known) / count)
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
    series = [*wet, *falls, *calendar]
    past, future = np.stack([x.past for x in series], -1), np.stack([x.future for x in series], -1)
    return DriverSeries(past, future), RAIN_PRIOR * (np.arange(past.shape[1]) < len(wet))
