"""The random draws that the simulator's parts share."""

import numpy as np

from slopecast.series.reservoir import linear_reservoir


def log_uniform(rng: np.random.Generator, low: float, high: float) -> float:
    """A number for which each factor of ten between `low` and `high` is as likely."""
    return float(low * (high / low) ** rng.random())


def wander(rng: np.random.Generator, count: int, memory_steps: float) -> np.ndarray:
    """Noise of unit variance that forgets its past in `memory_steps`."""
    shocks = rng.normal(size=count) / np.sqrt(np.tanh(0.5 / memory_steps))
    shocks[0] = rng.normal()
    return linear_reservoir(shocks, memory_steps)
