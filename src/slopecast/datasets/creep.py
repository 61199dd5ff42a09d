"""The physical law behind the simulated slopes: water raises pore pressure, which drives creep."""

import numpy as np
import pandas as pd

from slopecast.series.reservoir import linear_reservoir


def monsoon_rain(days: pd.DatetimeIndex, annual_mm: float, rng: np.random.Generator) -> np.ndarray:
    """Daily rain in runs of wet days, most of it from April to October."""
    season = np.exp(-0.5 * ((days.day_of_year.to_numpy() - 190) / 70) ** 2)
    weather = linear_reservoir(rng.normal(size=len(days)), 1.5) / np.sqrt(np.tanh(1 / 3))
    wet = weather > 0.9 - 0.8 * season
    rain = wet * rng.gamma(0.7, 0.3 + season)
    return rain * annual_mm / (365.25 * rain.mean())


def rain_pressure(rain: np.ndarray, soak_steps: float, drain_steps: float) -> np.ndarray:
    """Pore pressure from rain that soaks down and then drains, in mm of stored water.

    The store drains faster the fuller it is, dp/dt = q - (p/τ)(1 + p/150 mm), so the response
    is not a linear filter of the rain.
    """
    pressure, stored = np.empty(len(rain)), 0.0
    for step, inflow in enumerate(linear_reservoir(rain, soak_steps).tolist()):
        stored = (stored + inflow) / (1 + (1 + stored / 150) / drain_steps)
        pressure[step] = stored
    return pressure


def viscous_creep(overstress: np.ndarray) -> np.ndarray:
    """Relative speed of a shear zone that rests below its yield stress: max(overstress, 0)^1.5."""
    return np.maximum(overstress, 0) ** 1.5
