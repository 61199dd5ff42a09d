"""From evidence of motion to levels, with hysteresis and a reason for each."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from slopecast.records.past import despiked
from slopecast.records.record import DAY, Record
from slopecast.warning.default.chance import chance_of_rise, chance_steps
from slopecast.warning.default.evidence import evidence
from slopecast.warning.default.wetness import wetness
from slopecast.warning.truth import EVENT_MM_PER_DAY
from slopecast.warning.velocity import usual_window, window_velocity

LEAST_TRAVEL_MM = 4.0
LEVEL_1_MM_PER_DAY = (0.1, EVENT_MM_PER_DAY)
LEVEL_2_MM_PER_DAY = (1.0, 10.0)
HIGHER_STRENGTHS = (1.5, 2.0)
HOLD_STRENGTH, HOLD_SPEED, HOLD_READINGS = 0.4, 0.7, 3
HELD_INTERVALS = 2
"""An alarm stands through this many missing readings. Level 0 stands through none."""


def default(
    record: Record, train_until: pd.Timestamp, thresholds_mm_per_day: Sequence[float] | None = None
) -> pd.DataFrame:
    """`level`, `velocity_mm_per_day`, `reason` and `chance_of_rise` at every time.

    Each level needs a speed and a strength of evidence. Rain can ease the evidence that level 1
    needs, and nothing else. Official thresholds replace the speeds learned in training.
    """
    velocity = window_velocity(despiked(record), usual_window(record), record.interval_days)
    wet = wetness(record, train_until)
    # Easing gains some hours, which is worth its false alarms only if readings come that often.
    eased = (wet.to_numpy() > 1) & (record.interval < DAY)
    if thresholds_mm_per_day is None:
        creep = _creep(velocity.loc[:train_until])
        motion = evidence(record, creep, eased, LEAST_TRAVEL_MM)
        limits = _learned_limits(motion.loc[:train_until], creep)
    else:
        motion = evidence(record, 0.0, eased, 0.0)
        limits = np.asarray(thresholds_mm_per_day)
    motion = motion[_judged(record, motion)]

    strengths = [motion["wet_strength"], *(motion["strength"] / bar for bar in HIGHER_STRENGTHS)]
    strength, speed = np.transpose(strengths), motion[["speed"]].to_numpy() / limits
    progress = np.minimum(strength, speed)
    holds = (strength >= HOLD_STRENGTH) & (speed >= HOLD_SPEED)
    level = pd.Series(_with_hysteresis(progress >= 1, holds, motion.index, record), motion.index)
    rows = np.arange(len(level))
    nearness = pd.Series(progress[rows, level.clip(upper=2)], level.index)
    held = progress[rows, (level - 1).clip(lower=0)] < 1

    verdict = pd.DataFrame({"level": level, "reason": _reasons(level, motion, held, limits)})
    verdict["velocity_mm_per_day"] = motion["speed"].where(level > 0, velocity[level.index])
    carried = verdict.reindex(record.time, method="ffill", limit=HELD_INTERVALS)
    verdict = carried[record.time.isin(level.index) | (carried["level"] > 0)].reindex(record.time)
    silence = np.where(record.displacement.isna(), "no reading", "too few readings to judge")
    return verdict[["level", "velocity_mm_per_day"]].assign(
        reason=verdict["reason"].astype(object).where(verdict["level"].notna(), silence),
        chance_of_rise=chance_of_rise(
            verdict["level"], nearness.reindex(record.time).ffill(), wet, chance_steps(record)
        ),
    )


def _creep(velocity: pd.Series) -> float:
    """The slope's usual speed: the median in training, unless that is itself near an event."""
    return float(np.clip(velocity.median(), 0, EVENT_MM_PER_DAY / 2)) if velocity.count() else 0.0


def _learned_limits(motion: pd.DataFrame, creep: float) -> np.ndarray:
    """Twice the usual creep; the top speed of training; and three times that; within bounds."""
    first = np.clip(2 * creep, *LEVEL_1_MM_PER_DAY)
    top = motion.loc[motion["strength"] >= 1, "speed"].quantile(0.95)
    second = np.clip(np.fmax(top, 2 * first), *LEVEL_2_MM_PER_DAY)
    return np.array([first, second, 3 * second])


def _judged(record: Record, motion: pd.DataFrame) -> pd.Series:
    """After an outage, calm is not declared until a fifth of the usual readings are back."""
    read = record.displacement.notna()
    recent = read.rolling(usual_window(record), 1).sum()[read]
    enough = recent >= recent.rolling(10 * usual_window(record), 1).median() / 5
    seen = enough.reindex(record.time, fill_value=False) | (motion["strength"] >= 1)
    return read & seen & motion["strength"].notna()


def _with_hysteresis(
    rises: np.ndarray, holds: np.ndarray, time: pd.DatetimeIndex, record: Record
) -> np.ndarray:
    """Each level is on from when it rises until it fails to hold three times, or an outage."""
    lapsed = pd.DataFrame(holds).rolling(HOLD_READINGS, 1).max().to_numpy() == 0
    waited = np.diff(record.time.get_indexer(time), prepend=0)
    ends = lapsed | ((waited > usual_window(record) // 4 + HELD_INTERVALS)[:, None] & ~holds)
    on = pd.DataFrame(np.select([rises, ends], [1.0, 0.0], np.nan)).ffill().to_numpy() == 1
    return (on * [1, 2, 3]).max(axis=1)


def _reasons(
    level: pd.Series, motion: pd.DataFrame, held: np.ndarray, limits: np.ndarray
) -> np.ndarray:
    def reason(level: int, window: float, eased: bool, held: bool) -> str:
        if level == 0:
            return f"no sustained motion beyond both the noise and {limits[0]:.2g} mm/day"
        if held:
            return f"under the bar for level {level}, which holds until the slowing is clear"
        moving = f"moving over the last {window:,.0f} readings, beyond the noise"
        rain = ", after rain such as has moved this slope before" if eased else ""
        return f"{moving} and level {level}'s limit of {limits[level - 1]:.3g} mm/day{rain}"

    states = pd.MultiIndex.from_arrays([level, motion["window"], motion["strength"] < 1, held])
    kinds = states.unique()
    return np.array([reason(*kind) for kind in kinds], object)[kinds.get_indexer(states)]
