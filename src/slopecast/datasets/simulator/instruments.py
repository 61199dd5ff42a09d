"""What an instrument adds to the ground's movement. A new kind of fault is a function here."""

import numpy as np

from slopecast.datasets.simulator.draws import log_uniform, wander
from slopecast.series.reservoir import linear_reservoir


def measure(
    rng: np.random.Generator, days: np.ndarray, moved_mm: np.ndarray, daily_rain: np.ndarray
) -> np.ndarray:
    """Readings of the movement, with noise and a random choice of faults."""
    noise_mm = log_uniform(rng, *[(0.03, 0.5), (0.5, 6), (6, 600)][rng.choice(3, p=NOISE_SHARES)])
    errors = _white(rng, len(days))
    for fault, share in FAULTS.items():
        if rng.random() < share:
            errors += fault(rng, days)
    if rng.random() < SWELLING_SHARE:
        errors += _swelling(rng, days, daily_rain)
    readings = moved_mm + noise_mm * errors
    if rng.random() < 0.2:  # a coarse sensor, on which most steps at rest are exactly zero
        resolution = min(noise_mm * log_uniform(rng, 0.5, 8), 3)
        readings = resolution * np.round(readings / resolution + rng.random())
    if rng.random() < 0.03:  # a logger that repeats a value which is updated less often
        every = rng.integers(2, 10)
        readings = readings[np.arange(len(days)) // every * every]
    return readings


def _white(rng: np.random.Generator, count: int) -> np.ndarray:
    return rng.standard_t(rng.choice([3, 5, 10, 100, 100]), count)


# Each fault is in units of the white noise.


def _correlated(rng: np.random.Generator, days: np.ndarray) -> np.ndarray:
    return rng.uniform(0, 1.2) * wander(rng, len(days), log_uniform(rng, 1, 100))


def _flicker(rng: np.random.Generator, days: np.ndarray) -> np.ndarray:
    """Equal wander on every time scale, as in GNSS."""
    scales = [wander(rng, len(days), memory) for memory in (1.5, 8, 40, 200)]
    return rng.uniform(0.2, 1.3) * np.sum(scales, axis=0)


def _random_walk(rng: np.random.Generator, days: np.ndarray) -> np.ndarray:
    return log_uniform(rng, 0.02, 0.4) * rng.normal(size=len(days)).cumsum()


def _daily_cycle(rng: np.random.Generator, days: np.ndarray) -> np.ndarray:
    """It changes with the weather. After nine days its regular part is known, and taken out."""
    wave = np.sin(2 * np.pi * (days + rng.random())).clip(rng.uniform(-1.5, -0.2))
    weather = rng.uniform(0, 0.4) * wander(rng, len(days), log_uniform(rng, 10, 200))
    return log_uniform(rng, 0.3, 12) * wave * (weather + (days < 9)) * (np.diff(days).min() < 0.3)


def _yearly_cycle(rng: np.random.Generator, days: np.ndarray) -> np.ndarray:
    return log_uniform(rng, 0.3, 5) * np.sin(2 * np.pi * (days / 365.25 + rng.random()))


def _spikes(rng: np.random.Generator, days: np.ndarray) -> np.ndarray:
    count = len(days)
    sizes = rng.choice([-1, 1], count) * 4 * log_uniform(rng, 3, 50) ** rng.random(count)
    return sizes * (rng.random(count) < log_uniform(rng, 0.001, 0.03))


def _bursts(rng: np.random.Generator, days: np.ndarray) -> np.ndarray:
    """Runs of wrong readings, as from a wrong GNSS fix or a misty sight line."""
    errors = np.zeros(len(days))
    for first in rng.integers(len(days), size=1 + rng.poisson(len(days) / 400)):
        run = errors[first : first + rng.integers(2, 9)]
        spread = rng.uniform(1 - rng.random(), 1, len(run))
        run += rng.choice([-1, 1]) * log_uniform(rng, 5, 200) * spread
    return errors


def _offsets(rng: np.random.Generator, days: np.ndarray) -> np.ndarray:
    steps = np.zeros(len(days))
    for at in rng.integers(len(days), size=1 + rng.poisson(len(days) / 1000)):
        steps[at] += rng.choice([-1, 1]) * log_uniform(rng, 3, rng.choice([30, 2000]))
    return steps.cumsum()


def _snow(rng: np.random.Generator, days: np.ndarray) -> np.ndarray:
    """A bias that builds up over weeks, stays for the winter and melts."""
    knots = rng.uniform(0, days[-1]) + np.cumsum([0, *rng.uniform([10, 10, 2], [60, 90, 20])])
    return rng.choice([-1, 1]) * log_uniform(rng, 3, 60) * np.interp(days, knots, [0, 1, 1, 0])


def _swelling(rng: np.random.Generator, days: np.ndarray, daily_rain: np.ndarray) -> np.ndarray:
    """Wet soil tilts a post, and a wet wire sags. Both recover as they dry."""
    wetness = linear_reservoir(daily_rain ** rng.uniform(1, 2), log_uniform(rng, 1, 30))
    bias = np.interp(days, np.arange(len(wetness)) + 1, wetness / (wetness.std() + 1e-9))
    return rng.choice([-1, 1, 1]) * log_uniform(rng, 0.3, 3) * bias


def _noisy_spell(rng: np.random.Generator, days: np.ndarray) -> np.ndarray:
    since = np.arange(len(days)) - rng.integers(len(days))
    during = (since >= 0) & (since < log_uniform(rng, 10, 2000))
    return during * log_uniform(rng, 1.5, 8) * wander(rng, len(days), log_uniform(rng, 0.2, 5))


NOISE_SHARES = (0.3, 0.58, 0.12)
"""Of extensometers, of GNSS and total stations, and of tracking in images."""
SWELLING_SHARE = 0.25
FAULTS = {
    _correlated: 0.6,
    _flicker: 0.3,
    _random_walk: 0.12,
    _daily_cycle: 0.6,
    _yearly_cycle: 0.4,
    _spikes: 0.5,
    _bursts: 0.15,
    _offsets: 0.2,
    _snow: 0.04,
    _noisy_spell: 0.15,
}
"""Each fault, with the share of instruments that have it."""
