"""Forecasts asked of simulated stations, with the readings that followed."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from slopecast.datasets.simulator.draws import log_uniform
from slopecast.datasets.simulator.driven import driven_station
from slopecast.forecasting.default.network.questions import (
    FARTHEST_DAYS,
    FARTHEST_READINGS,
    Questioner,
    Questions,
)
from slopecast.forecasting.default.water import driver
from slopecast.forecasting.task import Task
from slopecast.records.record import Record

ORIGINS, LEADS = 60, 4
"""Asked of each station, and of each origin."""


class Outcomes(NamedTuple):
    """By origin and lead."""

    moved_mm: Any
    plain_error_mm: Any
    """The RMSE of the better of persistence and drift, over the whole record at about that lead."""
    weight: Any
    """Makes up for sampling the hard origins more often; zero where no reading followed."""


def examples(seeds: range) -> tuple[Questions, Outcomes]:
    """Those of the stations of these seeds."""
    return joined([_station_examples(seed) for seed in seeds])


def joined(parts: list[tuple[Questions, Outcomes]]) -> tuple[Questions, Outcomes]:
    """Several sets of examples as one, in single precision."""
    questions, outcomes = (
        [np.concatenate(arrays, dtype="float32") for arrays in zip(*half, strict=True)]
        for half in zip(*parts, strict=True)
    )
    return Questions(*questions), Outcomes(*outcomes)


def _station_examples(seed: int) -> tuple[Questions, Outcomes]:
    record, rng = driven_station(seed), np.random.default_rng([12, seed])
    position = record.displacement.to_numpy()
    rows = np.flatnonzero(np.isfinite(position))
    mm = position[rows]
    steps_ahead = _steps_ahead(rng, record, len(rows))
    errors = np.column_stack([_plain_errors(mm, rows, steps) for steps in steps_ahead])
    plain_error = np.sqrt(np.nanmean(errors**2, axis=0)) + 1e-3

    # Half are drawn evenly, and half where the plain forecasts fail, since those decide the RMSE.
    hardness = np.nan_to_num((errors / plain_error) ** 2).sum(axis=1)[1:-1] + 1e-9
    early = 1 / np.arange(3, len(hardness) + 3)
    even = 0.9 / len(hardness) + 0.1 * early / early.sum()
    chance = (even + hardness / hardness.sum()) / 2
    drawn = np.sort(rng.choice(len(hardness), ORIGINS, p=chance))
    readings = 1 + drawn[:, None]
    later = np.minimum(readings + steps_ahead, len(rows) - 1)
    leads = rows[later] - rows[readings]
    farthest = int(min(FARTHEST_READINGS, FARTHEST_DAYS / record.interval_days))
    weight = (even / chance)[drawn, None] * (later - readings == steps_ahead) * (leads <= farthest)
    leads = leads.clip(max=farthest)

    task = Task(record, rows[readings[:, 0]], int(leads.max()), 0)
    known = rng.random() < 0.5
    rain, level = (
        driver(replace(task, drivers_observed=known != (rng.random() < 0.1)), column)
        for column in ("rain_mm", "level_m")
    )
    asked = Questioner(task, position, rain, level).at()
    chosen = np.arange(ORIGINS)[:, None], leads - 1
    by_lead = Questions._fields[Questions._fields.index("lead_inputs") :]
    asked = asked._replace(**{name: getattr(asked, name)[chosen] for name in by_lead})
    return asked, Outcomes(mm[later] - mm[readings], plain_error + 0 * weight, weight)


def _steps_ahead(rng: np.random.Generator, record: Record, count: int) -> np.ndarray:
    """How many readings ahead to ask: mostly the usual horizons, and at times far beyond."""
    usual = 72 if record.interval_days < 0.2 else 14 if record.interval_days < 2 else 6
    usual = max(2, usual * count // len(record.time))
    farthest = usual * (10 if rng.random() < 0.25 else 1)
    steps = [log_uniform(rng, 1, 1 + reach) for reach in (usual, usual, farthest, farthest)]
    steps[-1] = max(steps[-1], farthest * rng.uniform(0.3, 0.7))
    return np.array(steps, int).clip(1, count // 3)


def _plain_errors(mm: np.ndarray, rows: np.ndarray, steps: int) -> np.ndarray:
    """At each reading, the error of whichever of persistence and two drifts is best overall."""
    now = np.arange(len(mm) - steps)
    moved, span = mm[now + steps] - mm[now], rows[now + steps] - rows[now]
    errors = [moved]
    for back in (3, 20):
        first = (now - back).clip(0)
        errors.append(moved - span * (mm[now] - mm[first]) / (rows[now] - rows[first]).clip(1))
    return np.r_[min(errors, key=lambda error: error @ error), np.full(steps, np.nan)]
