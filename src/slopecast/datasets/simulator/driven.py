"""Stations to train the forecast on: years of readings, with the rain and water that drive them."""

import numpy as np
import pandas as pd

from slopecast.datasets.simulator import water
from slopecast.datasets.simulator.draws import log_uniform, wander
from slopecast.datasets.simulator.instruments import measure
from slopecast.datasets.simulator.slopes import unevenly, voight_speed
from slopecast.records.record import Record
from slopecast.series.calendar import DAY, MONTH
from slopecast.series.reservoir import linear_reservoir

GRIDS = {
    "10min": (1 / 144, 0.02),
    "h": (1 / 24, 0.11),
    "6h": (1 / 4, 0.05),
    "D": (1.0, 0.63),
    "3D": (3.0, 0.02),
    "7D": (7.0, 0.05),
    "12D": (12.0, 0.04),
    "MS": (MONTH / DAY, 0.08),
}
"""Each grid, with its spacing in days and its share of the records."""
MOST_READINGS, LONGEST_DAYS = 4000, 12 * 365
MOST_HOURLY_READINGS = 8000
"""Nearly a year, so that such a record has storms to learn from."""


def driven_station(seed: int) -> Record:
    """The record of one seed. Most have a rain gauge, and half a piezometer or a reservoir."""
    rng = np.random.default_rng([11, seed])
    grid = rng.choice(list(GRIDS), p=[share for _, share in GRIDS.values()])
    spacing = GRIDS[grid][0]
    most = MOST_HOURLY_READINGS if grid == "h" else MOST_READINGS
    longest = min(most, LONGEST_DAYS / spacing)
    count = int(longest * log_uniform(rng, 0.3 if rng.random() < 0.6 else 0.03, 1)) + 24
    steps_per_row = int(np.ceil(spacing))
    days = np.arange(count * steps_per_row) * spacing / steps_per_row

    rain = water.rain_rate(rng, days)
    load, level = _load(rng, days, rain)
    speed = _response(rng, days, load) * _storms(rng, days, rain) * _habits(rng, days, spacing)
    speed *= log_uniform(rng, 0.01, 60) / spacing**0.6 / speed.mean() * (rng.random() > 0.14)

    rows = _rows_read(rng, count, spacing)
    early = rng.uniform(0, 0.7) * rng.random(len(rows)) * (spacing > 2) * (rng.random() < 0.6)
    read_days = (rows + 1 - early) * spacing - days[1]
    ground = np.interp(read_days, days, np.cumsum(speed) * days[1])
    daily_rain = np.interp(np.arange(int(days[-1]) + 2), days, rain)
    ground = unevenly(rng, ground)
    errors = measure(rng, read_days - read_days[0], ground, daily_rain) - ground
    measured = ground + _restless(rng, errors, read_days)
    if rng.random() < 0.2:  # a coarse sensor
        resolution = np.quantile(np.abs(np.diff(errors)), 0.8) * log_uniform(rng, 0.3, 2) + 1e-6
        measured = resolution * np.round(measured / resolution)

    time = pd.date_range("2001", periods=count, freq=grid, name="time")
    readings = pd.DataFrame({"displacement_mm": np.nan}, time)
    readings.iloc[rows, 0] = _processed(rng, measured)
    if rng.random() < 0.8:
        readings["rain_mm"] = _gauged(rng, rain).reshape(count, -1).sum(axis=1) * days[1]
        if spacing < 1 and rng.random() < 0.45:
            readings["rain_mm"] = _once_a_day(readings["rain_mm"])
    if level is not None:
        readings["level_m"] = level.reshape(count, -1).mean(axis=1)
    taken = time[rows]
    if rng.random() < 0.6:  # otherwise the file gives only the month or week of each survey
        taken = taken + pd.to_timedelta((0.7 - early) * 0.9 * spacing * (spacing > 2), "D")
    logbook = readings[["displacement_mm"]].iloc[rows].assign(row=time[rows])
    logbook[["restart", "declared"]] = False
    true_velocity = pd.Series(speed.reshape(count, -1).mean(axis=1), time)
    return Record(
        readings, f"simulated {seed}", true_velocity=true_velocity, logbook=logbook.set_axis(taken)
    )


