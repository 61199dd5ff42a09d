"""The chance that the ground moves faster than a limit, and whether it is speeding up."""

import numpy as np
import pandas as pd

from slopecast.motion.features import Features
from slopecast.motion.network import OUTPUTS, chances
from slopecast.motion.track import FEWEST_READINGS, Track
from slopecast.motion.windows import SIZES, Window, windows

BLOCK = 24
FREQUENT_DAYS = 1 / 48
"""Readings closer than this are also judged in blocks, since the network's longest window then
spans too short a time to show slow movement."""
ROWS_AT_ONCE = 20_000
"""Bounds the memory that the network's inputs take."""


class Estimator:
    """The trained network's view of one track. It reads no value later than the one it judges."""

    def __init__(self, track: Track, measured: list[Window], wetness: np.ndarray | None) -> None:
        self._count = len(track)
        self._features = Features(track, measured, wetness)
        self._frequent = track.spacing < FREQUENT_DAYS
        self._in_blocks: Estimator | None = None
        if self._frequent.any() and len(track) >= BLOCK * FEWEST_READINGS:
            whole = len(track) // BLOCK * BLOCK
            days, mm = (x[:whole].reshape(-1, BLOCK) for x in (track.days, track.mm))
            blocks = Track.of(np.median(days, axis=1), np.median(mm, axis=1))
            wetness = None if wetness is None else wetness[BLOCK - 1 :: BLOCK]
            self._in_blocks = Estimator(blocks, windows(blocks)[: len(SIZES)], wetness)

    def above(self, limit_mm_per_day: float, wanted: np.ndarray | None = None) -> pd.DataFrame:
        """At each reading, the chances `exceeds`, `accelerating` and `slowing`.

        They are zero for the first few readings, and for those that are not `wanted`.
        """
        wanted = np.full(self._count, True) if wanted is None else wanted
        rows = np.flatnonzero(wanted & (np.arange(self._count) >= FEWEST_READINGS - 1))
        found = np.zeros((self._count, len(OUTPUTS)))
        for first in range(0, len(rows), ROWS_AT_ONCE):
            some = rows[first : first + ROWS_AT_ONCE]
            inputs = (
                self._features.of_readings(some),
                self._features.of_limit(some, limit_mm_per_day),
            )
            found[some] = chances(np.hstack(inputs))
        if self._in_blocks:
            last_whole_block = ((np.arange(self._count) + 1) // BLOCK - 1).clip(0)
            coarse = self._in_blocks.above(limit_mm_per_day).to_numpy()[last_whole_block]
            surer = wanted & self._frequent & (coarse[:, 0] > found[:, 0]) & (found[:, 0] < 0.99)
            found[surer] = coarse[surer]
        return pd.DataFrame(found, columns=list(OUTPUTS))
