"""What every learner of the periodic part is given, and what it returns."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Samples:
    """Scaled inputs and targets in time order: `training` rows, then the validation rows."""

    inputs: np.ndarray
    targets: np.ndarray
    training: int
    fitting: int
    """The rows for the last fit, once tuned: the training rows in the paper, all rows forward."""


@dataclass(frozen=True)
class Fit:
    """A tuned learner, and its best validation RMSE after each round of tuning."""

    predict: Callable[[np.ndarray], np.ndarray]
    progress: np.ndarray
    round_name: str = "Round of the optimiser"
