"""The default model. It has no setting to tune."""

from dataclasses import replace

import numpy as np

from slopecast.forecasting.baselines import persistence
from slopecast.forecasting.default.contest import with_trends
from slopecast.forecasting.default.network.forecast import network_forecast
from slopecast.forecasting.default.offsets import undeclared_offsets
from slopecast.forecasting.default.patterns import Patterns
from slopecast.forecasting.default.plans import with_lasting_effect
from slopecast.forecasting.intervals import bounds, not_far_uphill
from slopecast.forecasting.task import Task, with_readings
from slopecast.series.calendar import MONTH

EFFECT_DOUBT = 0.7
"""An interval widens by this share of a scenario's effect, as far as simulated ones were missed."""
EVIDENCE_SIGMAS = 1.5
"""A driver counts only as far as past forecasts show its effect, less this many standard errors."""
LARGEST_SCALED_ERROR = 1.5
"""So that no single surge decides whether a driver counts."""


def default(task: Task) -> np.ndarray:
    """Forecast, lower and upper bound: by network and trends, or by a monthly record's patterns."""
    offsets, undecided = undeclared_offsets(task)
    if not offsets.any():
        return _forecast(task)
    record = task.record
    cleaned = replace(
        record, readings=record.readings.assign(displacement_mm=record.displacement - offsets)
    )
    found = _forecast(replace(task, record=cleaned)) + offsets[task.origins, None]
    if undecided.any():
        found[:, undecided] = _forecast(replace(task, origins=task.origins[undecided]))
    return found


default.own_intervals = True  # type: ignore[attr-defined]


def _forecast(task: Task) -> np.ndarray:
    unknown = replace(task, drivers_observed=False, planned=False)
    if task.record.interval >= MONTH:
        found, effect = _from_surveys(task)
    elif task.planned:
        by_network = network_forecast(unknown)
        found, effect = with_trends(unknown, by_network), network_forecast(task)[0] - by_network[0]
        effect[-1] = with_lasting_effect(task, effect[-1])
    else:
        return not_far_uphill(task, with_trends(task, network_forecast(task)))
    # Less water may stop a slope, but does not pull it back.
    effect = np.maximum(effect, -(found[0] - persistence(task)).clip(0))
    middle, doubt = found[0] + effect, EFFECT_DOUBT * effect if task.planned else 0
    below, above = (np.hypot(bound - found[0], doubt) for bound in found[1:])
    return not_far_uphill(task, np.stack([middle, middle - below, middle + above]))


def _from_surveys(task: Task) -> tuple[np.ndarray, np.ndarray]:
    """The forecast and its bounds with the drivers unknown, and what any given drivers add.

    Every earlier survey is an origin too, since its errors size the interval.
    """
    origins = with_readings(task.record, np.arange(task.origins[-1] + 1))
    every = replace(task, origins=origins, drivers_observed=False)
    last, patterns = persistence(every), Patterns(every)
    moved = patterns.movement()
    if (no_pattern := np.isnan(moved).any(axis=1)).any():  # as in the first year
        by_network = network_forecast(replace(every, origins=origins[no_pattern]))[0]
        moved[no_pattern] = np.where(
            np.isnan(moved[no_pattern]), by_network - last[no_pattern], moved[no_pattern]
        )
    found = np.stack([last + moved, *bounds(every, last + moved, origins % task.stride == 0)])

    gained, drivers = np.zeros_like(moved), task.record.readings.columns.drop("displacement_mm")
    for column in drivers if task.drivers_observed else ():
        effect = patterns.effect(column)
        gained += effect * (1 if task.planned else _shown_share(every, moved, effect))
    gained = np.maximum(gained, -np.diff(moved, prepend=0).clip(0))
    asked = np.isin(origins, task.origins)
    return found[:, asked], gained.cumsum(axis=1)[asked]


def _shown_share(task: Task, moved_mm: np.ndarray, effect_mm: np.ndarray) -> np.ndarray:
    """At each origin, the share of a driver's effect that earlier surveys have borne out.

    It is the slope of the errors one survey ahead on the effects, less `EVIDENCE_SIGMAS` standard
    errors. So a driver that the record says little about changes nothing.
    """
    expected, effect = moved_mm[:, 0], effect_mm[:, 0]
    error = (task.observed - persistence(task))[:, 0] - expected
    scale = np.abs(expected) + np.abs(effect) + 3 * task.record.noise.to_numpy()[task.origins]
    tried = np.isfinite(error + scale) & (effect != 0)
    scale = np.where(tried, scale, np.inf)
    effect = effect / scale
    error = (np.nan_to_num(error) / scale).clip(-LARGEST_SCALED_ERROR, LARGEST_SCALED_ERROR)

    def sum_before(values: np.ndarray) -> np.ndarray:
        return np.r_[0, np.cumsum(values)[:-1]]

    spread = sum_before(effect**2) + 1e-9
    variance = (sum_before(error**2) + 0.5) / (sum_before(tried) + 1)  # large until errors are seen
    slope, standard_error = sum_before(effect * error) / spread, np.sqrt(variance / spread)
    return (slope - EVIDENCE_SIGMAS * standard_error).clip(0, 1)[:, None]
