"""Faults of real stations that the simulated GNSS slope lacks, to add to its hourly readings."""

from dataclasses import replace

import numpy as np

from slopecast.records.record import Record
from slopecast.series.reservoir import linear_reservoir


def flicker(hours: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Noise with power ∝ 1/f, whose hourly steps match 1.5 mm of white noise."""
    frequency = np.fft.rfftfreq(len(hours)).clip(1 / len(hours))
    noise = np.fft.irfft(np.fft.rfft(rng.normal(size=len(hours))) / frequency**0.5, len(hours))
    return 1.5 * np.sqrt(2) * noise / np.diff(noise).std()


def random_walk(hours: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A monument that wanders by 1.5 mm in a day."""
    return rng.normal(0, 0.3, len(hours)).cumsum()


def strong_cycle(hours: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A lopsided daily cycle of about 6 mm, which changes with the weather."""
    weather = np.exp(4.8 * linear_reservoir(np.r_[0, rng.normal(size=len(hours) - 1)], 72))
    return 6 * weather * np.maximum(np.sin(2 * np.pi * hours / 24), -0.3)


def spike_bursts(hours: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Thirty runs a year of two to six readings that are 10 to 60 mm out."""
    error = np.zeros(len(hours))
    for first in rng.integers(0, len(hours) - 6, len(hours) // 292):
        length = rng.integers(2, 7)
        error[first : first + length] = rng.choice([-1, 1]) * rng.uniform(10, 60, length)
    return error


def offsets(hours: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Six undeclared steps a year of 5 to 200 mm, mostly down the slide."""
    sizes = rng.choice([-1, 1, 1], len(hours)) * 5 * 40 ** rng.random(len(hours))
    return (sizes * (rng.random(len(hours)) < 6 / 8766)).cumsum()


def changing_noise(hours: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Seasons with 5 mm more white noise, and 2 mm more wander from some time after training."""
    white, wander = rng.normal(size=(2, len(hours)))
    return 5 * white * (hours // 2000 % 3 == 2) + 10 * linear_reservoir(wander, 12) * (
        hours > 12_000
    )


ERRORS = (flicker, random_walk, strong_cycle, spike_bursts, offsets, changing_noise)
KINDS = (*(error.__name__ for error in ERRORS), "steady_creep", "extensometer", "no_rain_gauge")


def with_fault(record: Record, kind: str, seed: int) -> Record:
    """The simulated record with one of `KINDS`."""
    rng, hours = np.random.default_rng([seed, 1]), np.arange(len(record.time))
    readings, truth = record.readings.copy(), record.true_velocity
    if kind == "no_rain_gauge":
        del readings["rain_mm"]
    elif kind == "steady_creep":
        readings["displacement_mm"] += 0.5 * hours / 24
        truth = truth + 0.5
    elif kind == "extensometer":
        thermal = 0.2 * np.sin(2 * np.pi * hours / 24) + 2 * np.sin(2 * np.pi * hours / 8766)
        wire = truth.cumsum() / 24 + thermal + rng.normal(0, 0.1, len(hours))
        readings["displacement_mm"] = wire.round().where(record.displacement.notna())
    else:
        readings["displacement_mm"] += ERRORS[KINDS.index(kind)](hours, rng)
    return replace(record, readings=readings, true_velocity=truth)
