"""What a reader must know before trusting a scenario, as sentences."""

from dataclasses import replace

import numpy as np
import pandas as pd

from slopecast.errors import TooShort
from slopecast.evaluation.scores import shared_targets
from slopecast.forecasting.backtest import run_task
from slopecast.forecasting.models import find_model
from slopecast.forecasting.task import Model, Task, recent_origins, with_readings
from slopecast.records.record import Record
from slopecast.series.calendar import DAY, MONTH, YEAR
from slopecast.series.words import duration, number

DRIVER_NAMES = {"rain_mm": "rain", "level_m": "water level"}
LEAST_GAIN = 0.02
"""A driver helps if it lowers the RMSE by this share. Less is within chance on any record."""
RESPONSE = 120 * DAY
"""Twice the longest time in which the models let groundwater follow the water level."""
LONGEST, MOST_STEPS = 3 * YEAR, 30_000
"""A scenario is followed no further than either."""


def longest_steps(record: Record) -> int:
    """The intervals for which a scenario is read and followed."""
    return min(record.steps(LONGEST), MOST_STEPS)


def steps_to_run(record: Record, scenario: pd.DataFrame) -> int:
    """The intervals from the last reading until the response to a scenario is over."""
    return min(_last_planned(record, scenario) + record.steps(RESPONSE), longest_steps(record))


def helps(record: Record, column: str, model: str | Model) -> bool:
    """Whether knowing a driver improved forecasts over the later half of the record.

    They look six surveys or a month ahead, and are given half of the driver's fitted effect. A
    costly model is not tried, and has the benefit of the doubt.
    """
    model = find_model(model)
    if getattr(model, "costly", False):
        return True
    alone = replace(record, readings=record.readings[["displacement_mm", column]])
    start, step = recent_origins(record)
    first = int(record.time.searchsorted(start))
    origins = with_readings(record, np.arange(first, len(record.time), step))
    horizon = 6 if record.interval >= MONTH else min(record.steps(MONTH), 60)
    task = Task(alone, origins, horizon, first, step)
    unknown = run_task(task, model)
    known = run_task(replace(task, drivers_observed=True, planned=True), model)
    halfway = unknown.assign(forecast_mm=(unknown["forecast_mm"] + known["forecast_mm"]) / 2)
    try:
        rows = shared_targets(record, {"unknown": unknown, "known": halfway})
    except TooShort:
        return False
    squares = ((rows["forecast_mm"] - rows["observed_mm"]) ** 2).groupby(rows["model"]).sum()
    return bool(squares["known"] < (1 - LEAST_GAIN) ** 2 * squares["unknown"])


def no_help(column: str) -> str:
    """The sentence that stands in for the scenarios of a driver that does not help."""
    return (
        f"Backtests on this record do not show that knowing the coming {DRIVER_NAMES[column]} "
        "helps this model, so it cannot say what that would do. That does not make it safe."
    )


def beyond_the_record(record: Record, scenario: pd.DataFrame) -> list[str]:
    """Each way in which a scenario goes beyond what the record has seen."""
    past = record.readings.loc[: record.displacement.last_valid_index()]
    time = pd.date_range(
        past.index[0], periods=len(past) + _last_planned(record, scenario), freq=past.index.freq
    )
    found = []
    for column in drivers_of(scenario):
        whole = pd.concat([past[column], scenario[column].reindex(time[len(past) :])])
        found += (_heavier_rain if column == "rain_mm" else _other_levels)(record, whole, len(past))
    if _last_planned(record, scenario) + record.steps(RESPONSE) > longest_steps(record):
        found.append(
            f"It is followed for only {duration(longest_steps(record) * record.interval_days)}"
        )
    return [f"{sentence}, so its effect may be far larger than shown." for sentence in found]


def drivers_of(scenario: pd.DataFrame) -> list[str]:
    """The columns in which a scenario gives any value."""
    return [column for column in DRIVER_NAMES if column in scenario and scenario[column].count()]


def _heavier_rain(record: Record, rain: pd.Series, measured: int) -> list[str]:
    """`rain` has `measured` past rows, then the plan's. The shortest span that exceeds is named."""
    for steps, span in _spans(record).items():
        if beyond := _exceeds(rain.rolling(steps, 1).sum(), measured):
            planned, seen = map(number, beyond)
            return [f"It has {planned} mm of rain in {span}, and the record at most {seen} mm"]
    return []


def _other_levels(record: Record, level: pd.Series, measured: int) -> list[str]:
    found = []
    for sign, way in ((-1, "down"), (1, "up")):
        if beyond := _exceeds(sign * level, measured):
            planned, seen = (f"{sign * x:,.1f} m" for x in beyond)
            found.append(
                f"Its water level goes {way} to {planned}, and the record's only to {seen}"
            )
    for steps, span in _spans(record).items():
        if beyond := _exceeds(-level.diff(steps), measured):
            planned, seen = (f"{number(x)} m" for x in beyond)
            return [*found, f"Its water falls {planned} in {span}, and the record's at most {seen}"]
    return found


def _exceeds(values: pd.Series, measured: int) -> tuple[float, float] | None:
    """The greatest planned value and the greatest measured one, if the first is the greater."""
    planned, seen = values.iloc[measured:].max(), values.iloc[:measured].max()
    return (planned, seen) if planned > seen + 1e-6 else None


def _spans(record: Record) -> dict[int, str]:
    """A day, a week, a month and a quarter, as counts of the record's intervals and in words."""
    counts = [record.steps(span) for span in (DAY, 7 * DAY, MONTH, 3 * MONTH)]
    return {count: duration(count * record.interval_days) for count in counts}


def _last_planned(record: Record, scenario: pd.DataFrame) -> int:
    """How many intervals after the last reading the scenario's last value lies."""
    last = record.displacement.last_valid_index()
    given = scenario.dropna(how="all").index
    return len(pd.date_range(last, given.max(), freq=record.time.freq)[1:]) if len(given) else 0
