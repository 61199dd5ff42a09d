"""Weights for the parts of a forecast, corrected by the errors made so far."""

import numpy as np

from slopecast.forecasting.task import REMEMBERED_TRIALS, Task
from slopecast.series.calendar import MONTH

RIDGE_PENALTY = 100.0
"""About how many independent trials it takes to outweigh the prior weights."""
AT_REST_SIGMAS = 5.0
LARGEST_SCALED = 3.0
LEARNED_LEADS = 4


def blend(
    task: Task,
    trials: np.ndarray,
    parts: np.ndarray,
    prior: np.ndarray,
    moved_mm: np.ndarray,
    noise_mm: np.ndarray,
) -> np.ndarray:
    """Σ (prior + δ) × part, for `parts` by origin, lead and part, and `prior` by lead and part.

    δ is a ridge regression of past errors on the parts. One is learned for rest and one for
    motion, so that years of rest do not teach the model to ignore speed. Errors count relative to
    the movement expected, and no single one counts for much. δ is learned at a few leads
    and interpolated between them.
    """
    first = (parts * prior).sum(axis=2)
    learned = np.unique(np.geomspace(1, task.horizon, LEARNED_LEADS).round().astype(int))
    correction = np.zeros_like(first)
    # A logger at rest records the habits of its instrument, which are safe to learn quickly.
    ease_at_rest = np.sqrt(np.clip(task.record.interval / MONTH, 1e-3, 1))
    for lead in learned:
        pace, rest = np.abs(first[:, lead - 1]), AT_REST_SIGMAS * noise_mm
        rows = np.column_stack([parts[:, lead - 1], (moved_mm - first)[:, lead - 1]])
        rows = (rows / (rest + pace)[:, None]).clip(-LARGEST_SCALED, LARGEST_SCALED)
        moving = np.nan_to_num(pace**2 / (pace**2 + rest**2))
        due, ridge_penalty = (
            task.trials_due(trials, lead),
            RIDGE_PENALTY * max(1, lead / task.stride),
        )
        reach = np.interp(task.leads, learned, learned == lead)
        for share, ease in ((moving, 1), (1 - moving, ease_at_rest)):
            change = share[:, None] * _ridge(rows[trials], share[trials], due, ridge_penalty * ease)
            correction += reach * np.einsum("olp,op->ol", parts, change)
    return first + correction


def _ridge(
    rows: np.ndarray, weight: np.ndarray, due: np.ndarray, ridge_penalty: float
) -> np.ndarray:
    """The coefficients of the last column on the others, over the first `due` rows."""
    weighted = np.column_stack([rows, np.ones(len(rows))]) * np.sqrt(weight)[:, None]
    weighted[np.isnan(weighted).any(axis=1)] = 0
    weighted = np.pad(weighted, ((1, 0), (0, 0)))
    sums = np.cumsum(weighted[:, :, None] * weighted[:, None, :], axis=0)
    sums = sums[due] - sums[np.maximum(due - REMEMBERED_TRIALS, 0)]
    variance = (sums[:, -2, -2] + 1) / (sums[:, -1, -1] + 3)
    penalty = ridge_penalty * variance[:, None, None] * np.eye(rows.shape[1] - 1)
    return np.linalg.solve(sums[:, :-2, :-2] + penalty, sums[:, :-2, -2:-1])[:, :, 0]
