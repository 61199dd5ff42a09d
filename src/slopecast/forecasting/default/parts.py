"""The parts of the default forecast, each in mm from the last reading, by origin and lead."""

import numpy as np
import pandas as pd

from slopecast.forecasting.default.cycles import Season
from slopecast.forecasting.default.response import response
from slopecast.forecasting.default.trend import AGILE, CALM
from slopecast.forecasting.default.water import DriverSeries, driver
from slopecast.forecasting.task import Task
from slopecast.series.calendar import DAY, MONTH

Parts = dict[str, np.ndarray]

LONGEST_BRIDGED = 2 * MONTH
SEASON_HALF_LIFE_YEARS = 2
DRY_FLOOR = 0.7
"""Stored rain is compared after adding this share of the mean rain, so drizzle changes little."""
RECENT_WEIGHTS = 0.75 ** np.arange(12)[::-1]
"""For the last days or surveys, when they are compared with the pattern."""
GAIN_DAYS = 200
LASTING, EXCESS_DAYS = 3, 365
"""Speed above the usual season for this many days or surveys running is expected to go on."""


class Slope:
    """A record's displacement, less its daily cycle, as seen from the origins of a task."""

    def __init__(self, task: Task, position_mm: np.ndarray, noise_mm: np.ndarray) -> None:
        self.task, self.day = task, task.record.steps(DAY)
        self.position, self.noise = self._now(position_mm), self._now(noise_mm)
        self.agile, self.calm = AGILE.run(position_mm, noise_mm), CALM.run(position_mm, noise_mm)
        # Every origin has a reading, so a gap that lies before one is bridged from its past.
        bridged = pd.Series(position_mm).interpolate(
            limit=task.record.steps(LONGEST_BRIDGED), limit_area="inside"
        )
        self.increments = bridged.diff()
        self.long_run = np.nan_to_num(self._lately(self.increments, 60))
        self.latest = self._now(self.agile[:, 1].clip(0))
        self.recent = self._lately(self.agile[:, 1].clip(0), 4)
        self.rain, self.level = driver(task, "rain_mm"), driver(task, "level_m")

    def momentum(self) -> Parts:
        """The noise in the last reading, and the movement if the present speed fades."""
        return {
            "reading": self._now(self.agile[:, 0]) - self.position,
            "calm reading": self._now(self.calm[:, 0] - self.agile[:, 0]),
            "latest speed": self._fading(self.latest, 0.93).cumsum(axis=1),
            "recent speed": self._fading(self.recent).cumsum(axis=1),
            "calm speed": self._fading(self._now(self.calm[:, 1].clip(0))).cumsum(axis=1),
            "long-run speed": self.long_run * self.task.leads,
        }

    def wetting(self) -> Parts:
        """The extra movement if speed follows stored rain: Σ v log(store then / store lately).

        It needs no past event to learn from, and is nil for a slope at rest.
        """
        if not self.rain:
            return {}
        speed = self._fading((self.latest + self.recent) / 2)
        speed *= speed / (speed + self.noise / self.day)
        floor = DRY_FLOOR * self._now(pd.Series(self.rain.past).expanding().mean())

        def extra(store: DriverSeries) -> np.ndarray:
            lately = self._lately(store.past, 6)
            return (speed * np.log((store.future + floor) / (lately + floor))).cumsum(axis=1)

        stores = {"shower": 1, "wet spell": 12}
        return {name: extra(self.rain.stored(self.task, days)) for name, days in stores.items()}

    def patterns(self) -> Parts:
        """The usual season and the response to water, each scaled to how the slope goes now."""
        task, origins = self.task, self.task.origins[:, None]
        recent = (origins - self.day * np.arange(len(RECENT_WEIGHTS))[::-1]).clip(0)
        speed = self.increments.rolling(self.day).mean().to_numpy()
        usual = Season(task, self.increments.to_numpy(), SEASON_HALF_LIFE_YEARS)
        fitted = response(task, speed, self.rain, self.level, recent)
        season, season_miss = self._scaled(
            usual.at(np.hstack([recent, task.targets]), origins), speed[recent]
        )
        water, water_miss = self._scaled(fitted, speed[recent])
        excess = (speed[recent] - usual.at(recent, origins))[:, -LASTING:].min(
            axis=1, keepdims=True
        )
        season = np.where(np.isnan(season), self._fading(self.recent), season)
        water = np.where(np.isnan(water), season, water)
        fade = np.exp(-task.leads * task.record.interval_days / EXCESS_DAYS)
        miss = self.day * (season_miss + water_miss) / 2
        season, water = season.cumsum(axis=1), water.cumsum(axis=1)
        return {
            "season": season,
            "response": water,
            "lesser pattern": np.minimum(season, water),
            "disagreement": 3 * (season - water),  # enlarged, so that its weight is learned sooner
            "lasting excess": (excess.clip(0) * fade).cumsum(axis=1),
            "survey": -miss.clip(-2 * self.noise, 2 * self.noise),
        }

    def _scaled(self, pattern: np.ndarray, measured: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The pattern's future speeds times a fading gain, and its miss of the last speed.

        The gain is recent movement over the pattern's, both padded against noise. Above one it is
        the root of that: a slowing tends to last, and a surge to pass.
        """
        past, future = np.hsplit(pattern, [len(RECENT_WEIGHTS)])
        past, measured = np.where(np.isnan(past + measured), 0, [past, measured])
        padding = 0.3 * np.abs(past).mean(axis=1, keepdims=True) + 2 * self.noise / self.day
        actual, expected = (np.array([measured, past]) @ RECENT_WEIGHTS[:, None]).clip(0) + padding
        gain = np.minimum(actual / expected, np.sqrt(actual / expected))
        fade = np.exp((1 - self.task.leads) * self.task.record.interval_days / GAIN_DAYS)
        return future * gain**fade, measured[:, -1:] - gain * past[:, -1:]

    def _fading(self, speed: np.ndarray, kept: float = 0.98) -> np.ndarray:
        """Speed at each lead, if each interval keeps this share of its excess over the long run."""
        floor = self.long_run.clip(0, speed)
        return floor + (speed - floor) * kept**self.task.leads

    def _lately(self, values: np.ndarray | pd.Series, half_life: int) -> np.ndarray:
        return self._now(pd.Series(values).ewm(halflife=half_life).mean())

    def _now(self, values: np.ndarray | pd.Series) -> np.ndarray:
        return np.asarray(values)[self.task.origins, None]
