"""What is usual for the time of year and the time of day, as far as each origin could know."""

import numpy as np
import pandas as pd

from slopecast.forecasting.task import Task
from slopecast.records.record import DAY, MONTH

EXCEPTIONAL = 0.5
CYCLE_DAYS = 30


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
        monthly = pd.Series(values).groupby(self._month[: len(values)]).mean().dropna()
        months, means = monthly.index.to_numpy(), monthly.to_numpy()
        table = np.full((self._month[-1] + 2, 12), np.nan)
        for count, month in enumerate(months, 1):
            same = (months <= month) & (months % 12 == month % 12)
            middle = np.median(means[same])
            limit = EXCEPTIONAL * (abs(middle) + np.abs(means[:count]).mean() / 2)
            table[month + 1, month % 12] = np.average(
                means[same].clip(middle - limit, middle + limit),
                weights=0.5 ** ((month - months[same]) / 12 / half_life_years),
            )
        self._before_month = pd.DataFrame(table).ffill().to_numpy()

    def at(self, positions: np.ndarray, known: np.ndarray) -> np.ndarray:
        """The usual values at `positions`, from the months that were complete at `known`."""
        if self._surveyed:
            return self._before_month[self._month[known] + 1, self._month[positions] % 12]
        month, share = np.divmod(self._phase[positions], 1)
        earlier, later = (
            self._before_month[self._month[known], (month.astype(int) + k) % 12] for k in (0, 1)
        )
        return earlier + share * (later - earlier)


def daily_cycle(task: Task) -> tuple[np.ndarray, np.ndarray]:
    """The instrument's daily swing in mm: at each reading, and at each target.

    It is the median departure of each hour from the centred daily mean, over the month that ended
    two days earlier. Zero unless there are at least four readings a day.
    """
    record, time = task.record, task.time
    position, per_day = record.displacement, record.steps(DAY)
    if per_day < 4:
        return np.zeros(len(position)), np.zeros(task.targets.shape)
    swing = position - position.rolling(per_day, round(0.8 * per_day), center=True).mean()
    day, hour = np.asarray((time - time[0].normalize()).days), time.hour.to_numpy()
    read = np.arange(len(position))
    by_hour = swing.groupby([day[read], hour[read]]).mean().unstack().reindex(columns=range(24))
    usual = by_hour.rolling(CYCLE_DAYS, min_periods=7).median().shift(2)
    table = usual.sub(usual.mean(axis=1), axis=0).fillna(0).to_numpy()
    return table[day[read], hour[read]], table[day[task.origins, None], hour[task.targets]]
