"""Unbroken runs of a condition, such as a gap, an alarm or a spell of movement."""

import numpy as np


def spells(on: np.ndarray) -> np.ndarray:
    """One row for each unbroken run of True: its first position, and the one after its last.

    >>> spells(np.array([True, True, False, True])).tolist()
    [[0, 2], [3, 4]]
    """
    return np.flatnonzero(np.diff(on, prepend=False, append=False)).reshape(-1, 2)


def spell_numbers(on: np.ndarray) -> np.ndarray:
    """Number the unbroken runs of True from 1, with 0 between them.

    >>> spell_numbers(np.array([True, True, False, True])).tolist()
    [1, 1, 0, 2]
    """
    begins = on & ~np.r_[False, on[:-1]]
    return np.cumsum(begins) * on
