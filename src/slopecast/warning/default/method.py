"""From evidence of motion to levels, with hysteresis and a reason for each."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from slopecast.records.record import Record
from slopecast.series.calendar import DAY, SURVEY_INTERVAL
from slopecast.series.spikes import SPIKE_SIGMAS
from slopecast.series.velocity import velocity_window, window_velocity
from slopecast.warning.default.chance import chance_of_rise, chance_steps
from slopecast.warning.default.doubts import STUCK, doubts, stuck
from slopecast.warning.default.evidence import evidence
from slopecast.warning.default.reasons import reasons
from slopecast.warning.default.scales import slower_schedule
from slopecast.warning.default.wetness import wetness
from slopecast.warning.truth import EVENT_MM_PER_DAY

DETECTABLE_MM = 4.0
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
    frozen = stuck(record)
    record = replace(
        record, readings=record.readings.assign(displacement_mm=record.displacement.mask(frozen))
    )
    velocity = window_velocity(
        record.despiked, velocity_window(record.interval), record.interval_days
    )
    wet = wetness(record, train_until)
    # Easing gains some hours, which is worth its false alarms only if readings come that often.
    eased = (wet.to_numpy() > 1) & (record.interval < DAY)
    if thresholds_mm_per_day is None:
        creep = _creep(velocity.loc[:train_until])
        motion = evidence(record, creep, eased, DETECTABLE_MM)
        limits = _learned_limits(motion.loc[:train_until], creep)
    else:
        limits = np.asarray(thresholds_mm_per_day)
        # Small enough for the longest window to see the first official speed.
        motion = evidence(record, 0.0, eased, min(DETECTABLE_MM, limits[0]))
    jumped = record.displacement.diff() > SPIKE_SIGMAS * np.sqrt(2) * record.noise.shift()
    motion = motion.assign(jumped=jumped, velocity=velocity)
    graded = _graded(record, motion[_judged(record, motion)], limits)

    carried = graded.reindex(record.time, method="ffill", limit=HELD_INTERVALS)
    stands = record.time.isin(graded.index) | (carried["level"] > 0)
    verdict = carried[stands].reindex(record.time)
    if record.interval > SURVEY_INTERVAL:  # a real step fits between two surveys
        verdict["level"] = verdict["level"].mask(jumped & (verdict["level"] == 0))
    silence = np.where(record.displacement.isna(), "no reading", "too few readings to judge")
    verdict["reason"] = verdict["reason"].astype(object).where(stands, silence)
    doubt = doubts(record, velocity).where(verdict["level"] == 0)
    verdict["level"] = verdict["level"].mask(doubt.notna())
    verdict["reason"] = doubt.fillna(verdict["reason"]).mask(frozen & ~stands, STUCK)
    nearness, steps = verdict.pop("nearness"), chance_steps(record)
    return verdict.assign(chance_of_rise=chance_of_rise(verdict["level"], nearness, wet, steps))


def _graded(record: Record, motion: pd.DataFrame, limits: np.ndarray) -> pd.DataFrame:
    """The level of each judged reading, with its velocity, reason and nearness to the next.

    The speed that sets a level errs low, so the plain velocity is reported where it is higher.
    """
    strengths = [motion["wet_strength"], *(motion["strength"] / bar for bar in HIGHER_STRENGTHS)]
    strength, speed = np.transpose(strengths), motion[["speed"]].to_numpy() / limits
    progress = np.minimum(strength, speed)
    holds = (strength >= HOLD_STRENGTH) & (speed >= HOLD_SPEED)
    level, rows = _with_hysteresis(record, motion.index, progress >= 1, holds), range(len(motion))
    states = {
        "level": level,
        "window": motion["window"],
        "eased": motion["strength"] < 1,
        "held": progress[rows, level - 1] < 1,
        "jumped": motion["jumped"],
    }
    return pd.DataFrame(
        {
            "level": level,
            "velocity_mm_per_day": np.fmax(motion["speed"].where(level > 0), motion["velocity"]),
            "reason": reasons(pd.DataFrame(states), limits),
            "nearness": progress[rows, level.clip(max=2)],
        }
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
    """After an outage, level 0 waits for four readings, and for a fifth of the usual number."""
    read = record.displacement.notna()
    recent = read.rolling(velocity_window(record.interval), 1).sum()[read]
    usual = recent.rolling(10 * velocity_window(record.interval), 1).median()
    enough = recent >= np.maximum(usual / 5, usual.clip(upper=4))
    enough = enough.reindex(record.time, fill_value=False) | slower_schedule(record).notna()
    seen = enough | (motion["strength"] >= 1)
    return read & seen & motion["strength"].notna()


def _with_hysteresis(
    record: Record, time: pd.DatetimeIndex, rises: np.ndarray, holds: np.ndarray
) -> np.ndarray:
    """Each level is on from when it rises until it has failed to hold for some readings.

    After an outage it has to hold at once.
    """
    patience = max(
        min(HOLD_READINGS, record.steps(3 * DAY)), velocity_window(record.interval) // 16
    )
    lapsed = pd.DataFrame(holds).rolling(patience, 1).max().to_numpy() == 0
    waited = np.diff(record.time.get_indexer(time), prepend=0)
    ends = lapsed | (
        (waited > velocity_window(record.interval) // 4 + HELD_INTERVALS)[:, None] & ~holds
    )
    on = pd.DataFrame(np.select([rises, ends], [1.0, 0.0], np.nan)).ffill().to_numpy() == 1
    return (on * [1, 2, 3]).max(axis=1)
