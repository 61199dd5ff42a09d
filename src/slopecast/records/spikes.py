"""Noise and spikes seen in hindsight. `past.py` has what a model may use."""

import numpy as np
import pandas as pd

from slopecast.records.past import MAD_TO_SIGMA, SPIKE_SIGMAS
from slopecast.records.repairs import Repairs


def noise(values: np.ndarray) -> float:
    """σ of one reading from the median second difference, and at least half the smallest step."""
    steps = np.abs(np.diff(values))
    resolution = steps[steps > 1e-6].min() if (steps > 1e-6).any() else 0.0
    bends = np.median(np.abs(np.diff(values, 2))) if len(values) > 2 else 0.0
    return float(max(bends * MAD_TO_SIGMA / np.sqrt(6), resolution / 2))


def running_median(values: np.ndarray, size: int) -> np.ndarray:
    """A centred median that leaves a monotonic series as it is."""
    padded = np.pad(values, size // 2, mode="edge")
    return np.median(np.lib.stride_tricks.sliding_window_view(padded, size), axis=1)


def note_spikes(displacement: pd.Series, repairs: Repairs) -> None:
    """Flag each reading that stands far off the median of the five around it.

    Readings that only rise equal that median, so no acceleration or step is ever a spike.
    """
    known = displacement.dropna()
    course = pd.Series(running_median(known.to_numpy(), 5), known.index)
    pace = (course.shift(-1) - course.shift(1)).abs().fillna(0)
    height = known - course
    spikes = height[height.abs() > SPIKE_SIGMAS * noise(known.to_numpy()) + pace + 1e-6]
    repairs.note(spikes.index, "displacement_mm", "spike", spikes.to_numpy())
