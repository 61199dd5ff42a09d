"""One simulated station: a slope, an instrument and a schedule, with the truth beside them."""

from dataclasses import dataclass

import numpy as np

from slopecast.datasets.simulator.draws import log_uniform
from slopecast.datasets.simulator.instruments import measure
from slopecast.datasets.simulator.schedules import SPACINGS_DAYS, reading_days
from slopecast.datasets.simulator.slopes import ground_speed, rainfall, unevenly

STEPS_PER_READING = 3
"""The ground is followed this much more finely than it is read."""


@dataclass(frozen=True)
class SimulatedStation:
    """Readings at their times in days, and what the ground really did."""

    days: np.ndarray
    readings_mm: np.ndarray
    daily_rain_mm: np.ndarray | None
    """The rain of each day from the first reading on, where there is a gauge."""
    ground_days: np.ndarray
    ground_mm: np.ndarray
    """The movement at `ground_days`, before it is broken into uneven steps or slips."""

    def mean_speed(self, start: np.ndarray, end: np.ndarray) -> np.ndarray:
        """The ground's speed in mm/day between two times; before the record, its first speed."""
        start, end = start.clip(0), end.clip(self.ground_days[1])
        before, after = (np.interp(time, self.ground_days, self.ground_mm) for time in (start, end))
        return (after - before) / (end - start)


def simulated_station(seed: int) -> SimulatedStation:
    """The station of one seed. About a third have a rain gauge, and rain moves most of those."""
    rng = np.random.default_rng([7, seed])
    spacing = rng.choice(list(SPACINGS_DAYS), p=list(SPACINGS_DAYS.values()))
    gauged = 1 / 24 <= spacing <= 1 and rng.random() < 0.45
    count = rng.uniform(100, 500) / spacing**0.9 if gauged else log_uniform(rng, 60, 2000)
    days = reading_days(rng, spacing, int(count * (6 if gauged and spacing == 1 else 1)))
    ground_days = np.linspace(0, days[-1], STEPS_PER_READING * len(days))
    rain = rainfall(rng, int(days[-1]) + 2)
    rain_driven = gauged and rng.random() < 0.7
    speed = ground_speed(rng, ground_days, spacing, rain if rain_driven else None)
    ground_mm = (np.cumsum(speed) - speed[0]) * ground_days[1]
    moved_mm = unevenly(rng, np.interp(days, ground_days, ground_mm))
    readings = measure(rng, days, moved_mm, rain)
    return SimulatedStation(days, readings, rain if gauged else None, ground_days, ground_mm)
