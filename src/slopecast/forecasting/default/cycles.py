"""What is usual for the time of year and the time of day, as far as each origin could know."""

import numpy as np

from slopecast.forecasting.task import Task
from slopecast.series.calendar import MONTH
from slopecast.series.daily_cycle import DailyCycle

EXCEPTIONAL = 0.5
"""A year is exceptional in a month that departs from the median by more than this share."""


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
        measured, count = np.isfinite(values), 12 * (self._month[-1] // 12 + 1)
        months = self._month[: len(values)][measured]
        with np.errstate(invalid="ignore"):
            monthly = np.bincount(months, values[measured], count) / np.bincount(
                months, None, count
            )
            typical_size = np.nancumsum(np.abs(monthly)) / np.isfinite(monthly).cumsum()
            by_year, typical_size = monthly.reshape(-1, 12), typical_size.reshape(-1, 12)
            # Row y + 1 holds each month's usual value once year y has been seen.
            self._usual = np.full((len(by_year) + 1, 12), np.nan)
            for year, latest in enumerate(by_year):
                mean = _robust_mean(by_year[: year + 1], typical_size[year], half_life_years)
                self._usual[year + 1] = np.where(np.isnan(latest), self._usual[year], mean)

    def at(self, positions: np.ndarray, known: np.ndarray) -> np.ndarray:
        """The usual values at `positions`, from the months that were complete at `known`."""
        if self._surveyed:
            return self._in(self._month[positions], self._month[known])
        month, share = np.divmod(self._phase[positions], 1)
        earlier, later = (self._in(month.astype(int) + k, self._month[known] - 1) for k in (0, 1))
        return earlier + share * (later - earlier)

    def _in(self, month: np.ndarray, last_known: np.ndarray) -> np.ndarray:
        return self._usual[(last_known - month % 12) // 12 + 1, month % 12]


def _robust_mean(by_year: np.ndarray, typical_size: np.ndarray, half_life: float) -> np.ndarray:
    """For each month, the fading mean of its years, each pulled to within a limit of the median."""
    seen, ranked = np.isfinite(by_year), np.sort(by_year, axis=0)  # missing years sort last
    count, months = seen.sum(axis=0), np.arange(12)
    median = (ranked[(count - 1) // 2, months] + ranked[count // 2, months]) / 2
    limit = EXCEPTIONAL * (np.abs(median) + typical_size / 2)
    weights = seen * 0.5 ** (np.arange(len(by_year))[::-1, None] / half_life)
    return np.nansum(weights * by_year.clip(median - limit, median + limit), 0) / weights.sum(0)


def daily_cycle(task: Task) -> tuple[np.ndarray, np.ndarray]:
    """The instrument's daily swing in mm: at each reading, and at each target."""
    record, time = task.record, task.time
    cycle = DailyCycle(record.displacement, record.interval)
    ahead = cycle.at(time[task.targets.ravel()], time[task.origins.repeat(task.horizon)])
    return cycle.at(record.time, record.time), ahead.reshape(task.targets.shape)
