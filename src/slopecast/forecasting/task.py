"""What every forecasting model is asked, and what it answers."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from slopecast.records.record import Record


@dataclass(frozen=True)
class Task:
    """Forecast `horizon` intervals from each origin, using no later displacement."""

    record: Record
    origins: np.ndarray
    """Rising positions in `record.time`. Those before `start` serve to size the intervals."""
    horizon: int
    start: int
    """The first scored origin. Costly models count their refits from here."""
    step: int = 1
    drivers_observed: bool = False
    """Whether the model may read rain and level up to the time it forecasts."""


Model = Callable[[Task], np.ndarray]
"""Displacement in mm, one row per origin and one column per lead; NaN where it cannot tell."""
