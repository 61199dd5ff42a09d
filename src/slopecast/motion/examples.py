"""Questions about simulated stations with their true answers, to train and check the network."""

from dataclasses import dataclass

import numpy as np

from slopecast import parallel
from slopecast.datasets.simulator.stations import SimulatedStation, simulated_station
from slopecast.motion.features import LIMIT_RANGE_MM_PER_DAY, Features
from slopecast.motion.rain import relative_wetness
from slopecast.motion.track import FEWEST_READINGS, Track
from slopecast.motion.windows import Window, windows

STATIONS = 16_000
"""Seeds from this one on are never trained on, and serve to check the network."""
TREND_FACTOR = 1.25
"""A speed that has risen or fallen by this factor has a trend."""
SHORT_TREND_DAYS, LONG_TREND_DAYS = 2.0, 14.0


@dataclass(frozen=True)
class Examples:
    """One row for each question: is the speed at this reading above this limit?"""

    inputs: np.ndarray
    answers: np.ndarray
    """A column for each of the network's outputs."""
    signal_to_noise: np.ndarray
    """The true movement between two readings, over the noise of one."""
    speed_over_limit: np.ndarray


def examples(seeds: range) -> Examples:
    """The questions about the stations of these seeds."""
    parts = zip(*parallel.run(_station_examples, seeds, None, brief=len(seeds) < 100), strict=True)
    return Examples(*map(np.concatenate, parts))


def _station_examples(seed: int) -> tuple[np.ndarray, ...]:
    station, rng = simulated_station(seed), np.random.default_rng([8, seed])
    track, wetness = Track.of(station.days, station.readings_mm), None
    if station.daily_rain_mm is not None:
        # A day's rain is known when the day has ended, or with a daily reading of that day.
        by_day = relative_wetness(np.r_[np.nan, station.daily_rain_mm], 1.0)
        wetness = by_day[station.days.astype(int)]
    measured = windows(track)
    rows = _telling_readings(rng, track, measured)
    limit = _limits(rng, measured, rows)
    features = Features(track, measured, wetness)
    inputs = np.hstack([features.of_readings(rows), features.of_limit(rows, limit)])

    now, spacing = track.days[rows], np.minimum(track.spacing, track.waits)[rows]
    speed = station.mean_speed(now - spacing, now)
    answers = np.column_stack([speed > limit, *_trends(station, now, spacing)])
    return inputs.astype("float32"), answers, speed * spacing / track.noise[rows], speed / limit


def _telling_readings(rng: np.random.Generator, track: Track, measured: list[Window]) -> np.ndarray:
    """A sample that favours readings at which a window begins to stand out of the noise.

    The choice depends on the readings alone, so it does not bias the chances that are learned.
    """
    standing_out = np.max([each.moved_mm / each.error_mm for each in measured[:10]], axis=0)
    weights = 1 + 5.0 * ((standing_out > 2.5) & (standing_out < 12))
    weights[: FEWEST_READINGS - 1] = 0
    return rng.choice(len(track), int(40 + 2.5 * np.sqrt(len(track))), p=weights / weights.sum())


def _limits(rng: np.random.Generator, measured: list[Window], rows: np.ndarray) -> np.ndarray:
    """Limits of the usual size, of any size, and close to a velocity that the readings show."""
    low, high = LIMIT_RANGE_MM_PER_DAY
    count = len(rows)
    velocities = np.stack([window.velocity[rows] for window in measured[:8]])
    shown = np.abs(velocities[rng.integers(8, size=count), np.arange(count)])
    choices = [
        0.4 * 12 ** rng.random(count),
        low * (high / low) ** rng.random(count),
        shown * rng.lognormal(-0.2, 0.5, count),
    ]
    return np.choose(rng.choice(3, count, p=[0.55, 0.2, 0.25]), choices).clip(low, high)


def _trends(
    station: SimulatedStation, now: np.ndarray, spacing: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Whether the speed is rising, and whether falling: by `TREND_FACTOR` lately, and still."""

    def speed_at(days_ago: np.ndarray | float) -> np.ndarray:
        return station.mean_speed(now - days_ago - spacing, now - days_ago) + 1e-3

    short = np.maximum(SHORT_TREND_DAYS, spacing)
    present, just_before = speed_at(0), speed_at(np.maximum(short / 2, spacing))
    earlier = [speed_at(short), speed_at(np.maximum(LONG_TREND_DAYS / 2, 2 * spacing))]
    earlier.append(speed_at(np.maximum(LONG_TREND_DAYS, 3 * spacing)))
    rising = (present > TREND_FACTOR * np.min(earlier, axis=0)) & (present > 1.01 * just_before)
    falling = (TREND_FACTOR * present < np.max(earlier, axis=0)) & (1.01 * present < just_before)
    return rising, falling