def _load(
    rng: np.random.Generator, days: np.ndarray, rain: np.ndarray
) -> tuple[np.ndarray, np.ndarray | None]:
    """What drives the slope, as a standard score, and the water level that is measured, if any."""
    pressure, level = water.pore_pressure(rng, days, rain), None
    kind = rng.random()
    load = pressure * (rng.random() < 0.7)
    if kind < 0.25:
        level = water.reservoir_level(rng, days)
        load = rng.uniform(0.1, 1.5) * load + water.reservoir_load(rng, days, level)
    elif kind < 0.5:
        level = water.piezometer(rng, days, pressure)
    thaw = np.cos(2 * np.pi * (days / 365.25 + rng.random())) * (rng.random() < 0.35)
    unmeasured = wander(rng, len(days), log_uniform(rng, 5, 400) / days[1])
    unmeasured = water.standard(linear_reservoir(unmeasured, log_uniform(rng, 0.2, 15) / days[1]))
    load = load + rng.uniform(0, 1.5) * thaw + log_uniform(rng, 0.08, 1.5) * unmeasured
    return water.standard(load), level


def _response(rng: np.random.Generator, days: np.ndarray, load: np.ndarray) -> np.ndarray:
    """Relative speed: steady, an exponential of the load, or a power of its excess over a limit."""
    law = rng.random()
    if law < 0.15:
        return np.ones(len(days))
    if law < 0.5:
        return np.exp(rng.uniform(0.1, 1.3) * load.clip(max=4))
    limit = np.quantile(load, 1 - log_uniform(rng, 0.015, 0.9))
    excess = (load - limit).clip(0) ** rng.uniform(0.7, 2.2)
    if rng.random() < 0.4:  # a slide that has begun weakens its own shear zone for a while
        sliding = linear_reservoir(1.0 * (excess > 0), log_uniform(rng, 3, 60) / days[1])
        excess = (load - limit + rng.uniform(0, 1) * sliding).clip(0) * (0.1 + sliding)
    excess = linear_reservoir(excess, log_uniform(rng, 0.05, 8) / days[1])
    return excess / (excess.mean() + 1e-9) + log_uniform(rng, 0.002, 3)


def _storms(rng: np.random.Generator, days: np.ndarray, rain: np.ndarray) -> np.ndarray:
    """A factor on the speed: each storm hurries a slide that is under way, and none at rest."""
    soaked = linear_reservoir(rain, log_uniform(rng, 0.1, 2) / days[1])
    wetness = linear_reservoir(soaked, log_uniform(rng, 0.7, 12) / days[1]) / (rain.mean() + 1e-9)
    return (wetness + log_uniform(rng, 0.3, 3)) ** (rng.uniform(0, 1.2) * (rng.random() < 0.4))


def _gauged(rng: np.random.Generator, rain: np.ndarray) -> np.ndarray:
    """The rain at a gauge some way off, which may be read later in the day, or fail for a time."""
    gauged = rain * rng.lognormal(0, rng.uniform(0, 0.5), len(rain))
    if rng.random() < 0.4:
        gauged += rng.random() * (np.roll(gauged, rng.choice([-1, 1])) - gauged)
    for first in rng.integers(len(rain), size=rng.poisson(0.5)):
        gauged[first : first + int(log_uniform(rng, 2, 100))] = np.nan
    return gauged


def _once_a_day(rain_mm: pd.Series) -> pd.Series:
    """Each day's total, as a weather service reports it when the day has ended."""
    totals = rain_mm.resample("D", label="right").sum(min_count=1)
    return totals.reindex(rain_mm.index, fill_value=0.0)


