"""The strongest sign of present motion that any window gives."""

import numpy as np
import pandas as pd

from slopecast.records.record import Record
from slopecast.series.noise import resolution
from slopecast.warning.default.scales import scales

DRY_ERRORS, DRY_UPHILL = 6.0, 1.6
WET_ERRORS, WET_UPHILL = 3.0, 1.0
SLOWDOWN_ERRORS, CLEAR_SLOWDOWN_ERRORS = 0.8, 3.0
PRECISE_STRENGTH = 2.0


def evidence(record: Record, creep: float, wet: np.ndarray, least_mm: float) -> pd.DataFrame:
    """How far motion stands above the noise: `strength`, `wet_strength`, `speed` and `window`.

    Strength is (v - creep) / max(6 errors, 1.6 uphill) at the window where it is greatest, so 1
    is the bar. `wet_strength` uses max(3 errors, 1 uphill) where the ground is `wet`. The bar is
    never under `least_mm` or three steps of the sensor across the window. v is at most what shorter
    windows allow, so that motion which has ended soon stops counting. `speed`, in mm/day, comes
    from the shortest window that is twice over the bar, or else from the strongest.
    """
    least_travel = (3 * resolution(record.displacement).to_numpy()).clip(least_mm)
    strength, wet_strength, speed, window, precision = np.full((5, len(record.time)), np.nan)
    ceiling = clear_ceiling = np.full(len(record.time), np.inf)
    for scale in scales(record):
        velocity = np.minimum(scale.velocity, ceiling)
        least = least_travel / ((scale.window - 1) * scale.spacing * record.interval_days)
        dry, eased = (
            (velocity - creep) / np.maximum(errors * scale.error, uphill * scale.uphill).clip(least)
            for errors, uphill in ((DRY_ERRORS, DRY_UPHILL), (WET_ERRORS, WET_UPHILL))
        )
        # The lesser of two long steps lags a rising speed, so any clear fit is preferred to it.
        merit = np.minimum(dry, PRECISE_STRENGTH if scale.fitted or scale.window == 3 else 1.0)
        better = ~np.isnan(merit) & ~(precision >= merit)
        precision = np.fmax(precision, merit)
        speed[better] = np.minimum(scale.velocity, clear_ceiling)[better]
        window[better] = scale.window
        strength = np.fmax(strength, dry)
        wet_strength = np.fmax(wet_strength, np.where(wet, eased, dry))
        if scale.fitted:  # the lesser of two steps is no upper bound
            seen = scale.velocity.clip(creep)
            ceiling = np.fmin(ceiling, seen + SLOWDOWN_ERRORS * scale.error)
            clear_ceiling = np.fmin(clear_ceiling, seen + CLEAR_SLOWDOWN_ERRORS * scale.error)
    columns = {"strength": strength, "wet_strength": wet_strength, "speed": speed, "window": window}
    return pd.DataFrame(columns, record.time)
