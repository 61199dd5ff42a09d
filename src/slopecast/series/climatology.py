"""What a series has been at the same time of year, as far as could be known at each time."""

from collections.abc import Callable

import numpy as np
import pandas as pd


class Climatology:
    """The average of a series in each phase of the year, such as each calendar month.

    `phases` numbers the phase of each value. `average` gets one phase's values, indexed by their
    positions, and returns their average as it stood after each. By default it is the mean.

    >>> rain = Climatology([10.0, 1, 30, 3], phases=[0, 1, 0, 1])
    >>> rain.at(phases=np.array([0, 0, 1]), known=np.array([1, 3, 0])).tolist()
    [10.0, 20.0, nan]
    """

    def __init__(
        self,
        values: np.ndarray | pd.Series | list[float],
        phases: np.ndarray | list[int],
        average: Callable[[pd.Series], pd.Series] | None = None,
    ) -> None:
        series = pd.Series(np.asarray(values, float))
        self._length = len(series)
        measured = series.dropna()
        phase = np.asarray(phases, int)[measured.index]
        if average is None:
            running = measured.groupby(phase).cumsum() / (measured.groupby(phase).cumcount() + 1)
        else:
            running = measured.groupby(phase).transform(average)
        # Sorted by phase and then by time, so that one search finds a phase's latest average.
        keys = phase * self._length + measured.index.to_numpy()
        order = keys.argsort()
        self._keys = np.r_[-1, keys[order]]
        self._averages = np.r_[np.nan, running.to_numpy()[order]]

    def at(self, phases: np.ndarray, known: np.ndarray) -> np.ndarray:
        """The average in each of `phases` from the values up to position `known`; else NaN."""
        first_key = phases * self._length
        last_key = first_key + np.minimum(known, self._length - 1)
        latest = self._keys.searchsorted(last_key, "right") - 1
        return np.where(self._keys[latest] >= first_key, self._averages[latest], np.nan)
