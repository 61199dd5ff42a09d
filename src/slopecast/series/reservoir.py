"""The linear reservoir, which gives antecedent rainfall, and the head that lags a water level."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike


def linear_reservoir(inflow: ArrayLike, recession_steps: float) -> np.ndarray:
    """The store sᵢ = k sᵢ₋₁ + (1 - k) inflowᵢ, with k = exp(-1 / `recession_steps`).

    It starts in equilibrium with the first inflow. Each column of a table is a store of its own.

    >>> linear_reservoir([8.0, 0, 0], 1 / np.log(2)).round(9).tolist()
    [8.0, 4.0, 2.0]
    """
    table = pd.DataFrame(np.asarray(inflow, float))
    store = table.ewm(alpha=1 - np.exp(-1 / recession_steps), adjust=False).mean()
    return store.to_numpy().reshape(np.shape(inflow))
