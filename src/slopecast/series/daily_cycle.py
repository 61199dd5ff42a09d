"""The daily swing that temperature and satellite geometry add to an instrument's readings."""

import numpy as np
import pandas as pd

from slopecast.series.calendar import DAY, HOUR, steps_in

FEWEST_READINGS_A_DAY = 4
"""Fewer readings cannot trace a daily wave."""
MEMORY_DAYS = 30
"""About a month: long enough to average the weather, short enough to follow the seasons."""
FEWEST_DAYS = 7


class DailyCycle:
    """The median departure of each hour from the centred daily mean, over an earlier month.

    A centred mean looks half a day ahead, so that month ends two days before the time asked for.
    """

    def __init__(self, displacement: pd.Series, interval: pd.Timedelta) -> None:
        time, per_day = displacement.index, steps_in(DAY, interval)
        self._first_day, self._interval = time[0].normalize(), interval
        self._by_day_and_hour = np.zeros((1, 24))
        if per_day < FEWEST_READINGS_A_DAY:
            return
        daily_mean = displacement.rolling(per_day, round(0.8 * per_day), center=True).mean()
        if per_day % 2 == 0:  # an even window is half a step off centre, which creep would show
            daily_mean = (daily_mean + daily_mean.shift(-1)) / 2
        departure = (displacement - daily_mean).groupby([self._day(time), time.hour]).mean()
        by_hour = departure.unstack().reindex(columns=range(24))
        cycle = by_hour.rolling(MEMORY_DAYS, min_periods=FEWEST_DAYS).median().shift(2)
        self._by_day_and_hour = cycle.sub(cycle.mean(axis=1), axis=0).fillna(0).to_numpy()

    def at(self, times: pd.DatetimeIndex, known: pd.DatetimeIndex) -> np.ndarray:
        """The swing in mm at each of `times`, as it could be estimated at each of `known`."""
        day = self._day(known).clip(0, len(self._by_day_and_hour) - 1)
        if self._interval >= HOUR:
            return self._by_day_and_hour[day, times.hour]
        # More frequent readings lie between the hours, whose means stand for their middles.
        hours = (times - times.normalize() - (HOUR - self._interval) / 2) / HOUR
        hour, share = np.divmod(np.asarray(hours), 1)
        before, after = (self._by_day_and_hour[day, (hour.astype(int) + k) % 24] for k in (0, 1))
        return before + share * (after - before)

    def _day(self, times: pd.DatetimeIndex) -> np.ndarray:
        return np.asarray((times - self._first_day).days)
