"""What is usual for the time of year and the time of day, as far as each origin could know."""

import numpy as np
import pandas as pd

from slopecast.forecasting.task import Task
from slopecast.series.calendar import MONTH
from slopecast.series.climatology import Climatology
from slopecast.series.daily_cycle import DailyCycle

EXCEPTIONAL = 0.5


class Season:
    """The usual value of a series in each calendar month.

    It is the mean over past years, with older years fading, after each year has been pulled to
    within a limit of the median: one exceptional year does not become the norm.
    """

    def __init__(self, task: Task, values: np.ndarray, half_life_years: float) -> None:
        time = task.time
        self._surveyed = task.record.interval >= MONTH
        self._month = np.asarray(12 * (time.year - time.year[0]) + time.month - 1)
        self._phase = self._month + np.asarray((time.day - 0.5) / time.days_in_month) - 0.5
        monthly = pd.Series(values).groupby(self._month[: len(values)]).mean()
        monthly = monthly.reindex(range(self._month[-1] + 1))
        typical_size = monthly.abs().expanding().mean().to_numpy()

        def robust_mean(same_month: pd.Series) -> pd.Series:
            months, means = same_month.index.to_numpy(), same_month.to_numpy()
            averages = []
            for count, month in enumerate(months, 1):
                middle = np.median(means[:count])
                limit = EXCEPTIONAL * (abs(middle) + typical_size[month] / 2)
                weights = 0.5 ** ((month - months[:count]) / 12 / half_life_years)
                pulled_in = means[:count].clip(middle - limit, middle + limit)
                averages.append(np.average(pulled_in, weights=weights))
            return pd.Series(averages, same_month.index)

        self._climatology = Climatology(monthly, monthly.index.to_numpy() % 12, robust_mean)

    def at(self, positions: np.ndarray, known: np.ndarray) -> np.ndarray:
        """The usual values at `positions`, from the months that were complete at `known`."""
        if self._surveyed:
            return self._climatology.at(self._month[positions] % 12, self._month[known])
        month, share = np.divmod(self._phase[positions], 1)
        earlier, later = (
            self._climatology.at((month.astype(int) + k) % 12, self._month[known] - 1)
            for k in (0, 1)
        )
        return earlier + share * (later - earlier)


def daily_cycle(task: Task) -> tuple[np.ndarray, np.ndarray]:
    """The instrument's daily swing in mm: at each reading, and at each target."""
    record, time = task.record, task.time
    cycle = DailyCycle(record.displacement, record.interval)
    ahead = cycle.at(time[task.targets.ravel()], time[task.origins.repeat(task.horizon)])
    return cycle.at(record.time, record.time), ahead.reshape(task.targets.shape)
