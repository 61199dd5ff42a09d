"""When a station is read."""

import numpy as np

from slopecast.datasets.simulator.draws import log_uniform

SPACINGS_DAYS = {
    1 / 144: 0.04,
    1 / 48: 0.04,
    1 / 24: 0.26,
    1 / 8: 0.05,
    1 / 4: 0.05,
    1 / 2: 0.03,
    1: 0.29,
    3: 0.04,
    7: 0.06,
    12: 0.06,
    30: 0.08,
}
"""From ten minutes to a month, each with its share of the records."""
LONGEST_DAYS = 15 * 365


def reading_days(rng: np.random.Generator, spacing: float, count: int) -> np.ndarray:
    """The times of up to `count` readings, in days, with jitter, outages and changes of rate."""
    count = min(count, int(LONGEST_DAYS / spacing))
    irregular = rng.random() < (0.5 if spacing > 1 else 0.12)
    waits = spacing * rng.lognormal(0, rng.uniform(0, 0.9) if irregular else 0, count)
    if rng.random() < 0.6:
        outage = rng.random(count) < log_uniform(rng, 0.001, 0.04)
        missed = np.ceil(rng.lognormal(1, 1.6, count)).clip(max=max(3, 40 / spacing))
        waits += spacing * outage * missed
    if rng.random() < 0.1 and spacing >= 1 / 8:  # read more often in a crisis, or less after one
        waits[rng.integers(count // 3, count) :] *= rng.choice([1 / 24, 1 / 7, 1 / 3, 3, 7])
    return np.cumsum(waits) - waits[0]
