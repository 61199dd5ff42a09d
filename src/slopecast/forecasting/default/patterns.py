"""The yearly patterns of a slope that is surveyed monthly: its usual season and its response."""

from dataclasses import replace

import numpy as np
from scipy.ndimage import binary_dilation

from slopecast.forecasting.default.cycles import Season
from slopecast.forecasting.default.response import Response
from slopecast.forecasting.default.water import driver
from slopecast.forecasting.task import Task
from slopecast.series.calendar import MONTH

LONGEST_BRIDGED = 2 * MONTH
SEASON_HALF_LIFE_YEARS = 2
RECENT_WEIGHTS = 0.75 ** np.arange(12)[::-1]
"""For the last twelve surveys, when they are compared with a pattern."""
GAIN_DAYS = 200
"""How long a slope is expected to stay faster or slower than its pattern."""
RESPONSE_SHARE = 0.5
"""The response and the usual season count equally: neither is the better on all slopes."""
SURVEY_SHARE = 0.4
"""Of the last increment's departure from the patterns, the share that is taken to be the survey's
own error or timing, and is given back by the next. It counts up to twice the noise."""
LASTING_SURVEYS, LASTING_SHARE, LASTING_DAYS = 3, 0.8, 365
"""Speed above the usual season at this many surveys running is a change in the slope. This share
of it is expected to go on, fading in this time."""
BLUNDER_SIGMAS = 6.0
"""Noise sets a survey this far back from the last once in 90,000 times, and the ground never."""


class Patterns:
    """Movement in mm from the last reading, by origin and lead; NaN in a record's first year."""

    def __init__(self, task: Task) -> None:
        record, origins = task.record, task.origins[:, None]
        self._task, self._noise = task, np.nan_to_num(record.noise.to_numpy()[origins])
        # Every origin has a reading, so a gap that lies before one is bridged from its past.
        limit = record.steps(LONGEST_BRIDGED)
        bridged = record.displacement.interpolate(limit=limit, limit_area="inside")
        increments = bridged.diff().to_numpy()
        recent = (origins - np.arange(len(RECENT_WEIGHTS))[::-1]).clip(0)
        self._measured = _without_blunders(increments[recent], self._noise)

        season = Season(task, increments, SEASON_HALF_LIFE_YEARS)
        self._usual = season.at(np.hstack([recent, task.targets]), origins)
        excess = (self._measured - season.at(recent, origins))[:, -LASTING_SURVEYS:]
        self._lasting_excess = np.nan_to_num(excess.min(axis=1, keepdims=True)).clip(0)
        self._drivers = {column: driver(task, column) for column in ("rain_mm", "level_m")}
        self._response = Response(task, increments, recent, *self._drivers.values())
        self._expected = self._scaled(self._response.at(*self._drivers.values()))

    def movement(self) -> np.ndarray:
        """The mean of the season and the response, with the usual rain and water level."""
        (season, season_miss), (water, water_miss) = self._scaled(self._usual), self._expected
        increments = season + RESPONSE_SHARE * np.nan_to_num(water - season)
        increments += LASTING_SHARE * self._lasting_excess * self._fade(LASTING_DAYS, 0)
        miss = ((season_miss + water_miss) / 2).clip(-2 * self._noise, 2 * self._noise)
        return increments.cumsum(axis=1) - SURVEY_SHARE * miss

    def effect(self, column: str) -> np.ndarray:
        """What each interval's movement gains if a driver is as given, and not as usual."""
        given = {column: driver(replace(self._task, drivers_observed=True), column)}
        response, _ = self._scaled(self._response.at(*(self._drivers | given).values()))
        return np.nan_to_num(response - self._expected[0])

    def _scaled(self, pattern: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """A pattern's coming increments times a fading gain, and its miss of the last increment.

        The gain is the recent movement over the pattern's, both padded against noise. Above one
        it is the root of that, because a slowing tends to last and a surge to pass.
        """
        past, coming = np.hsplit(pattern, [len(RECENT_WEIGHTS)])
        past, measured = np.where(np.isnan(past + self._measured), 0, [past, self._measured])
        padding = 0.3 * np.abs(past).mean(axis=1, keepdims=True) + 2 * self._noise + 1e-9
        actual, expected = (np.array([measured, past]) @ RECENT_WEIGHTS[:, None]).clip(0) + padding
        gain = np.minimum(actual / expected, np.sqrt(actual / expected))
        return coming * gain ** self._fade(GAIN_DAYS, 1), measured[:, -1:] - gain * past[:, -1:]

    def _fade(self, days: float, first_lead: int) -> np.ndarray:
        return np.exp((first_lead - self._task.leads) * self._task.record.interval_days / days)


def _without_blunders(increments: np.ndarray, noise_mm: np.ndarray) -> np.ndarray:
    """Leave out a clear step uphill and its neighbours, since one of its two surveys was wrong."""
    uphill = (increments < -BLUNDER_SIGMAS * noise_mm) & (noise_mm > 0)
    return np.where(binary_dilation(uphill, np.ones((1, 3))), np.nan, increments)
