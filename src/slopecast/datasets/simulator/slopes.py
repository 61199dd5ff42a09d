"""How the ground moves: speeds in mm/day, at evenly spaced times in days."""

import numpy as np

from slopecast.datasets.simulator.draws import log_uniform, wander
from slopecast.series.reservoir import linear_reservoir


def ground_speed(
    rng: np.random.Generator, days: np.ndarray, spacing: float, daily_rain: np.ndarray | None
) -> np.ndarray:
    """Rest or creep, plus any of surges, a response to rain and a run to failure."""
    speed = np.full(len(days), _creep(rng))
    if daily_rain is not None:
        speed += _rain_driven(rng, days, daily_rain)
    for _ in range(rng.poisson(rng.choice([0, 0.7, 3] if daily_rain is None else [0, 0, 0.7]))):
        speed += _surge(rng, days, spacing)
    if rng.random() < 0.12:
        duration = min(spacing * log_uniform(rng, 15, 2000), 400)
        failure = days[-1] + spacing * rng.uniform(0.3, 3)
        start_speed = max(speed[-1], log_uniform(rng, 0.1, 10))
        tertiary = voight_speed(failure - days, duration, rng.uniform(1.5, 2.5))
        speed += start_speed * (tertiary - 1)
    if rng.random() < 0.6:
        memory_steps = spacing * log_uniform(rng, 2, 200) / days[1]
        speed *= np.exp(rng.uniform(0, 0.6) * wander(rng, len(days), memory_steps))
    return speed


def voight_speed(days_left: np.ndarray, duration: float, exponent: float) -> np.ndarray:
    """Speed by Voight's law dv/dt = A v^α, as a multiple of that `duration` days before failure.

    >>> voight_speed(np.array([90.0, 40, 10]), duration=40, exponent=2).tolist()
    [1.0, 1.0, 4.0]
    """
    return (duration / np.minimum(days_left, duration)) ** (1 / (exponent - 1))


def unevenly(rng: np.random.Generator, moved_mm: np.ndarray) -> np.ndarray:
    """The same movement at the readings, perhaps in uneven steps or in sticks and slips."""
    habit, count = rng.random(), len(moved_mm)
    if habit < 0.25:
        shape = log_uniform(rng, 0.5, 30)
        return np.cumsum(np.diff(moved_mm, prepend=0) * rng.gamma(shape, 1 / shape, count))
    if habit < 0.33:
        every = rng.integers(2, 16)
        regular = np.arange(count) % every == 0
        slips = regular if rng.random() < 0.5 else rng.random(count) < 1 / every
        return np.maximum.accumulate(moved_mm * slips)
    return moved_mm


def rainfall(rng: np.random.Generator, day_count: int) -> np.ndarray:
    """Daily rain in mm, in wet spells, with a rainy season that may be faint or marked."""
    season = np.cos(2 * np.pi * (np.arange(day_count) / 365.25 + rng.random()))
    weather = wander(rng, day_count, rng.uniform(0.5, 3)) + rng.uniform(0, 0.8) * season
    wet = weather > rng.uniform(0, 1)
    return wet * rng.gamma(rng.uniform(0.5, 1), 10, day_count) * np.exp(0.3 * weather)


def _creep(rng: np.random.Generator) -> float:
    ranges = [(0.001, 0.03), (0.03, 1), (1, 60)]
    return log_uniform(rng, *ranges[rng.choice(3, p=[0.55, 0.28, 0.17])])


def _surge(rng: np.random.Generator, days: np.ndarray, spacing: float) -> np.ndarray:
    """A rise to 1-300 mm/day, sudden or slow, that lasts a while and then fades."""
    rise, lasts, fades = (spacing * log_uniform(rng, *x) for x in ((0.2, 80), (0.3, 200), (1, 80)))
    since = days - rng.uniform(0, days[-1])
    rising = (since / rise).clip(0, 1) ** rng.uniform(1, 3)
    fading = np.exp(-(since - rise - lasts).clip(0) / fades)
    return log_uniform(rng, 1, rng.choice([30, 300])) * rising * fading


def _rain_driven(rng: np.random.Generator, days: np.ndarray, daily_rain: np.ndarray) -> np.ndarray:
    """A power of the antecedent rainfall's excess over a threshold."""
    rain_rate = daily_rain[days.astype(int)]
    soaked = linear_reservoir(rain_rate, log_uniform(rng, 0.1, 4) / days[1])
    antecedent = linear_reservoir(soaked, log_uniform(rng, 1, 30) / days[1])
    # The slope's strength changes from month to month, so the same rain does not always move it.
    weakness = rng.uniform(0, 0.5) * wander(rng, len(days), log_uniform(rng, 20, 400) / days[1])
    load = antecedent * np.exp(weakness * (rng.random() < 0.6))
    excess = (load - np.quantile(load, rng.uniform(0.6, 0.98))).clip(0)
    return log_uniform(rng, 2, 150) * (excess / (excess.max() + 1e-9)) ** rng.uniform(1, 2.2)
