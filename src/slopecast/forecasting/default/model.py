"""The default model: a weighted sum of simple parts, with no setting to tune."""

import numpy as np

from slopecast.forecasting.default.blend import blend
from slopecast.forecasting.default.cycles import daily_cycle
from slopecast.forecasting.default.parts import Slope
from slopecast.forecasting.task import Task

NEAR_WEIGHTS = {
    "reading": 1.0,
    "latest speed": 0.8,
    "recent speed": 0.2,
    "shower": 0.3,
    "wet spell": 0.45,
}
FAR_WEIGHTS = {
    "season": 0.35,
    "response": 0.35,
    "lesser pattern": 0.3,
    "survey": 0.4,
    "lasting excess": 0.8,
}
"""The weights before a record has taught any. A part that is not named starts at zero."""
HANDOVER_DAYS = 50
"""The lead at which the two sets count equally."""
STALE_DAYS = 14
"""Readings much further apart than this say little about the present speed."""


def default(task: Task) -> np.ndarray:
    """Days ahead, the present speed and the rain decide; months ahead, the yearly patterns."""
    wide, trials = task.with_trials()
    noise = task.record.noise.to_numpy()
    swing, swing_ahead = daily_cycle(wide)
    # A part that cannot be computed, such as wetting before any rain, counts as nothing.
    with np.errstate(divide="ignore", invalid="ignore"):
        slope = Slope(wide, task.record.displacement.to_numpy() - swing, noise)
        named = slope.momentum() | slope.wetting() | slope.patterns()
        parts = np.nan_to_num(np.stack(np.broadcast_arrays(*named.values()), 2), posinf=0, neginf=0)
        still = slope.position + swing_ahead
        prior = _prior(task, list(named))
        moved = blend(wide, trials, parts, prior, wide.observed - still, noise[wide.origins])
    return (still + moved)[np.isin(wide.origins, task.origins)]


def _prior(task: Task, names: list[str]) -> np.ndarray:
    """The weights by lead and part."""
    days = task.record.interval_days
    fresh = np.exp(-((days / STALE_DAYS) ** 2))
    near = fresh / (1 + (task.leads[:, None] * days / HANDOVER_DAYS) ** 2)
    first, last = ([each.get(name, 0) for name in names] for each in (NEAR_WEIGHTS, FAR_WEIGHTS))
    return near * first + (1 - near) * last