def _habits(rng: np.random.Generator, days: np.ndarray, spacing: float) -> np.ndarray:
    """A factor on the speed for all that follows no water: wander, ageing, surges and failure."""
    count, age = len(days), days / days[-1]
    exponent = rng.normal(0, 0.8) * age * (rng.random() < 0.5)
    for span, largest in (((1, 15), 0.45), ((15, 600), 0.7)):
        if rng.random() < 0.65:
            memory = spacing**0.6 * log_uniform(rng, *span) / days[1]
            smoothed = linear_reservoir(wander(rng, count, memory), memory * rng.random() ** 2)
            exponent += rng.uniform(0, largest) * smoothed
    if rng.random() < 0.35:  # a deep slide, whose speed changes smoothly over weeks or months
        memory = spacing**0.5 * log_uniform(rng, 6, 60) / days[1]
        smooth = linear_reservoir(linear_reservoir(wander(rng, count, memory), memory), memory)
        exponent += rng.uniform(0.3, 1.3) * water.standard(smooth)
    for _ in range(rng.poisson(0.4)):  # a lasting change, as after works or a new crack
        since = (days - rng.uniform(0, days[-1])) / (spacing * log_uniform(rng, 0.5, 40))
        exponent += rng.normal(0.2, 1.1) * since.clip(0, 1)
    factor = np.exp(exponent)
    for _ in range(rng.poisson(rng.choice([0, 0, 0.3, 1]))):  # a surge that builds up and passes
        since = (days - rng.uniform(0, days[-1])) / spacing**0.7
        rise, fall = log_uniform(rng, 0.3, 50), log_uniform(rng, 1, 60)
        factor *= 1 + log_uniform(rng, 2, 80) * np.exp(np.minimum(since / rise, -since / fall))
    if rng.random() < 0.07:
        duration = min(spacing * log_uniform(rng, 20, 1000), 1000)
        days_left = days[-1] - days + duration * log_uniform(rng, 0.02, 0.3)
        factor *= voight_speed(days_left, duration, rng.uniform(1.6, 2.5))
    return factor


def _rows_read(rng: np.random.Generator, count: int, spacing: float) -> np.ndarray:
    """The rows of the grid that have a reading: all, all but outages, or uneven surveys."""
    waits = np.ones(count)
    if spacing == 1 and count > 300 and rng.random() < 0.14:
        waits = np.ceil(rng.lognormal(rng.uniform(0.5, 2.3), rng.uniform(0.1, 0.8), count))
    elif rng.random() < 0.6:
        outage = rng.random(count) < log_uniform(rng, 0.001, 0.05)
        waits += outage * np.ceil(rng.lognormal(0.7, 1.4, count)).clip(max=count // 12)
    if rng.random() < 0.15:  # out of order for a season or more
        waits[rng.integers(5, count)] += count * rng.uniform(0.02, 0.3)
    rows = (np.cumsum(waits) - waits[0]).astype(int)
    return rows[rows < count]


def _restless(rng: np.random.Generator, errors: np.ndarray, days: np.ndarray) -> np.ndarray:
    """Errors that swell and shrink with the seasons, on ground that heaves and settles back."""
    count, steps = len(errors), np.abs(np.diff(errors))
    noise = np.quantile(steps, 0.8) / 1.8
    if rng.random() < 0.35:
        slow = linear_reservoir(errors, 5)
        size = np.exp(rng.uniform(0, 0.7) * wander(rng, count, log_uniform(rng, 10, 200)))
        errors = slow + size * (errors - slow)
    for _ in range(rng.choice([0, 1, 1, 2])):
        memory = log_uniform(rng, 1.5, 300)
        heave = wander(rng, count, memory) * np.sqrt(memory / 2)
        if rng.random() < 0.3:  # in fits and starts
            heave = linear_reservoir(np.r_[0, rng.standard_t(2.5, count - 1)], memory) * memory / 2
        smooth = linear_reservoir(heave, log_uniform(rng, 0.1, 4))
        errors = errors + noise * log_uniform(rng, 0.1, 1.5) * smooth
    if rng.random() < 0.25:
        yearly = np.sin(2 * np.pi * (days / 365.25 + rng.random()))
        errors = errors + noise * log_uniform(rng, 1, 20) * yearly
    return errors


def _processed(rng: np.random.Generator, readings: np.ndarray) -> np.ndarray:
    """Many records reach their user smoothed, or with straight lines drawn between readings."""
    kind, at = rng.random(), np.arange(len(readings))
    if kind < 0.1:
        for _ in range(rng.integers(1, 3)):
            readings = pd.Series(readings).rolling(rng.integers(2, 8), 1).mean().to_numpy()
    elif kind < 0.12:
        kept = at[:: rng.integers(2, 12)]
        readings = np.interp(at, kept, readings[kept])
    return readings
