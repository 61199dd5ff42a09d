"""The 29 inputs of the networks, and their screening by grey relational grade (section 3.4)."""

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view

from slopecast.records.record import Record
from slopecast.series.calendar import DAY
from slopecast.warning.paper.settings import Classification
from slopecast.warning.paper.windows import Windows

RAIN_DAYS = 7
DECAYS = (1.0, 0.8, 0.6, 0.4)
CHANGES = 18
"""The paper's inputs: 7 totals of rain, 4 of effective rain, and 18 changes of displacement."""


def effective_rain(daily: np.ndarray, decay: float) -> np.ndarray:
    """The largest Σ decayⁱ Rᵢ within a run of rainy days, i counting back through the run.

    Rows of `daily` are days, oldest first. A dry day ends a run.

    >>> effective_rain(np.array([[10.0], [20.0], [0.0], [24.0]]), 0.5)
    array([25.])
    """
    run, largest = np.zeros((2, daily.shape[1]))
    for rain in daily:
        run = (rain + decay * run) * (rain > 0)
        largest = np.maximum(largest, run)
    return largest


def network_inputs(record: Record, windows: Windows, settings: Classification) -> pd.DataFrame:
    """Rain over 1 to 7 days, effective rain, and 18 changes of displacement, for every window.

    Rain that was not measured leaves its inputs NaN. Without daily rain there are only the 18.
    """
    ends = record.time.get_indexer(windows.motion.index)
    held, starts = windows.displacement.ffill().to_numpy(), ends - windows.size + 1
    taken = sliding_window_view(held, CHANGES + 1)[
        ends - CHANGES if settings.changes == "latest" else starts
    ]
    before = taken[:, :-1] if settings.changes_from == "previous" else held[starts, None]
    moved = taken[:, 1:] - before
    columns = {f"change {count + 1}": moved[:, count] for count in range(CHANGES)}
    if "rain_mm" in record.readings and (record.rain_interval or record.interval) <= DAY:
        columns = _rain_inputs(record, ends) | columns
    return pd.DataFrame(columns, windows.motion.index)


def _rain_inputs(record: Record, ends: np.ndarray) -> dict[str, np.ndarray]:
    day = record.steps(DAY)
    last_day = record.readings["rain_mm"].rolling(day).sum().round(6).to_numpy()
    lagged = ends - day * np.arange(RAIN_DAYS)[:, None]
    daily = np.where(lagged >= 0, last_day[lagged.clip(0)], np.nan)
    totals = {f"rain {back + 1} d": total for back, total in enumerate(daily.cumsum(axis=0))}
    return totals | {f"effective {decay}": effective_rain(daily[::-1], decay) for decay in DECAYS}


def grey_grades(reference: pd.Series, factors: pd.DataFrame, resolution: float = 0.5) -> pd.Series:
    """Deng's grade of each factor: the mean of (Δmin + ρ Δmax) / (Δ + ρ Δmax).

    Δ is the distance between factor and reference once each is divided by its mean. A factor
    whose mean is zero has no grade.
    """
    scaled = factors / factors.mean().replace(0.0, np.nan)
    distance = scaled.sub(reference / reference.mean(), axis="index").abs()
    least, slack = distance.min().min(), resolution * distance.max().max()
    return ((least + slack) / (distance + slack)).mean()


def screening(
    reference: pd.Series, factors: pd.DataFrame, resolution: float, minimum: float, seed: int
) -> pd.DataFrame:
    """Each factor's `grade`, whether it is `kept`, and its grade once `shuffled` in time."""
    grade = grey_grades(reference, factors, resolution)
    shuffled = factors.sample(frac=1, random_state=seed).set_axis(factors.index)
    return pd.DataFrame(
        {
            "grade": grade,
            "shuffled": grey_grades(reference, shuffled, resolution),
            "kept": grade > minimum,
        }
    ).rename_axis("input")
