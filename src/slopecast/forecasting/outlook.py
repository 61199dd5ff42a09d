"""The forecast from the last reading, with its scenarios and its track record."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass

import pandas as pd

from slopecast.errors import TooShort
from slopecast.forecasting import caveats
from slopecast.forecasting.backtest import check_drivers, forecast_each, past_task, run_task
from slopecast.forecasting.models import BASELINES, find_model
from slopecast.forecasting.scenarios import seasons
from slopecast.forecasting.task import Model, recent_origins
from slopecast.motion.track import FEWEST_READINGS
from slopecast.records.clock import Moment
from slopecast.records.record import Record, check_record
from slopecast.series.calendar import DAY, MONTH


@dataclass(frozen=True)
class Outlook:
    """What a model expects next."""

    expected: pd.DataFrame
    """The frame of `forecast`, with rain and level unknown."""
    scenarios: dict[str, pd.DataFrame]
    """The same under each plan, and for dry, usual and wet weather where past years allow.

    All run until the response to the longest is over. None is given for a driver that does not
    help on this record."""
    past: dict[str, pd.DataFrame]
    """Backtests by name: the model's first, then the baselines'."""
    unplanned: pd.DataFrame
    """`expected`, for as long as the scenarios run."""
    caveats: dict[str, list[str]]
    """For each scenario that needs it, why it is left out or what it must be read with."""


def outlook(
    record: Record,
    horizon: int | None = None,
    plans: Mapping[str, pd.DataFrame] | None = None,
) -> Outlook:
    """The default model's forecast, with its scenarios and its track record.

    Parameters
    ----------
    record
        The station, from `read_record`.
    horizon
        How many intervals to look ahead; by default `default_horizon(record)`.
    plans
        Further scenarios by name, as frames of `level_m` and `rain_mm`.

    Returns
    -------
    An `Outlook`, with the frames `expected`, `scenarios`, `unplanned` and `past`, and `caveats`.
    """
    check_record(record, "outlook")
    return outlook_by("default", record, horizon, plans)


def outlook_by(
    model: str | Model,
    record: Record,
    horizon: int | None = None,
    plans: Mapping[str, pd.DataFrame] | None = None,
) -> Outlook:
    """`outlook` by any model."""
    if record.displacement.count() < FEWEST_READINGS:
        raise TooShort(f"a forecast with intervals needs {FEWEST_READINGS} readings")
    horizon = default_horizon(record) if horizon is None else horizon
    futures = dict(plans or {})
    with suppress(TooShort):
        weather = seasons(record, horizon)
        if weather["wet"]["rain_mm"].sum() > 0:  # else it has never rained in the coming span
            futures = weather | futures
    check_drivers(record, futures.values())
    asked = {column for each in futures.values() for column in caveats.drivers_of(each)}
    helping = {column for column in asked if caveats.helps(record, column, model)}
    notes, kept = {}, {}
    for name, scenario in futures.items():
        given = caveats.drivers_of(scenario)
        notes[name] = [caveats.no_help(column) for column in given if column not in helping]
        notes[name] += caveats.beyond_the_record(record, scenario)
        if useful := [column for column in given if column in helping]:
            kept[name] = scenario[useful]
    longest = max([horizon, *(caveats.steps_to_run(record, each) for each in kept.values())])
    function = find_model(model)
    (expected,) = forecast_each(record, horizon, function, [None])
    unplanned, *planned = (
        forecast_each(record, longest, function, [None, *kept.values()]) if kept else [expected]
    )
    return Outlook(
        expected,
        dict(zip(kept, planned, strict=True)),
        recent_backtests(record, horizon, dict.fromkeys([model, *BASELINES])),
        unplanned,
        {name: sentences for name, sentences in notes.items() if sentences},
    )


def check_standing(record: Record, failed_at: Moment | None) -> None:
    """Refuse to forecast a slope that has failed: its readings no longer say how it will move."""
    if failed_at is not None and record.moment(failed_at) <= record.time[-1]:
        raise TooShort("the slope has failed, so there is nothing to forecast")


def default_horizon(record: Record) -> int:
    """Six surveys, seven daily or weekly readings, two days of hourly ones, or 60 faster ones."""
    if record.interval >= DAY:
        return 6 if record.interval >= MONTH else 7
    return min(record.steps(2 * DAY), 60)


def recent_backtests(
    record: Record, horizon: int, models: Iterable[str | Model], drivers: str = "unknown"
) -> dict[str, pd.DataFrame]:
    """Each model's backtest over the later half of the readings."""
    start, step = recent_origins(record)
    named = {getattr(model, "__name__", str(model)): model for model in models}
    task = past_task(record, start, horizon, step, drivers)
    return {name: run_task(task, find_model(model)) for name, model in named.items()}
