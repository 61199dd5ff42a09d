"""Varied simulated slopes on which forecasts are developed and checked."""

import numpy as np
import pandas as pd

from slopecast.datasets.creep import monsoon_rain, rain_pressure, viscous_creep
from slopecast.datasets.stand_ins import gnss_slope, reservoir_slope
from slopecast.records.record import Record
from slopecast.series.reservoir import linear_reservoir

HABITS = ("steady", "exceptional year", "slowing", "speeding up", "regime change")


def monthly(seed: int) -> Record:
    """Six to twelve years of surveys, on differing days, of a slope that water moves in steps."""
    rng = np.random.default_rng([1, seed])
    days = _days(rng, rng.integers(6, 13), reservoir=seed % 4 > 0, habit=HABITS[seed % 5])
    months = days.resample("MS")
    late = rng.integers(0, 18) + rng.integers(0, 10, len(months))
    surveyed = days["speed"].cumsum().to_numpy()[months.size().cumsum().to_numpy() - 1 - late]
    readings = months.mean().drop(columns="speed").assign(rain_mm=months["rain_mm"].sum())
    readings.insert(0, "displacement_mm", surveyed + rng.normal(0, rng.uniform(1, 7), len(late)))
    return Record(readings.round(1), f"monthly {seed}", true_velocity=months["speed"].mean())


def daily(seed: int) -> Record:
    """Two to six years of daily readings with outages, from an extensometer or noisy GNSS."""
    rng = np.random.default_rng([2, seed])
    days = _days(rng, rng.integers(2, 7), reservoir=seed % 4 == 0, habit=HABITS[seed % 5])
    speed = days.pop("speed") * rng.uniform(1, 5)
    error = rng.standard_t(5, len(days)) + 4 * linear_reservoir(
        np.r_[0, rng.normal(size=len(days) - 1)], 20
    )
    days.insert(0, "displacement_mm", speed.cumsum() + error * 10 ** rng.uniform(-0.8, 0.4))
    for first in rng.integers(10, len(days) - 40, len(days) // 200):
        days.iloc[first : first + rng.integers(1, 25), 0] = np.nan
    return Record(days.round(1), f"daily {seed}", true_velocity=speed)


def hourly(seed: int) -> Record:
    """Two years of hourly GNSS, from barely moving to fast."""
    rng = np.random.default_rng([3, seed])
    return gnss_slope(
        seed,
        peak_mm_per_day=10 ** rng.uniform(0.7, 2),
        noise_mm=rng.uniform(0.5, 3),
        missing=rng.uniform(0, 0.3),
        weakens_on="2021-05-01" if seed % 2 else None,
    )


def _days(rng: np.random.Generator, years: int, reservoir: bool, habit: str) -> pd.DataFrame:
    """Daily speed in mm/day and its drivers. Part of the speed follows nothing that is measured."""
    time = pd.date_range("2009-01-01", f"{2008 + years}-12-31", name="time")
    rain = monsoon_rain(time, rng.uniform(700, 1600), rng)
    pressure = rain_pressure(rain, rng.uniform(0.5, 8), 10 ** rng.uniform(0.7, 1.8))
    days = pd.DataFrame({"rain_mm": rain}, time)
    stress = pressure / pressure.std()
    if reservoir:
        planned = reservoir_slope(rng.integers(1000)).readings["level_m"].shift(14, freq="D")
        level = planned.resample("D").interpolate().reindex(time).ffill().to_numpy()
        head = linear_reservoir(level, rng.uniform(15, 70)) - level - rng.uniform(0, 0.4) * level
        stress = rng.uniform(0.2, 1.2) * stress + head / head.std()
        days["level_m"] = level
    speed = viscous_creep(stress - np.quantile(stress, rng.uniform(0.3, 0.95)))
    if reservoir and rng.random() < 0.5:  # the toe gives way only as low water is reached
        speed *= 0.1 + (level < rng.uniform(148, 154)) * (linear_reservoir(level, 20) > level + 1)
    speed = speed / speed.mean() + 10 ** rng.uniform(-1.7, 0.2)
    for memory_days, spread in (
        (rng.uniform(3, 20), rng.uniform(0, 0.6)),
        (200, rng.uniform(0, 0.4)),
    ):
        wander = linear_reservoir(np.r_[0, rng.normal(size=len(time) - 1)], memory_days)
        speed *= np.exp(spread * wander / wander.std())
    speed *= _habit(habit, time, rng)
    return days.assign(speed=speed / speed.mean() * rng.uniform(60, 400) / 365)


def _habit(habit: str, time: pd.DatetimeIndex, rng: np.random.Generator) -> np.ndarray:
    age, factor = np.linspace(0, 1, len(time)), rng.uniform(2.5, 6)
    return {
        "steady": np.ones(len(time)),
        "exceptional year": np.where(time.year == rng.choice(time.year), factor, 1),
        "slowing": factor**-age,
        "speeding up": factor**age,
        "regime change": np.where(age > rng.uniform(0.3, 0.8), factor ** rng.choice([-1, 1]), 1),
    }[habit]
