"""`forecast` and `backtest` as users call them: with a model's name, and a scenario's file."""

import warnings
from os import PathLike
from typing import cast

import pandas as pd

from slopecast.errors import SlopecastError
from slopecast.evaluation.origins import column_to_attrs
from slopecast.forecasting import caveats
from slopecast.forecasting.backtest import forecast_each, past_task, run_task
from slopecast.forecasting.models import find_model
from slopecast.forecasting.task import Model, from_last_reading
from slopecast.reading import read_scenario
from slopecast.records.clock import Moment
from slopecast.records.record import Record, check_record


def forecast(
    record: Record,
    horizon: int = 6,
    model: str | Model = "default",
    scenario: pd.DataFrame | str | PathLike | None = None,
) -> pd.DataFrame:
    """Forecast displacement beyond the last reading, with 90% intervals.

    Parameters
    ----------
    record
        The station, from `read_record`.
    horizon
        How many of the record's intervals to look ahead.
    model
        A model's name, or a function from a `Task` to an array of origins by leads.
    scenario
        A file or frame of planned water level or forecast rain, such as the columns `level_m`
        and `rain_mm`. The interval is then that with the drivers unknown, widened
        for the doubt in the scenario's effect.

    Returns
    -------
    One row for each lead: `time`, `lead`, `forecast_mm`, `lower_mm` and `upper_mm`.

    Warns
    -----
    Where the record is too short for an interval, whose bounds are then NaN; and where a scenario
    lies outside the record, outlasts the horizon, or rests on a driver that does not help.
    """
    check_record(record, "forecast")
    task = from_last_reading(record, horizon)
    if scenario is not None and not _on_the_grid(record, scenario):
        scenario = read_scenario(record, max(task.horizon, caveats.longest_steps(record)), scenario)
    plan = cast(pd.DataFrame | None, scenario)
    (rows,) = forecast_each(record, horizon, find_model(model), [plan])
    if rows["lower_mm"].isna().any():
        count = record.displacement.count()
        warnings.warn(
            f"{record.label} is too short for an interval: {count} readings", stacklevel=2
        )
    for sentence in [] if plan is None else _caveats(record, horizon, model, plan):
        warnings.warn(f"scenario: {sentence}", stacklevel=2)
    return rows


def backtest(
    record: Record,
    start: Moment,
    horizon: int = 1,
    step: int = 1,
    model: str | Model = "default",
    drivers: str = "unknown",
    *,
    protocol: str = "forward",
    validation_from: Moment | None = None,
) -> pd.DataFrame:
    """What a model would have forecast from past origins; by default, from the past alone.

    Parameters
    ----------
    record
        The station, from `read_record`.
    start
        The first origin. An origin is the last reading known, so a time without one is skipped.
    horizon
        How many intervals to look ahead from each origin.
    step
        The intervals between origins.
    model
        A model's name, or a function from a `Task` to an array of origins by leads.
    drivers
        `"unknown"`, or `"observed"` to hand the model the rain and level that really followed.
    protocol
        `"forward"`, or for a hybrid `"paper"`: the whole series is denoised and decomposed first,
        the drivers are observed, and the learner is fitted once. No user could have had the result.
    validation_from
        Under the paper protocol, where the span that tunes the learner begins. By default it is
        the last quarter of the readings up to `start`.

    Returns
    -------
    One row for each origin and lead: `origin`, `time`, `lead`, `observed_mm`, `forecast_mm`, and
    the 90% interval `lower_mm` to `upper_mm`. `observed_mm` is the raw reading, and is NaN in a
    gap and past the end of the record. The paper protocol adds `denoised_mm`, the series that
    the paper scores against.
    """
    check_record(record, "backtest")
    task, function = past_task(record, start, horizon, step, drivers), find_model(model)
    if protocol not in ("forward", "paper"):
        raise SlopecastError(f"protocol must be 'forward' or 'paper', not {protocol!r}")
    if protocol == "forward":
        if validation_from is not None:
            raise SlopecastError("validation_from is for protocol='paper'")
        return column_to_attrs(run_task(task, function))
    if not hasattr(function, "with_hindsight"):
        raise SlopecastError("protocol='paper' is for a hybrid; other models decompose nothing")
    split = None if validation_from is None else record.moment(validation_from)
    return column_to_attrs(function.with_hindsight(task, split))


def _on_the_grid(record: Record, scenario: object) -> bool:
    """Whether a scenario is a frame whose rows are the record's own intervals."""
    if not isinstance(scenario, pd.DataFrame) or not isinstance(scenario.index, pd.DatetimeIndex):
        return False
    if scenario.empty or scenario.index.tz:
        return False
    grid = pd.date_range(record.time[0], scenario.index.max(), freq=record.time.freq)
    return bool(scenario.index.isin(grid).all())


def _caveats(record: Record, horizon: int, model: str | Model, scenario: pd.DataFrame) -> list[str]:
    drivers = caveats.drivers_of(scenario)
    found = [caveats.no_help(each) for each in drivers if not caveats.helps(record, each, model)]
    if (needed := caveats.steps_to_run(record, scenario)) > horizon:
        found.append(f"Its effect may go on past the horizon; compare plans at horizon={needed}.")
    return found + caveats.beyond_the_record(record, scenario)
