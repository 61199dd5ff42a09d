"""How two exports of one sensor compare where they overlap, and where they meet."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from slopecast.records.export import Export
from slopecast.records.site import MOVEMENT_KEYS
from slopecast.series.noise import SMALLEST_STEP_MM, overall_noise

LEAST_SHIFT_MM = 1.0
"""Two exports can differ by less through rounding alone."""
LEAST_STEP_MM = 10.0
"""A smaller step where two exports meet is taken as it is."""
NOISE_SIGMAS = 3
"""Two solutions of the same readings seldom differ by more than this many times the noise."""
LARGEST_MISFIT = 0.1
"""As a share of the movement. Reprocessing changes less, and another station's course more."""
MOVING_FACTOR = 20
"""Movement of this many times the misfit shows that two exports agree by more than lying still."""
_UNIT_RATIOS = np.array([-1, 10, 100, 1000, 25.4, 304.8, 0.1, 0.01, 0.001, 1 / 25.4, 1 / 304.8])
"""What a wrong sign or unit multiplies readings by."""


@dataclass(frozen=True)
class Overlap:
    """A later export against an earlier one, over the times that both cover."""

    difference: np.ndarray
    """Later less earlier, for each component: the median, in mm."""
    shifted: bool
    """Whether that difference is clear of the noise."""
    same_course: bool
    """Whether they agree once it is taken out. Reprocessing may redraw the noise."""
    repeats: bool
    """Whether they then agree to the digit, in readings that vary: no other sensor would."""
    moves: bool
    """Whether the movement that they share is far larger than what they differ by."""


def positions(export: Export) -> pd.DataFrame:
    """The readings of displacement, or of north and east."""
    return export.values.filter([key for key in MOVEMENT_KEYS if key != "up_column"]).dropna()


def compare(earlier: pd.DataFrame, later: pd.DataFrame) -> Overlap | None:
    """Compare two tables of positions; None if they do not overlap."""
    old, new, slack = _paired(earlier, later)
    if not len(old):
        return None
    difference = np.median(new - old, axis=0)
    misfit = _length(new - old - difference)
    spread, moved = np.quantile(misfit, 0.8), _length(np.ptp(old, axis=0))
    identical = not misfit.any() and not difference.any()
    noise = 0.0 if identical else max(overall_noise(earlier[key]) for key in earlier) + slack
    shifted = _length(difference) > max(NOISE_SIGMAS * noise, LEAST_SHIFT_MM)
    rescaled = shifted and _is_rescaled(old, new) and (len(old) == 1 or spread > SMALLEST_STEP_MM)
    agrees = spread <= LARGEST_MISFIT * moved + NOISE_SIGMAS * noise + SMALLEST_STEP_MM
    return Overlap(
        difference,
        shifted=bool(shifted),
        same_course=bool(agrees and not rescaled),
        repeats=bool(spread < SMALLEST_STEP_MM and len(np.unique(old, axis=0)) >= 3),
        moves=bool(len(old) >= 3 and moved > MOVING_FACTOR * spread),
    )


def _paired(earlier: pd.DataFrame, later: pd.DataFrame) -> tuple[np.ndarray, np.ndarray, float]:
    """Both at the times that they share. Failing those, the earlier between its readings.

    The third result is how far that interpolation may be out.
    """
    common = earlier.index.intersection(later.index)
    if len(common) or len(earlier) < 2:
        return earlier.loc[common].to_numpy(), later.loc[common].to_numpy(), 0.0
    times, waits = _seconds(earlier), np.diff(_seconds(earlier))
    before = np.searchsorted(times, _seconds(later)) - 1
    inside = (before >= 0) & (before < len(waits))
    inside[inside] = waits[before[inside]] <= 1.5 * np.median(waits)
    steps = _length(np.diff(earlier.to_numpy(), axis=0))[before[inside]]
    between = _at(earlier, _seconds(later)[inside])
    return between, later.to_numpy()[inside], float(np.median(steps)) if len(steps) else 0.0


def _is_rescaled(old: np.ndarray, new: np.ndarray) -> bool:
    errors = [_length(new - ratio * old).sum() for ratio in _UNIT_RATIOS]
    return bool(min(errors) < 0.02 * _length(new).sum())


def seams(joined: pd.DataFrame, later: pd.DataFrame) -> np.ndarray:
    """The numbers of the joined readings that follow one from the other export."""
    return np.flatnonzero(np.diff(joined.index.isin(later.index))) + 1


def surprise(joined: pd.DataFrame, at: np.ndarray) -> float:
    """The millimetres by which the steps `at` some seams differ from those around them."""
    waits = np.diff(_seconds(joined))[:, None]
    speeds = np.diff(joined.to_numpy(), axis=0) / waits
    total = 0.0
    for step in at[:20] - 1:
        nearby = np.median(speeds[max(step - 5, 0) : step + 6], axis=0)
        total += _length((speeds[step] - nearby) * waits[step])
    return total


def unexplained_step(joined: pd.DataFrame, seam: int, sides: list[pd.DataFrame]) -> float | None:
    """The size of a lasting step at a seam, if it is thrice what either export shows in that time.

    With under three readings on a side there is no telling, and the step stands: it may be a slide.
    """
    if seam < 3 or len(joined) - seam < 3:
        return None
    times, values = _seconds(joined), joined.to_numpy()
    step = _length(values[seam] - values[seam - 1])
    if step <= LEAST_STEP_MM:
        return None
    before, after = (
        np.median(x, axis=0) for x in (values[seam - 3 : seam], values[seam : seam + 3])
    )
    wait = times[seam] - times[seam - 1]
    nearby = [joined.iloc[max(seam - 4, 0) : seam], joined.iloc[seam : seam + 4]]
    allowed = LEAST_STEP_MM + 3 * max(_reach(side, wait) for side in [*sides, *nearby])
    return float(step) if min(step, _length(after - before)) > allowed else None


def _reach(side: pd.DataFrame, wait: float) -> float:
    """How far the readings move in `wait` seconds, at the fastest but for their own rare steps."""
    times = _seconds(side)
    if len(times) < 2:
        return 0.0
    span = min(wait, times[-1] - times[0])
    starts = times[times + span <= times[-1]]
    moved = _length(_at(side, starts + span) - _at(side, starts))
    return float(np.quantile(moved, 0.95, method="lower")) * wait / span


def _at(table: pd.DataFrame, seconds: np.ndarray) -> np.ndarray:
    return np.transpose([np.interp(seconds, _seconds(table), table[key]) for key in table])


def _seconds(table: pd.DataFrame) -> np.ndarray:
    return (table.index.to_numpy() - np.datetime64(0, "s")) / np.timedelta64(1, "s")


def _length(vectors: np.ndarray) -> np.ndarray:
    return np.linalg.norm(vectors, axis=-1)
