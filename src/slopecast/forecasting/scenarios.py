"""What if: rain and level after the last reading, from a user's plan or from past years.

A scenario is a frame on the record's continued grid, with `rain_mm`, `level_m` or both. Where it
is NaN, the model expects what is usual for the season.
"""

from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from slopecast.errors import SlopecastError, TooShort
from slopecast.forecasting.task import Task, from_last_reading
from slopecast.records.columns import driver_column
from slopecast.records.drivers import rain_on_grid
from slopecast.records.export import DRIVERS, Export, naming, read_driver
from slopecast.records.grid import spell_interval
from slopecast.records.record import DAY, MONTH, Record
from slopecast.records.repairs import Repairs
from slopecast.records.site import Site
from slopecast.records.table import Table, read_table
from slopecast.records.timeline import Timeline

COMPLETE_YEAR = 0.8


def seasons(record: Record, horizon: int) -> dict[str, pd.DataFrame]:
    """The mean rain of the coming span in past years, and that scaled to the driest and wettest."""
    task = from_last_reading(record, horizon)
    (origin,), (targets,), year = task.origins, task.targets, record.steps(12 * MONTH)
    rain = record.readings.reindex(columns=["rain_mm"])["rain_mm"].to_numpy()
    backs = [back for back in range(year, origin + 2, year) if back >= horizon]
    years = pd.DataFrame({back: rain[targets - back] for back in backs}, task.time[targets])
    years = years.loc[:, years.notna().mean() >= COMPLETE_YEAR]
    if years.shape[1] < 2:
        raise TooShort(f"dry and wet seasons need {record.label}'s rain in two earlier years")
    usual, wetness = years.mean(axis="columns"), years.mean()
    factors = {"dry": wetness.min(), "usual": wetness.mean(), "wet": wetness.max()}
    return {
        name: (usual * factor / (wetness.mean() or 1)).to_frame("rain_mm")
        for name, factor in factors.items()
    }


def read_scenario(record: Record, horizon: int, path: str | PathLike, **keys: Any) -> pd.DataFrame:
    """A planned level, a rain forecast or both, from any file that the reader takes.

    Levels are joined by straight lines, from the last one measured. Each amount of rain is spread
    over its interval. The keywords are site keys, such as `rain_unit` or `date_order`.
    """
    task = from_last_reading(record, horizon)
    site = Site.given(**keys | {"file": path, "interval": spell_interval(record.interval)})
    with naming(str(path)):
        table = read_table(Path(path), site.sheet, "sheet", lambda each: bool(_named(each, site)))
        if not (names := _named(table, site)):
            raise SlopecastError("no column of rain or level; name it `rain_mm` or `level_m`")
    site = site.model_copy(update={"rain_sheet": table.sheet, "level_sheet": table.sheet})
    timeline, plan = _timeline(task, site), {}
    for name in names:
        export = read_driver(name, site, Repairs())
        with naming(str(path)):
            given = record, timeline, export
            values = _rain(*given, site) if name == "rain" else _level(*given)
        plan[DRIVERS[name]] = values[1 : horizon + 1]
    scenario = pd.DataFrame(plan, task.time[task.targets[0]])
    if scenario.isna().all(axis=None):
        first, last = scenario.index[[0, -1]]
        raise SlopecastError(f"{path}: covers no interval of the forecast, {first} to {last}")
    return scenario


def _named(table: Table, site: Site) -> list[str]:
    return [name for name in DRIVERS if driver_column(table, name, site, own_file=False)]


def _timeline(task: Task, site: Site) -> Timeline:
    """The grid from the last reading on, with room for a slower total of rain to arrive."""
    record = task.record
    spare = record.steps(2 * (DAY if record.interval < DAY else MONTH))
    time = replace(task, horizon=task.horizon + spare).time[task.start :]
    clock = Export(pd.DataFrame({"displacement_column": 0.0}, time), None, {"time_unit": None})
    return Timeline(clock, site)


def _level(record: Record, timeline: Timeline, export: Export) -> np.ndarray:
    level = timeline.series(export, "level_column").dropna()
    planned = level.groupby(timeline.rows_of(level.index, export)).mean().loc[1:]
    measured = record.readings.reindex(columns=["level_m"]).loc[: timeline.time[0], "level_m"]
    knots = pd.concat([measured.dropna().tail(1).reset_index(drop=True), planned])
    rows = knots.index.union(range(len(timeline.time)))
    return knots.reindex(rows).interpolate("index", limit_area="inside").to_numpy()


def _rain(record: Record, timeline: Timeline, export: Export, site: Site) -> np.ndarray:
    totals, every, _ = rain_on_grid(timeline, export, site, Repairs())
    if every <= (record.rain_interval or record.interval):
        return totals
    rows = record.steps(every)  # the reader files a slower total once it is over
    return (pd.Series(totals).rolling(rows, min_periods=1).sum() / rows).shift(-rows).to_numpy()
