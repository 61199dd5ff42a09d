"""Whether one model beats another: the one test behind that word in every report.

It is a block sign-flip test on the difference of two models' losses. The test span is cut into
blocks of time. If the models are equally good, each block's difference is as likely to have the
other sign. The p-value is the share of all ways to flip those signs that give a total as large as
the real one. No distribution is assumed, so one wild summer neither makes nor hides a win.
"""

import math
from collections.abc import Mapping
from functools import cache

import numpy as np
import pandas as pd

from slopecast.series.rounding import rounded

SIGNIFICANCE = 0.05
MOST_BLOCKS = 16
"""Few enough to try every flip, and to put a whole episode of a long span into one block."""
SAFE_OVERLAPS, TIGHT_OVERLAPS = 4, 2
"""Forecasts that overlap share their errors, across the edges of blocks too. So a block is this
many times as long as the overlap, where the span has room and where it has little. Simulated
models of equal skill then differ by chance 3 to 7% of the time."""
CLEAR_WIN = SIGNIFICANCE / 10
"""With too few blocks for so small a p, one block that goes the other way spoils any win."""

BEATS, LOSES, CHANCE, TOO_SHORT = "beats", "loses to", "cannot be told from", "too short to tell"


def time_blocks(origins: pd.Series, targets: pd.Series, rivals: int = 1) -> np.ndarray:
    """The block of each forecast, from the time it was made and the time it was for.

    All forecasts of one origin share a block, whatever their lead or station. So stations that
    share their weather do not count as independent evidence. Where forecasts overlap, blocks are
    as long as they can be while there are enough of them to beat this many rivals.

    >>> months = pd.Series(range(13))
    >>> time_blocks(months, months + 2).tolist()
    [0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 5]
    """
    last_target = targets.groupby(origins.to_numpy()).max().cummax()
    times = last_target.index
    # A stretch ends when the forecasts made at its start have all come due.
    due = np.maximum(times.searchsorted(last_target), np.arange(len(times)) + 1)
    starts = [0]
    while due[starts[-1]] < len(times):
        starts.append(due[starts[-1]])
    if len(starts) > 1 and len(times) - starts[-1] < np.diff(starts).min():
        starts.pop()  # a stretch that the span's end cut short joins the one before
    stretches = len(starts)
    count = stretches
    if stretches < len(times):  # the forecasts overlap
        count = max(
            stretches // SAFE_OVERLAPS,
            min(stretches // TIGHT_OVERLAPS, _blocks_needed(rivals, CLEAR_WIN)),
            min(stretches, _blocks_needed(rivals, SIGNIFICANCE)),
        )
    stretch = np.searchsorted(starts, times.get_indexer(origins), "right") - 1
    return stretch * min(count, MOST_BLOCKS) // stretches


def _blocks_needed(rivals: int, p_value: float) -> int:
    """The fewest with which p can fall under `p_value`: its least is 2 / 2ⁿ, times the rivals."""
    return math.floor(math.log2(2 * max(rivals, 1) / p_value)) + 1


def against_first(losses: Mapping[str, np.ndarray], blocks: np.ndarray) -> pd.DataFrame:
    """For each model after the first: the `p_value` of their difference, and the `outcome`.

    A model's losses have a row for each seed and a column for each of `blocks`. The outcome reads
    from the first model to the other: `BEATS`, `LOSES`, `CHANCE` or `TOO_SHORT`.

    The gap must be beyond the luck of the span and that of the seeds, so p is the larger of the
    two. It is then corrected for the number of models by Holm's method.
    """
    (_, first), *others = losses.items()
    p_values, gains = [], []
    for _, other in others:
        gain = np.bincount(blocks, rounded(other.mean(axis=0) - first.mean(axis=0)))
        p_values.append(max(sign_flip(gain), between_seeds(first.mean(axis=1), other.mean(axis=1))))
        gains.append(gain.sum())
    corrected = holm(np.array(p_values))
    outcome = np.where(np.array(gains) > 0, BEATS, LOSES).astype(object)
    outcome[corrected >= SIGNIFICANCE] = CHANCE
    if blocks.max() + 1 < _blocks_needed(len(others), SIGNIFICANCE):
        outcome[:] = TOO_SHORT
    names = pd.Index([name for name, _ in others], name="model")
    return pd.DataFrame({"p_value": corrected, "outcome": outcome}, names)


def verdict(outcome: str, first: str) -> str:
    """An outcome of `against_first` as the other model sees it.

    >>> verdict(BEATS, "mine"), verdict(CHANCE, "mine")
    ('loses to mine', 'cannot be told from mine')
    """
    if outcome == TOO_SHORT:
        return "the span is too short for any model to win"
    mirrored = {BEATS: LOSES, LOSES: BEATS, CHANCE: CHANCE}
    return f"{mirrored[outcome]} {first}"


def sign_flip(differences: np.ndarray) -> float:
    """The exact two-sided p-value that differences are as likely to be negative as positive.

    >>> sign_flip(np.array([3.0, 1, 4, 1, 5, 9]))
    0.03125
    """
    totals = np.abs(_flips(len(differences)) @ differences)
    rounding = 1e-12 * np.abs(differences).sum()
    return float(np.mean(totals >= abs(differences.sum()) - rounding))


def between_seeds(first: np.ndarray, second: np.ndarray) -> float:
    """Welch's p-value that two models' seeds have the same mean loss; 0 if no seed matters."""
    from scipy.special import stdtr

    varying = [each for each in (first, second) if np.ptp(rounded(each)) > 0]
    if not varying:
        return 0.0
    counts = np.array([len(each) for each in varying])
    variances = np.array([each.var(ddof=1) for each in varying]) / counts
    freedom = variances.sum() ** 2 / (variances**2 / (counts - 1)).sum()
    statistic = abs(first.mean() - second.mean()) / np.sqrt(variances.sum())
    return float(2 * stdtr(freedom, -statistic))


def holm(p_values: np.ndarray) -> np.ndarray:
    """The p-values corrected for their number, so that 5% bounds the chance of any false win.

    >>> holm(np.array([0.04, 0.01, 0.5])).tolist()
    [0.08, 0.03, 0.5]
    """
    order = p_values.argsort()
    raised = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return raised.clip(max=1)[order.argsort()]


@cache
def _flips(count: int) -> np.ndarray:
    """Every choice of `count` signs, one a row, leaving out those that mirror another."""
    bits = np.arange(2 ** (count - 1))[:, None] >> np.arange(count) & 1
    return 1.0 - 2 * bits
