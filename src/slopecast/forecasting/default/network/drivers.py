"""What rain, water level and the season say of the speed to come, by this record's own past."""

from dataclasses import dataclass

import numpy as np

from slopecast.forecasting.default.cycles import Season
from slopecast.forecasting.default.water import DriverSeries
from slopecast.forecasting.task import Task
from slopecast.motion.features import compressed
from slopecast.motion.track import Track, fading_mean
from slopecast.series.calendar import DAY

RAIN_DAYS = (1.0, 4.0, 16.0, 60.0)
DRAWDOWN_DAYS = (5.0, 40.0)
SERIES_COUNT = len(RAIN_DAYS) + 1 + len(DRAWDOWN_DAYS)
MEMORIES = (45, 3000)
"""The speed is regressed on the drivers over each of these many latest days or surveys."""
RIDGE_PENALTY = 0.1
LATELY_STEPS = 5
SEASON_HALF_LIFE_YEARS = 3


@dataclass(frozen=True)
class Prospects:
    """Rows are origins. The last two have a column for each lead."""

    inputs: np.ndarray
    lead_inputs: np.ndarray
    speeds: np.ndarray
    """For each regression and for the season: the mean speed up to the lead, and that lately."""


class Drivers:
    """The `Prospects` at any of a task's origins. `rows` puts each reading on the grid."""

    def __init__(
        self,
        task: Task,
        track: Track,
        rows: np.ndarray,
        rain: DriverSeries | None,
        level: DriverSeries | None,
    ) -> None:
        self._task, self._given = task, (rain, level)
        absent = DriverSeries(np.zeros(len(task.record.time)), np.zeros(task.targets.shape))
        series = _wetness(task, rain) if rain else [absent] * len(RAIN_DAYS)
        series += _heads(task, level) if level else [absent] * (1 + len(DRAWDOWN_DAYS))
        self._past = np.column_stack([each.past for each in series])
        self._futures = [each.future for each in series]
        self._highest = np.maximum.accumulate(self._past)
        terms = _terms(self._past)
        self._lately = np.column_stack([fading_mean(x, LATELY_STEPS) for x in terms.T])

        # One case for each day or survey: its mean speed, beside the mean of each term.
        chosen = np.flatnonzero(np.diff(rows // task.record.steps(DAY), prepend=-1))
        self._case_ends = rows[chosen[1:]]
        totals = np.cumsum(terms, axis=0)[rows[chosen]]
        mean_terms = np.diff(totals, axis=0) / np.diff(rows[chosen])[:, None]
        speed = np.diff(track.newest[chosen]) / np.diff(track.days[chosen])
        cases = np.column_stack([np.ones(len(speed)), mean_terms, speed])
        cases = np.pad(cases, ((1, 0), (0, 0)))
        self._sums = np.cumsum(cases[:, :, None] * cases[:, None, :], axis=0)

        by_row = np.full(len(task.record.time), np.nan)
        speeds = np.diff(track.newest) / np.diff(track.days)
        by_row[rows[0] + 1 : rows[-1] + 1] = np.repeat(speeds, np.diff(rows))
        self._season = Season(task, by_row, SEASON_HALF_LIFE_YEARS)

    def at(self, chosen: slice, typical_speed: np.ndarray) -> Prospects:
        """For some of the task's origins."""
        task, typical = self._task, typical_speed[:, None]
        origins = task.origins[chosen]
        now, lately, highest = self._past[origins], self._lately[origins], self._highest[origins]
        future = np.stack([each[chosen] for each in self._futures], axis=2)
        ahead = _mean_so_far(_terms(future))

        cases = self._case_ends.searchsorted(origins, "right")
        patterns, inputs = [], [now, lately[:, :SERIES_COUNT], highest]
        for memory in MEMORIES:
            fit = _Regression(self._sums[cases] - self._sums[(cases - memory).clip(0)])
            patterns.append((fit.at(ahead), fit.at(lately[:, None])))
            inputs += [3 * fit.correlations, 3 * fit.explained, fit.spread / typical]
        usual = self._season.at(origins[:, None] + np.r_[0, task.leads], origins[:, None])
        inputs += [np.isfinite(usual[:, :1]), cases[:, None] / 100]
        usual = np.where(np.isnan(usual), usual[:, :1], usual)
        patterns.append((np.nan_to_num(_mean_so_far(usual[:, 1:])), np.nan_to_num(usual[:, :1])))

        ratios, speeds = [], []
        for coming, recent in patterns:
            coming, recent = coming.clip(0), recent.clip(0)
            inputs.append(recent / typical)
            change = 3 * (coming - recent) / (coming + recent + typical / 3)
            ratios += [coming / typical, change]
            speeds += [coming, np.broadcast_to(recent, coming.shape)]
        for given in self._given:
            inputs.append(np.full_like(typical, given is not None))
            ratios.append(self._known_share(given, chosen))
        mean_ahead = ahead[:, :, :SERIES_COUNT]
        lead_inputs = [
            compressed(ratios).transpose(1, 0, 2),
            np.arcsinh(mean_ahead),
            2 * (np.arcsinh(mean_ahead) - np.arcsinh(lately[:, None, :SERIES_COUNT])),
            np.arcsinh(2 * (np.maximum.accumulate(future, axis=1) - highest[:, None]).clip(-1)),
        ]
        return Prospects(
            np.arcsinh(np.hstack(inputs).clip(-1e4, 1e4)),
            np.concatenate(lead_inputs, axis=2),
            np.stack(speeds, axis=2),
        )

    def _known_share(self, given: DriverSeries | None, chosen: slice) -> np.ndarray:
        """The share of the time up to each lead for which a driver is known, and not expected."""
        shape = self._futures[0][chosen].shape
        if given is None or given.known is None:
            return np.zeros(shape)
        return _mean_so_far(given.known[chosen])


class _Regression:
    """A ridge regression of speed on the terms at each origin, from sums of their products."""

    def __init__(self, sums: np.ndarray) -> None:
        count = sums[:, :1, 0].clip(1)
        mean = sums[:, 0, 1:] / count
        covariance = sums[:, 1:, 1:] / count[:, None] - mean[:, :, None] * mean[:, None, :]
        variance = np.einsum("oii->oi", covariance).clip(0)
        # A term that has hardly varied, as in a dry spell, must not get a large coefficient.
        floored = variance[:, :-1] + 0.05
        penalty = (RIDGE_PENALTY + 8 / count) * floored
        shared = covariance[:, :-1, -1]
        matrix = covariance[:, :-1, :-1] + penalty[:, :, None] * np.eye(penalty.shape[1])
        self._slopes = np.linalg.solve(matrix, shared[:, :, None])[:, :, 0]
        self._intercept = mean[:, -1:] - (self._slopes * mean[:, :-1]).sum(axis=1, keepdims=True)
        scatter = variance[:, -1:] + 1e-4 * mean[:, -1:] ** 2 + 1e-12
        self.spread = np.sqrt(scatter)
        self.correlations = (shared / np.sqrt(floored * scatter))[:, :SERIES_COUNT]
        self.explained = (self._slopes * shared).sum(axis=1, keepdims=True) / scatter

    def at(self, terms: np.ndarray) -> np.ndarray:
        """The speed for terms by origin and lead."""
        return self._intercept + np.einsum("olt,ot->ol", terms, self._slopes)


def _terms(series: np.ndarray) -> np.ndarray:
    """Each series, and its excess over a high value, since most slopes have a threshold."""
    return np.concatenate([series, (series - 1).clip(0)], axis=-1)


def _wetness(task: Task, rain: DriverSeries) -> list[DriverSeries]:
    """Antecedent rainfall, in standard deviations from its mean so far."""
    return [_standardised(task, rain.stored(task, days)) for days in RAIN_DAYS]


def _heads(task: Task, level: DriverSeries) -> list[DriverSeries]:
    """The water level and its drawdown, likewise."""
    falls = [level.drawdown(task, days) for days in DRAWDOWN_DAYS]
    return [_standardised(task, each) for each in (level, *falls)]


def _standardised(task: Task, series: DriverSeries) -> DriverSeries:
    known = np.isfinite(series.past)
    first = series.past[known.argmax()] if known.any() else 0.0
    past, future = (np.nan_to_num(x - first) for x in (series.past, series.future))
    count = np.cumsum(known).clip(1)
    mean = np.cumsum(past) / count
    spread = np.sqrt((np.cumsum(past**2) / count - mean**2).clip(0))
    spread[spread < 1e-6] = np.inf
    at = task.origins[:, None]
    scores = (past - mean) / spread, (future - mean[at]) / spread[at]
    return DriverSeries(*(score.clip(-6, 12) for score in scores))


def _mean_so_far(by_lead: np.ndarray) -> np.ndarray:
    """The mean over the leads up to each, which are on the second axis."""
    counts = np.arange(1, by_lead.shape[1] + 1).reshape(-1, *[1] * (by_lead.ndim - 2))
    return by_lead.cumsum(axis=1) / counts
