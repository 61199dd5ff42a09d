"""What the method has found at each reading, and the words for it."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from slopecast.motion.velocity import Velocity
from slopecast.series.words import duration, number, speed

OK = "ok"


class Findings:
    """A level, a condition and a reason for each reading. Each rule may raise or withhold a level.

    No rule can lower one. A reason is a function that words it for the reading at a position.
    """

    def __init__(self, level: np.ndarray, reason: Callable[[int], str]) -> None:
        self.level = level.astype(float)
        self.condition = np.full(len(level), OK, object)
        self.reason = np.array([reason(at) for at in range(len(level))], object)

    def at_least(
        self, level: np.ndarray, reason: Callable[[int], str], condition: str = OK
    ) -> None:
        """Raise the level to `level` wherever it is lower."""
        raised = level > np.nan_to_num(self.level)
        self.level[raised] = level[raised]
        self.explain(raised, reason, condition)

    def not_calm(self, doubted: np.ndarray, reason: Callable[[int], str], condition: str) -> None:
        """Give no level in place of level 0."""
        withheld = doubted & (self.level == 0)
        self.level[withheld] = np.nan
        self.explain(withheld, reason, condition)

    def explain(self, chosen: np.ndarray, reason: Callable[[int], str], condition: str) -> None:
        """Set the reason and the condition at the `chosen` readings."""
        self.condition[chosen] = condition
        self.reason[chosen] = [reason(at) for at in np.flatnonzero(chosen).tolist()]

    def as_frame(self) -> pd.DataFrame:
        """One row for each reading."""
        return pd.DataFrame(vars(self))


def moved(velocity: Velocity, at: int, direction: str = "") -> str:
    """The movement at one reading, as a sentence that can be checked against the readings."""
    # Python rounds its own floats several times faster than NumPy's, and each reading has a reason.
    mm, days = velocity.moved_mm.item(at), velocity.days.item(at)
    distance = f"{number(abs(mm))} mm {direction}" if direction else f"{number(mm)} mm"
    mm_per_day = (abs(mm) if direction else mm) / days
    return f"Moved {distance} in {duration(days)} ({speed(mm_per_day)})."
