"""The water in and beside a slope, at evenly spaced times in days."""

import numpy as np

from slopecast.datasets.simulator.draws import log_uniform, wander
from slopecast.datasets.simulator.slopes import rainfall
from slopecast.series.reservoir import linear_reservoir


def rain_rate(rng: np.random.Generator, days: np.ndarray) -> np.ndarray:
    """In mm/day. The climate may have a dry season and wet years, and a wet day has its showers."""
    day = np.arange(int(days[-1]) + 2)
    season = np.cos(2 * np.pi * (day / 365.25 + rng.random()))
    wetness = rng.uniform(0, 1.6) * season + rng.uniform(0, 0.5) * wander(rng, len(day), 90)
    rate = (rainfall(rng, len(day)) * np.exp(wetness))[days.astype(int)]
    if days[1] < 0.5:
        rate = rate * wander(rng, len(days), 0.15 / days[1]).clip(0) ** 2 * 2
    return rate


def pore_pressure(rng: np.random.Generator, days: np.ndarray, rain: np.ndarray) -> np.ndarray:
    """Rain that soaks down into a quick and a slow store, as a standard score."""
    soaked = linear_reservoir(rain ** rng.uniform(0.7, 1.2), log_uniform(rng, 0.05, 6) / days[1])
    quick, slow = (
        standard(linear_reservoir(soaked, log_uniform(rng, *span) / days[1]))
        for span in ((0.5, 12), (10, 150))
    )
    share = rng.random() ** 2
    return standard(share * quick + (1 - share) * slow)


def reservoir_level(rng: np.random.Generator, days: np.ndarray) -> np.ndarray:
    """In m: held, drawn down and refilled each year, never twice alike."""
    years = np.arange(-2, days[-1] / 365.25 + 1)[:, None]
    shape = np.cumsum(rng.uniform([1, 0.5, 1, 0.7], [4, 5, 4, 2]))
    times = years + rng.random() + shape / shape[-1] + rng.normal(0, 0.025, (len(years), 4))
    levels = np.array([1, 0, 0, 1]) + rng.uniform(0, 0.25) * rng.normal(size=times.shape)
    planned = np.interp(days / 365.25, np.sort(times.ravel()), levels.ravel())
    floods = linear_reservoir(wander(rng, len(days), 10 / days[1]), 3 / days[1])
    return 30 * (planned + rng.uniform(0, 0.15) * floods)


def reservoir_load(rng: np.random.Generator, days: np.ndarray, level: np.ndarray) -> np.ndarray:
    """Groundwater that lags a falling reservoir pushes outwards; the level itself may do either."""
    drawdown = linear_reservoir(level, log_uniform(rng, 4, 90) / days[1]) - level
    load = rng.uniform(0, 1.2) * standard(drawdown) + rng.uniform(-1, 0.6) * standard(level)
    return standard(linear_reservoir(load, log_uniform(rng, 0.5, 25) / days[1]))


def piezometer(rng: np.random.Generator, days: np.ndarray, pressure: np.ndarray) -> np.ndarray:
    """What a tube shows of the pore pressure. It may lag, drift, run dry or overflow."""
    head = linear_reservoir(pressure, log_uniform(rng, 0.1, 10) / days[1])
    head = head + log_uniform(rng, 0.03, 1.5) * wander(rng, len(days), 60 / days[1])
    return head.clip(rng.uniform(-3, 0.3), rng.uniform(1, 8))


def standard(values: np.ndarray) -> np.ndarray:
    """With mean zero and standard deviation one."""
    return (values - values.mean()) / (values.std() + 1e-9)
