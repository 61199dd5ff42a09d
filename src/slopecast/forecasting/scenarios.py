"""What if: rain and level after the last reading, from a user's plan or from past years.

A scenario is a frame on the record's continued grid, with `rain_mm`, `level_m` or both. Where it
is NaN, the model expects what is usual for the season.
"""

from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from slopecast.errors import SlopecastError, TooShort
from slopecast.forecasting.task import Task, from_last_reading
from slopecast.records import columns, drivers
from slopecast.records.export import DRIVERS, naming, read_driver
from slopecast.records.grid import Grid, after
from slopecast.records.record import DAY, MONTH, Record
from slopecast.records.repairs import Repairs
from slopecast.records.site import Site
from slopecast.records.table import Table, read_table

COMPLETE_YEAR = 0.8


def seasons(record: Record, horizon: int) -> dict[str, pd.DataFrame]:
    """The rain of the coming span in the driest past year, on average, and in the wettest."""
    task = from_last_reading(record, horizon)
    (origin,), (targets,), year = task.origins, task.targets, record.steps(12 * MONTH)
    rain = record.readings.reindex(columns=["rain_mm"])["rain_mm"].to_numpy()
    backs = [back for back in range(year, origin + 2, year) if back >= horizon]
    years = pd.DataFrame({back: rain[targets - back] for back in backs}, task.time[targets])
    years = years.loc[:, years.notna().mean() >= COMPLETE_YEAR]
    if years.shape[1] < 2:
        raise TooShort(f"dry and wet seasons need {record.label}'s rain in two earlier years")
    wetness = years.mean()
    chosen = years[wetness.idxmin()], years.mean(axis="columns"), years[wetness.idxmax()]
    return {
        name: series.to_frame("rain_mm")
        for name, series in zip(("dry", "usual", "wet"), chosen, strict=True)
    }


def read_scenario(record: Record, horizon: int, path: str | PathLike, **keys: Any) -> pd.DataFrame:
    """A planned level, a rain forecast or both, from any file that the reader takes.

    Levels are joined by straight lines, from the last one measured. Each amount of rain is spread
    over its interval. The keywords are site keys, such as `rain_unit` or `date_order`.
    """
    task = from_last_reading(record, horizon)
    site = Site.checked(keys | {"file": path})
    with naming(str(path)):
        table = read_table(Path(path), site.sheet, "sheet", lambda each: bool(_named(each, site)))
        if not (names := _named(table, site)):
            raise SlopecastError("no column of rain or level; name it `rain_mm` or `level_m`")
    site = site.model_copy(update={"rain_sheet": table.sheet, "level_sheet": table.sheet})
    plan = {}
    for name in names:
        export = read_driver(name, site, Repairs())
        values = export.local() if record.interval >= DAY else export.values
        series = values[f"{name}_column"].dropna().rename(export.keys[f"{name}_column"])
        plan[DRIVERS[name]] = _rain(task, series, site) if name == "rain" else _level(task, series)
    scenario = pd.DataFrame(plan, task.time[task.targets[0]])
    if scenario.isna().all(axis=None):
        first, last = scenario.index[[0, -1]]
        raise SlopecastError(f"{path}: covers no interval of the forecast, {first} to {last}")
    return scenario


def _named(table: Table, site: Site) -> list[str]:
    return [name for name in DRIVERS if columns.driver_column(table, name, site, own_file=False)]


def _level(task: Task, level: pd.Series) -> np.ndarray:
    rows = Grid.starting(task.time, task.record.interval).rows(level.index)
    measured = task.record.readings.reindex(columns=["level_m"])["level_m"].ffill()
    planned = level.groupby(rows).mean().loc[task.start + 1 :]
    knots = pd.concat([pd.Series({task.start: measured.iloc[task.start]}), planned]).dropna()
    if planned.empty:
        return np.full(task.horizon, np.nan)
    return np.interp(task.targets[0], knots.index, knots, left=np.nan, right=np.nan)


def _rain(task: Task, rain: pd.Series, site: Site) -> np.ndarray:
    if (site.rain_kind or drivers.rain_kind(rain, str(rain.name))) == "counter":
        rain = drivers.counted_amounts(rain, Repairs())
    gauge = drivers.gauge_interval(rain) if len(rain) > 1 else task.record.interval
    rain = drivers.reports_of(rain, gauge, Repairs())
    if rain.empty:
        return np.full(task.horizon, np.nan)
    ends = drivers.known_at(rain.index, gauge)
    starts = rain.index.where(ends > rain.index, ends - gauge)
    knots = np.maximum.accumulate(np.column_stack([_days(starts), _days(ends)]).ravel())

    time, interval = task.time[task.start : task.start + task.horizon + 1], task.record.interval
    closed = after(time, min(interval, DAY) if interval % MONTH else interval)
    edges = _days(closed if interval >= DAY else time)

    def per_row(amounts: np.ndarray) -> np.ndarray:
        totals = np.column_stack([np.cumsum(amounts) - amounts, np.cumsum(amounts)]).ravel()
        return np.diff(np.interp(edges, knots, totals))

    covered = per_row(knots[1::2] - knots[::2]) >= drivers.COMPLETE * np.diff(edges)
    return np.where(covered, per_row(rain.to_numpy()), np.nan)


def _days(times: pd.DatetimeIndex) -> np.ndarray:
    return np.asarray((times - pd.Timestamp(0)) / DAY)
