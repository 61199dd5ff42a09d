"""Why a level is what it is, in a line."""

import numpy as np
import pandas as pd

UNCONFIRMED = "one reading jumped; the next will show whether the slope is moving"


def reasons(states: pd.DataFrame, limits: np.ndarray) -> np.ndarray:
    """A line for each row of `level`, `window`, `eased`, `held` and `jumped`."""

    def reason(level: int, window: float, eased: bool, held: bool, jumped: bool) -> str:
        if level == 0:
            calm = f"no sustained motion beyond both the noise and {limits[0]:.2g} mm/day"
            return UNCONFIRMED if jumped else calm
        if held:
            return f"under the bar for level {level}, which holds until the slowing is clear"
        moving = f"moving over the last {window:,.0f} readings, beyond the noise"
        rain = ", after rain such as has moved this slope before" if eased else ""
        return f"{moving} and level {level}'s limit of {limits[level - 1]:.3g} mm/day{rain}"

    rows = pd.MultiIndex.from_frame(states)
    kinds = rows.unique()
    return np.array([reason(*kind) for kind in kinds], object)[kinds.get_indexer(rows)]
