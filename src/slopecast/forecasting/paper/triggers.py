"""What sets the slope moving: a threshold of water level, and a span of past rain.

Both look at the whole record at once. They describe it, and feed no forecast.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from slopecast.errors import TooShort
from slopecast.forecasting.paper.settings import Triggers
from slopecast.records.record import Record
from slopecast.series.calendar import DAY, MONTH

FEWEST_STEPS = 24
FEWEST_ON_A_SIDE = 4
"""A candidate level needs this many readings above it, and as many below."""
CANDIDATE_LEVELS = 120


@dataclass(frozen=True)
class Trigger:
    """The best value of a search, its 90% range, and whether it is more than chance."""

    best: float
    low: float
    high: float
    p_value: float
    found: bool
    profile: pd.Series
    """How well each candidate explains velocity."""
    side: str = ""
    """Whether the slope is faster "above" or "below" a water level; empty for a span of rain."""


def movement(record: Record) -> pd.DataFrame:
    """Velocity beside rain, level and drawdown rate, for each step and at most once a day."""
    readings = record.readings.assign(displacement_mm=record.displacement.mask(record.spikes))
    broken = record.breaks
    if record.interval < DAY:
        days, broken = readings.resample("D"), broken.resample("D").max()
        readings, broken = days.median(), broken | broken.shift(fill_value=False)
        if "rain_mm" in readings:
            readings["rain_mm"] = days["rain_mm"].sum(min_count=record.steps(DAY))
            if record.rain_interval is not None:  # reported once its day has ended
                readings["rain_mm"] = readings["rain_mm"].shift(-(record.rain_interval // DAY))
    days_apart = max(1.0, record.interval_days)
    table = readings.drop(columns="displacement_mm")
    if table.columns.empty:
        raise TooShort("the site has neither rain nor a water level")
    table["velocity_mm_per_day"] = readings["displacement_mm"].diff().mask(broken) / days_apart
    if "level_m" in table:
        table["drawdown_m_per_day"] = -table["level_m"].diff() / days_apart
    if table["velocity_mm_per_day"].count() < FEWEST_STEPS:
        raise TooShort(f"looking for triggers needs {FEWEST_STEPS} velocities, a day or more apart")
    return table


def level_threshold(table: pd.DataFrame, settings: Triggers) -> Trigger | None:
    """The level past which the slope runs faster than any smooth response explains.

    The smooth response is linear in level and drawdown and quadratic in recent rain. A candidate
    adds the last three months' drawdown while the level is below it (a reservoir), or the time
    spent above it (a piezometer). A wild bootstrap of the best gain over all candidates gives
    the p-value. None where the site has no level, or too few readings of it.
    """
    if "level_m" not in table or table["level_m"].nunique() < 2 * FEWEST_ON_A_SIDE:
        return None
    drives, fall = _exposure(table["level_m"])
    smooth = table[["level_m", "drawdown_m_per_day"]].assign(constant=1.0, fall=fall)
    if "rain_mm" in table:
        for months in (1, 2):
            rain = table["rain_mm"].rolling(months * MONTH - DAY * 3, min_periods=1).mean()
            smooth[f"rain {months}"], smooth[f"square {months}"] = rain, rain**2
    usable = smooth.notna().all(axis=1) & table["velocity_mm_per_day"].notna()
    drives, levels = drives[usable], table.loc[usable, "level_m"].to_numpy()
    beneath = (levels[:, None] < drives.columns.get_level_values(1).to_numpy()).sum(axis=0)
    both_sides = np.minimum(beneath, len(levels) - beneath) >= FEWEST_ON_A_SIDE
    drives = drives.loc[:, both_sides & (drives.std() > 0)]
    if len(drives) < FEWEST_STEPS or drives.columns.empty:
        return None
    basis = np.linalg.qr(smooth[usable].to_numpy())[0]

    def unexplained(columns: np.ndarray) -> np.ndarray:
        return columns - basis @ (basis.T @ columns)

    candidates = unexplained(drives.to_numpy())
    candidates /= np.linalg.norm(candidates, axis=0) + 1e-9

    def gains(velocities: np.ndarray) -> np.ndarray:
        left = unexplained(velocities)
        return (candidates.T @ left).clip(0) ** 2 / ((left**2).sum(axis=0) + 1e-18)

    residual = unexplained(table.loc[usable, ["velocity_mm_per_day"]].to_numpy())
    profile = pd.Series(gains(residual)[:, 0], drives.columns)
    side, _ = profile.idxmax()
    month = pd.factorize(drives.index.to_period("M"))[0]  # days of one month share their luck
    signs = np.random.default_rng(settings.seed).choice(
        [-1, 1], (month[-1] + 1, settings.resamples)
    )
    by_chance = gains(residual * signs[month]).max(axis=0)
    step = candidates[:, [profile.argmax()]]
    explained = step @ (step.T @ residual)
    repeats = gains(explained + (residual - explained) * signs[month])
    repeated = profile[side].index[repeats[drives.columns.get_loc(side)].argmax(axis=0)]
    return _tested_trigger(profile[side], by_chance, repeated, settings, side)


def _exposure(level: pd.Series) -> tuple[pd.DataFrame, pd.Series]:
    """For each step, the drive past each candidate level, and the drawdown drive at any level.

    A step's level is its mean, so the course within it is a line through knots that keep the means.
    """
    steps, means = np.arange(len(level)), level.interpolate(limit_direction="both").to_numpy()
    moments = steps[:, None] + (np.arange(10) + 0.5) / 10 - 0.5
    knots = means
    for _ in range(3):
        knots = knots + means - np.interp(moments, steps, knots).mean(axis=1)
    now = np.interp(moments, steps, knots)
    season = round(3 * MONTH / (level.index[1] - level.index[0]))
    recent = pd.Series(now.ravel()).rolling(10 * max(1, season), min_periods=1).mean()
    fall = (recent.to_numpy().reshape(now.shape) - now).clip(0)
    levels = np.linspace(level.min(), level.max(), CANDIDATE_LEVELS)
    drive = {("above", each): (now > each).mean(axis=1) for each in levels}
    drive |= {("below", each): ((now < each) * fall).mean(axis=1) for each in levels}
    return pd.DataFrame(drive, level.index), pd.Series(fall.mean(axis=1), level.index)


def rain_span(table: pd.DataFrame, settings: Triggers) -> Trigger | None:
    """The number of days of past rain that correlates best with daily velocity.

    Chance is the best correlation once velocity is shifted in time; the range comes from
    resampling whole months. None without daily rain for three times the longest span.
    """
    longest = settings.longest_rain_days
    if "rain_mm" not in table or table.index[1] - table.index[0] > DAY:
        return None
    spans = {
        days: table["rain_mm"].rolling(days, round(0.9 * days)).mean()
        for days in range(1, longest + 1)
    }
    rain = pd.DataFrame(spans).assign(velocity=table["velocity_mm_per_day"]).dropna()
    velocity = rain.pop("velocity").to_numpy()
    if len(rain) < 3 * longest or velocity.std() == 0 or (rain.std() == 0).any():
        return None
    rng, totals = np.random.default_rng(settings.seed), rain.to_numpy()
    even = np.ones((len(rain), 1))
    shifts = rng.integers(longest, len(rain) - longest, settings.resamples)
    shifted = np.column_stack([np.roll(velocity, shift) for shift in shifts])
    month = pd.factorize(rain.index.to_period("M"))[0]
    weights = rng.exponential(size=(month[-1] + 1, settings.resamples))[month]
    profile = pd.Series(
        _correlation(totals, velocity[:, None], even)[:, 0], rain.columns.astype(int)
    )
    repeated = profile.index[_correlation(totals, velocity[:, None], weights).argmax(axis=0)]
    return _tested_trigger(
        profile, _correlation(totals, shifted, even).max(axis=0), repeated, settings
    )


def _correlation(first: np.ndarray, second: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Weighted Pearson's r of each column of `first` with each of `second` or of `weights`."""
    weights = weights / weights.sum(axis=0)
    second = second - (weights * second).sum(axis=0)
    variance = (first**2).T @ weights - (first.T @ weights) ** 2
    return first.T @ (weights * second) / np.sqrt(variance * (weights * second**2).sum(axis=0))


def _tested_trigger(
    profile: pd.Series,
    by_chance: np.ndarray,
    repeated: pd.Index,
    settings: Triggers,
    side: str = "",
) -> Trigger:
    p_value = (1 + (by_chance >= profile.max()).sum()) / (1 + len(by_chance))
    best, (low, high) = profile.idxmax(), np.quantile(repeated, [0.05, 0.95], method="nearest")
    found = bool(p_value <= settings.significance)
    return Trigger(best, min(low, best), max(high, best), p_value, found, profile, side)
