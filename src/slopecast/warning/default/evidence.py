"""The strongest sign of present motion that any window gives."""

import numpy as np
import pandas as pd

from slopecast.records.past import resolution
from slopecast.records.record import Record
from slopecast.warning.default.scales import scales

DRY_ERRORS, DRY_UPHILL = 6.0, 1.6
WET_ERRORS, WET_UPHILL = 3.0, 1.0
SLOWDOWN_ERRORS = 1.5
PRECISE_STRENGTH = 2.0


def evidence(record: Record, creep: float, wet: np.ndarray, least_mm: float) -> pd.DataFrame:
    """How far motion stands above the noise: `strength`, `wet_strength`, `speed` and `window`.

    Strength is (v - creep) / max(6 errors, 1.6 uphill) at the window where it is greatest, so 1
    is the bar. `wet_strength` uses max(3 errors, 1 uphill) where the ground is `wet`. A window
    counts if it moved `least_mm` and three steps of the sensor, and at no more than shorter
    windows allow, so that motion which has ended soon stops counting. `speed`, in mm/day, comes
    from the shortest window that is twice over the bar, or else from the strongest.
    """
    least_travel = np.maximum(least_mm, 3 * resolution(record).to_numpy())
    strength, wet_strength, speed, window = np.full((4, len(record.time)), np.nan)
    ceiling = np.full(len(record.time), np.inf)
    for scale in scales(record):
        velocity = np.minimum(scale.velocity, ceiling)
        travel = velocity * (scale.window - 1) * record.interval_days
        excess = np.where(travel < least_travel, 0.0, velocity - creep)
        error = np.maximum(scale.error, 1e-9)
        dry = excess / np.maximum(DRY_ERRORS * error, DRY_UPHILL * scale.uphill)
        eased = excess / np.maximum(WET_ERRORS * error, WET_UPHILL * scale.uphill)
        better = ~np.isnan(dry) & ~(strength >= np.minimum(dry, PRECISE_STRENGTH))
        speed[better], window[better] = velocity[better], scale.window
        strength = np.fmax(strength, dry)
        wet_strength = np.fmax(wet_strength, np.where(wet, eased, dry))
        if scale.window > 3:  # the lesser of two steps is no upper bound
            ceiling = np.fmin(ceiling, scale.velocity + SLOWDOWN_ERRORS * scale.error)
    columns = {"strength": strength, "wet_strength": wet_strength, "speed": speed, "window": window}
    return pd.DataFrame(columns, record.time)
