"""The chance of a higher level soon: how often one followed such a state on this station."""

import numpy as np
import pandas as pd

from slopecast.records.record import Record
from slopecast.series.calendar import DAY

PRIOR_CHANCES = np.array([0.02, 0.08, 0.3])
"""When calm, under alarm, and accelerating under alarm. Real slopes show about these."""
PRIOR_CASES = 2.0
"""Until like cases have been seen, the chance leans on these as if on this many."""
NEARNESS_BINS = (0.03, 0.15, 0.5)
"""Of the estimator's chance that the next level's limit is exceeded already."""
WETNESS_BINS = (1.0, 1.5, 2.2)
"""Of antecedent rainfall, as a multiple of the mean rain."""


def chance_steps(record: Record) -> int:
    """How far the chance looks: a day (at most 1,440 readings), or three days on daily records."""
    return record.steps(3 * DAY) if record.interval >= DAY else min(record.steps(DAY), 1440)


def rises(level: pd.Series, steps: int) -> pd.Series:
    """1 where a higher level followed within `steps`, 0 where none did, NaN where unknown."""
    level = level.astype(float)
    highest = level[::-1].rolling(steps, (steps + 1) // 2).max().shift()[::-1]
    known = level.notna() & highest.notna() & (np.arange(len(level)) < len(level) - steps)
    return (highest > level).astype(float).where(known)


def chance_of_rise(
    level: pd.Series, accelerating: pd.Series, nearness: pd.Series, wet: pd.Series, steps: int
) -> pd.Series:
    """(rises + 2p) / (cases + 2), over the like cases whose outcome was known at the time.

    Cases are alike in being calm, under alarm or accelerating too; then also in nearness to the
    next level; then also in wetness. p is the estimate of the coarser grouping, and `steps`
    readings make one case.
    """
    outcome = rises(level, steps).to_numpy()
    unrest = np.where(level >= 1, 1 + accelerating.to_numpy(int), 0)
    chance, state = PRIOR_CHANCES[unrest], np.zeros(len(level), int)
    traits = (unrest, np.digitize(nearness, NEARNESS_BINS), np.digitize(wet, WETNESS_BINS))
    for trait in traits:
        state = 4 * state + np.asarray(trait)
        for kind in np.unique(state):
            now = np.flatnonzero(state == kind)
            past = now[~np.isnan(outcome[now]) & (level.to_numpy()[now] < 3)]
            cases = past.searchsorted(now - steps, side="right")
            rose = np.r_[0, outcome[past].cumsum()][cases]
            prior = PRIOR_CASES * steps
            chance[now] = (rose + prior * chance[now]) / (cases + prior)
    return (
        pd.Series(chance.clip(0.001, 0.99), level.index).mask(level == 3, 0.0).where(level.notna())
    )


def chance_cases(record: Record, warnings: pd.DataFrame) -> pd.DataFrame:
    """Each `chance` of the default method beside whether the level then `rose`, below level 3."""
    level = warnings["level"].astype(float)
    cases = {"chance": warnings["chance_of_rise"], "rose": rises(level, chance_steps(record))}
    return pd.DataFrame(cases)[level < 3].dropna()


def chance_scores(cases: pd.DataFrame) -> dict[str, float]:
    """Brier scores of the chance and of "the level stays", and the skill 1 - their ratio."""
    brier, stays = ((cases["chance"] - cases["rose"]) ** 2).mean(), cases["rose"].mean()
    skill = 1 - brier / stays if stays else np.nan
    return {"brier": float(brier), "brier_level_stays": float(stays), "skill": float(skill)}


def calibration(cases: pd.DataFrame) -> pd.DataFrame:
    """The mean stated chance and the share that rose, in bands of the chance."""
    bands = np.digitize(cases["chance"], [0.02, 0.05, 0.1, 0.2, 0.4, 0.6])
    columns = {"chance": ("chance", "mean"), "rose": ("rose", "mean"), "readings": ("rose", "size")}
    return cases.groupby(bands).agg(**columns).reset_index(drop=True)
