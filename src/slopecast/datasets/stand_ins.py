"""Seeded, simulated slopes that keep their true velocity; stand-ins for the papers' sites."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from slopecast.datasets.creep import monsoon_rain, rain_pressure, viscous_creep
from slopecast.records.record import Record
from slopecast.series.calendar import DAY
from slopecast.series.reservoir import linear_reservoir
from slopecast.series.rounding import rounded

BAIJIABAO_ANNUAL_MM = {2015: 160.0, 2016: 110.0, 2017: 80.0, 2018: 40.0, 2019: 45.0, 2020: 55.0}
"""The paper gives 2015 and 2018; the years between and after follow the decline it describes."""
NOISE_MM = 2.0
"""An assumption for the hourly sites, whose paper states no noise. On the monthly site, errors are
cut off at 2.5 times this, which gives its paper's ±5 mm."""


def reservoir_slope(
    seed: int = 0, threshold_m: float | None = 152.0, *, noise_mm: float = NOISE_MM
) -> Record:
    """Monthly surveys, 2006-12 to 2020-07, of a slope whose toe stands in a cycling reservoir.

    Groundwater lags the falling reservoir. The excess head drives creep once the level is below
    `threshold_m` and no longer buttresses the toe. With None, rain alone moves the slope.
    """
    rng = np.random.default_rng(seed)
    days = pd.date_range("2006-01-01", "2020-12-31")
    years = days.year.unique()
    rain = pd.Series(monsoon_rain(days, 1150, rng), days)
    annual_rain = pd.Series(rng.uniform(995, 1325, len(years)), years)
    rain *= annual_rain[days.year].to_numpy() / rain.groupby(days.year).transform("sum")
    level = _reservoir_level(days, rng)
    wetness = rain_pressure(rain.to_numpy(), 3, 25) / 100
    speed = pd.Series(0.02 + 0.25 * viscous_creep(wetness - 0.6), days)
    if threshold_m is not None:
        excess_head = linear_reservoir(level, 35) - level
        speed += (level < threshold_m) * viscous_creep(excess_head / 6 + 0.3 * wetness)
    annual = pd.Series(110 * rng.lognormal(0, 0.25, len(years)), years)
    annual.update(pd.Series(BAIJIABAO_ANNUAL_MM))
    speed *= annual[days.year].to_numpy() / speed.groupby(days.year).transform("sum")

    daily = pd.DataFrame({"speed": speed, "rain": rain, "level": level}).rename_axis("time")
    months = daily.loc["2006-12":"2020-07"].resample("MS")
    moved = months["speed"].sum()
    error = rng.normal(0, noise_mm, len(moved)).clip(-2.5 * noise_mm, 2.5 * noise_mm)
    readings = {
        "displacement_mm": moved.cumsum() + error,
        "rain_mm": months["rain"].sum(),
        "level_m": months["level"].mean(),
    }
    return Record(
        pd.DataFrame(readings).round(1), "Reservoir slope", true_velocity=months["speed"].mean()
    )


def _reservoir_level(days: pd.DatetimeIndex, rng: np.random.Generator) -> np.ndarray:
    """The yearly schedule: drawn down by June, low for the floods, refilled in autumn."""
    dates, levels = [], []
    for year in days.year.unique():
        winter, autumn = (175 if year > 2008 else 156), (175 if year >= 2008 else 156)
        start = pd.Timestamp(year, 1, 1)
        drawdown = np.array([105, 146, 168]) + rng.uniform(-9, 9)
        schedule = [0, *drawdown, 205, rng.uniform(228, 245), rng.uniform(290, 305)]
        dates += [start + day * DAY for day in schedule]
        levels += [winter, min(winter, 163), 152.5, 145, 145, rng.uniform(146, 152), autumn]
    return np.interp(days.to_julian_date(), pd.DatetimeIndex(dates).to_julian_date(), levels)


def gnss_slope(
    seed: int = 0,
    *,
    start: str = "2020-01-01",
    end: str = "2021-12-31",
    peak_mm_per_day: float = 25.0,
    noise_mm: float = NOISE_MM,
    missing: float = 0.05,
    weakens_on: str | None = None,
) -> Record:
    """Hourly GNSS and daily rain on a slope that steps after long or heavy rain.

    A peak of zero gives a motionless station. Before `weakens_on`, the slope is stronger and
    creeps little. The noise is white (`noise_mm`) plus correlated plus daily, with spikes, and
    the share `missing` is lost to outages.
    """
    rng = np.random.default_rng(seed)
    hours = pd.date_range(start, pd.Timestamp(end) + DAY, freq="h", inclusive="left", name="time")
    daily_rain = monsoon_rain(hours[::24], 1500, rng)
    hourly_rain = daily_rain[:, None] * rng.dirichlet(np.full(24, 0.3), len(daily_rain))
    pressure = rain_pressure(hourly_rain.ravel(), 12, 24 * 5)
    speed = viscous_creep(pressure - np.quantile(pressure, 0.85))
    if weakens_on:
        speed *= np.where(hours < weakens_on, 0.25, 1.0)
    speed = peak_mm_per_day * (speed / speed.max() + 0.002)

    measured = np.cumsum(speed) / 24 + _gnss_error(len(hours), noise_mm, rng)
    measured[_outages(len(hours), round(missing * len(hours)), rng)] = np.nan
    reported = np.zeros(len(hours))
    reported[24::24] = daily_rain[:-1]
    reported[:24] = np.nan
    readings = pd.DataFrame({"displacement_mm": measured, "rain_mm": reported}, hours).round(1)
    return Record(readings, "GNSS slope", rain_interval=DAY, true_velocity=pd.Series(speed, hours))


def _gnss_error(count: int, noise_mm: float, rng: np.random.Generator) -> np.ndarray:
    white = rng.normal(size=count)
    wander = linear_reservoir(np.r_[0, rng.normal(size=count - 1)], 36) / np.sqrt(np.tanh(1 / 72))
    daily = np.sin(2 * np.pi * (np.arange(count) / 24 + rng.uniform()))
    spikes = (rng.random(count) < 0.003) * rng.choice([-1, 1], count) * rng.uniform(6, 25, count)
    return noise_mm * (white + 0.5 * wander + 0.6 * daily + spikes)


def _outages(count: int, lost: int, rng: np.random.Generator) -> np.ndarray:
    """Exactly `lost` positions, in runs from an hour to weeks, never the first or the last."""
    positions: dict[int, None] = {}
    while len(positions) < lost:
        first = int(rng.integers(1, count - 1))
        length = min(int(rng.lognormal(2, 2)) + 1, 24 * 30)
        positions |= dict.fromkeys(range(first, min(first + length, count - 1)))
    return np.array(list(positions)[:lost], dtype=int)


STAND_INS: dict[str, Callable[..., Record]] = {
    "baijiabao": reservoir_slope,
    "zhongma": partial(gnss_slope, start="2019-04-23", end="2021-12-07", missing=1 - 12724 / 23040),
    "shangmao": partial(
        gnss_slope, start="2021-04-22", end="2022-11-07", missing=0.02, weakens_on="2022-05-28"
    ),
}


def stand_in(name: str, seed: int = 0, noise_mm: float | None = None) -> Record:
    """The simulated stand-in for one of the papers' sites. Its noise changes nothing else."""
    record = STAND_INS[name](seed, noise_mm=noise_mm or NOISE_MM)
    return replace(record, label=name.title(), true_velocity=rounded(record.true_velocity))
