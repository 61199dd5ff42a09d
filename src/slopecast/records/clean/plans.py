"""A planned water level or a forecast of rain, on the grid that follows a record."""

import numpy as np
import pandas as pd

from slopecast.records.clean import rain_gauge
from slopecast.records.clean.drivers import rain_on_grid
from slopecast.records.clean.timeline import Timeline
from slopecast.records.export import Export
from slopecast.records.record import Record
from slopecast.records.repairs import Repairs
from slopecast.series.calendar import DAY, MONTH


def timeline_ahead(record: Record, horizon: int) -> Timeline:
    """The grid from the last reading on, with room for a slower total of rain to arrive."""
    spare = record.steps(2 * (DAY if record.interval < DAY else MONTH))
    last_reading = record.displacement.last_valid_index()
    time = pd.date_range(
        last_reading, periods=1 + horizon + spare, freq=record.time.freq, name="time"
    )
    return Timeline.along(time, record.interval)


def planned_level(record: Record, timeline: Timeline, export: Export) -> np.ndarray:
    """The planned levels joined by straight lines, from the last level that was measured."""
    level = timeline.series(export, "level_column").dropna()
    planned = level.groupby(timeline.rows_of(level.index, export)).mean().loc[1:]
    measured = record.readings.reindex(columns=["level_m"]).loc[: timeline.time[0], "level_m"]
    knots = pd.concat([measured.dropna().tail(1).reset_index(drop=True), planned])
    rows = knots.index.union(range(len(timeline.time)))
    return knots.reindex(rows).interpolate("index", limit_area="inside").to_numpy()


def planned_rain(record: Record, timeline: Timeline, export: Export) -> np.ndarray:
    """Each amount of rain, summed into the grid's rows or spread over them."""
    totals, every, kind = rain_on_grid(timeline, export, Repairs())
    if kind == "amounts":
        totals = np.where(np.isnan(totals), _part_rows(record, timeline, export), totals)
    if every <= (record.rain_interval or record.interval):
        return totals
    rows = record.steps(every)  # the reader files a slower total once it is over
    return (pd.Series(totals).rolling(rows, min_periods=1).sum() / rows).shift(-rows).to_numpy()


def _part_rows(record: Record, timeline: Timeline, export: Export) -> np.ndarray:
    """A row that the plan covers in part gets the plan's rain, and the mean rain for the rest."""
    rain = timeline.series(export, "rain_column").dropna()
    if len(rain) < 2 or (every := rain_gauge.own_interval(rain)) >= record.interval:
        return np.full(len(timeline.time), np.nan)
    by_row = (rain * (every / (export.rain_per or every))).groupby(
        timeline.rows_of(rain.index, export)
    )
    rest = (1 - by_row.count() * (every / record.interval)).clip(lower=0)
    usual = np.nan_to_num(record.readings.reindex(columns=["rain_mm"])["rain_mm"].mean())
    return (by_row.sum() + rest * usual).reindex(range(len(timeline.time))).to_numpy()
