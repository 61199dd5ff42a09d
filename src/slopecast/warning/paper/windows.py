"""Sliding windows over a record, and how each protocol splits them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from slopecast.errors import TooShort
from slopecast.records.record import Record
from slopecast.series.calendar import DAY
from slopecast.series.velocity import window_velocity

PAPER_WINDOW = 48
SHORTEST_WINDOW = 19
"""The readings that the networks' 18 changes of displacement need."""
TRAINING_WINDOWS = 7
"""The paper's window suits a training span that is over this many times as long."""
FEWEST_WINDOWS = 30
"""K-means tries up to ten states, which takes a few training windows for each."""


@dataclass(frozen=True)
class Windows:
    """Every window of a record, named by the time at which it ends."""

    displacement: pd.Series
    size: int
    motion: pd.DataFrame
    """Velocity and acceleration of each window that holds enough readings."""
    sampled: pd.DatetimeIndex
    """The windows `step` apart, which are the ones learned from and scored."""
    learned: pd.DatetimeIndex
    """Those of them that K-means may see."""


def suited_size(training: Record) -> int:
    """The paper's window where readings are many and under 12 hours apart; else the least."""
    frequent = training.interval < DAY / 2
    long_enough = training.displacement.count() > TRAINING_WINDOWS * PAPER_WINDOW
    return PAPER_WINDOW if frequent and long_enough else SHORTEST_WINDOW


def paper_windows(record: Record, size: int, step: int) -> Windows:
    """Paper protocol: gaps are bridged by straight lines, and K-means sees every window."""
    bridged = record.displacement.interpolate(limit_area="inside")
    return _windows(record, bridged, size, step, record.time[-1])


def forward_windows(record: Record, size: int, step: int, train_until: pd.Timestamp) -> Windows:
    """Forward protocol: gaps stay gaps, and K-means sees the windows up to `train_until`."""
    return _windows(record, record.despiked, size, step, train_until)


def both_windows(
    record: Record, size: int, step: int, train_until: pd.Timestamp
) -> dict[str, Windows]:
    """The windows of each protocol."""
    return {
        "paper": paper_windows(record, size, step),
        "forward": forward_windows(record, size, step, train_until),
    }


def random_split(windows: Windows, test_share: float, seed: int) -> tuple[pd.Index, pd.Index]:
    """Training and test windows as the paper is assumed to draw them: overlapping, at random."""
    count = len(windows.sampled)
    tested = np.random.default_rng(seed).permutation(count) < test_share * count
    return windows.sampled[~tested], windows.sampled[tested]


def time_split(windows: Windows) -> tuple[pd.Index, pd.Index]:
    """The learned windows, and the later ones that share no reading with them."""
    position = windows.displacement.index.get_indexer(windows.sampled)
    return windows.learned, windows.sampled[
        position >= position[len(windows.learned) - 1] + windows.size
    ]


def _windows(
    record: Record, displacement: pd.Series, size: int, step: int, learn_until: pd.Timestamp
) -> Windows:
    velocity = window_velocity(displacement, size, record.interval_days)
    half = window_velocity(displacement, size // 2, record.interval_days)
    acceleration = half.diff(size // 2) / (size // 2 * record.interval_days)
    motion = pd.DataFrame(
        {"velocity_mm_per_day": velocity, "acceleration_mm_per_day2": acceleration.fillna(0.0)}
    )
    motion = motion[record.displacement.notna() | displacement.notna()].dropna()
    motion = motion.loc[motion.index.intersection(record.time[size - 1 :])]
    sampled = motion.index.intersection(record.time[size - 1 :: step])
    learned = sampled[sampled <= learn_until]
    if len(learned) < FEWEST_WINDOWS:
        raise TooShort(
            f"K-means needs {FEWEST_WINDOWS} training windows of {size} readings, "
            f"and there are {len(learned)}"
        )
    return Windows(displacement, size, motion, sampled, learned)
