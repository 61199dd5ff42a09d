"""Simulated failures, on which the range of the time of failure is scored.

The estimator's simulator is not used. Here the ground creeps, then accelerates by Voight's law
while its speed wanders, and is read with white and correlated noise.
"""

import numpy as np
import pandas as pd

from slopecast import Record
from slopecast.datasets.simulator.draws import log_uniform, wander
from slopecast.warning.status import present_status

EXPONENTS = (1.5, 1.75, 2.0, 2.25, 2.5)
FAILURE = pd.Timestamp("2021-01-01")
DAYS = 200


def failing_slope(seed: int, exponent: float, days_left: float) -> Record:
    """Daily, 6-hourly or hourly readings that end `days_left` days before `FAILURE`."""
    rng = np.random.default_rng([9, seed])
    left = DAYS - np.arange(int((DAYS - days_left) * 24) + 1) / 24
    duration = rng.uniform(45, 120)
    speed = log_uniform(rng, 0.7, 5) * (duration / left.clip(max=duration)) ** (1 / (exponent - 1))
    speed *= np.exp(rng.uniform(0, 0.12) * wander(rng, len(left), 24 * rng.uniform(1, 5)))
    hours_apart = (24, 24, 6, 1)[seed % 4]
    moved = (np.cumsum(speed) / 24)[::-hours_apart][::-1]
    errors = rng.normal(size=len(moved)) + 0.5 * wander(rng, len(moved), 10)
    end = FAILURE - pd.Timedelta(days=left[-1])
    time = pd.date_range(
        end=end.round("h"), periods=len(moved), freq=f"{hours_apart}h", name="time"
    )
    return Record(
        pd.DataFrame({"displacement_mm": moved + log_uniform(rng, 0.3, 3) * errors}, time)
    )


def range_scores(exponent: float, seeds: range) -> dict[str, float]:
    """From 1 to 20 days ahead. A failure for which no range was given counts as not held."""
    rows = []
    for seed in seeds:
        record = failing_slope(seed, exponent, days_left=1 + seed * 7 % 20)
        if found := present_status(record, as_of=record.last_time).acceleration:
            now = record.time[-1]
            width = (found.latest - now) / (found.earliest - now)
            rows.append((found.earliest > FAILURE, found.latest < FAILURE, width))
    early, late, widths = np.transpose(rows)
    return {
        "failures": len(seeds),
        "share_given_a_range": len(rows) / len(seeds),
        "share_held": (len(rows) - early.sum() - late.sum()) / len(seeds),
        "share_before_the_range": early.sum() / len(seeds),
        "median_latest_over_earliest": np.median(widths),
    }
