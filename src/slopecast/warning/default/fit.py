"""A trailing slope that one step, such as an antenna offset, cannot produce."""

from typing import NamedTuple

import numpy as np


class Fit(NamedTuple):
    """A line through each trailing window. White noise σ gives the slope an error σ / leverage."""

    slope: np.ndarray
    leverage: np.ndarray
    scatter: np.ndarray


def steady_fit(values: np.ndarray, window: int) -> Fit:
    """Fit x = a + bt to each trailing window; where a step fits better, x = a + bt + c·[t ≥ k].

    A spike or a burst near either end looks like a step too. A step inside an outage is favoured
    by the outage's share of the window, as nothing was seen of how it came about.
    NaN where a window has fewer than four readings or does not end in one.

    >>> steady_fit(np.array([0.0, 1, 2, 53, 54, 55]), 6).slope[-1].round(6).item()
    1.0
    """
    padded = np.r_[np.full(window - 1, np.nan), values]

    def readings(age: int) -> tuple[np.ndarray, np.ndarray]:
        x = padded[window - 1 - age : len(padded) - age] - values
        known = ~np.isnan(x)
        return known, np.where(known, x, 0.0)

    count, sum_t, sum_x, tt, tx, xx = np.zeros((6, len(values)))
    for age in range(window):
        known, x = readings(age)
        count += known
        sum_t -= age * known
        sum_x += x
        tt += age**2 * known
        tx -= age * x
        xx += x * x
    count[count < 4] = np.nan
    mean_t, mean_x = sum_t / count, sum_x / count
    tt, tx, xx = tt - mean_t * sum_t, tx - mean_t * sum_x, xx - mean_x * sum_x

    # The best step so far has to explain more than the line does; s is its indicator.
    explained = tx * tx / tt
    after, gap, ts, xs, step_tt, step_tx, step_xx = np.zeros((7, len(values)))
    for age in range(window - 1):
        known, x = readings(age)
        after += known
        gap = (gap + 1) * ~known
        ts -= known * (age + mean_t)
        xs += x - known * mean_x
        ss = np.where(after < count, after * (1 - after / count), np.nan)
        merit = xs * xs / ss * (1 + gap / window)
        better = np.flatnonzero(merit > explained)
        t_part, x_part, norm = ts[better], xs[better], ss[better]
        explained[better], step_xx[better] = merit[better], x_part**2 / norm
        step_tt[better], step_tx[better] = t_part**2 / norm, t_part * x_part / norm
    tt, tx, xx = tt - step_tt, tx - step_tx, xx - step_xx
    freedom = count - 2 - (step_xx > 0)
    return Fit(tx / tt, np.sqrt(tt), np.sqrt(np.maximum(xx - tx * tx / tt, 0) / freedom))
