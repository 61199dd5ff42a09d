"""Rain and water level on the displacement's grid, each no earlier than it was known."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from slopecast.records.clean import rain_gauge
from slopecast.records.clean.interval import after, infer_interval, parse_interval, telling_times
from slopecast.records.clean.timeline import Timeline
from slopecast.records.export import Export
from slopecast.records.repairs import Repairs
from slopecast.series.calendar import DAY

COMPLETE = 0.98
"""The share of a row's reports that its total of rain needs."""


def rain_on_grid(
    timeline: Timeline, export: Export, repairs: Repairs
) -> tuple[np.ndarray, pd.Timedelta, str]:
    """Each row's rain, NaN where it is not wholly known; and the gauge's interval and kind."""
    local, count = export.local()["rain_column"], len(timeline.time)
    kind: str = export.site.rain_kind or ("tips" if rain_gauge.is_tip_log(local) else "")
    every = _gauge_interval(local, timeline, kind, export.site.rain_interval)
    slower = every > timeline.interval
    by_date = slower and every >= DAY
    rain = local if by_date else timeline.series(export, "rain_column")
    if kind == "tips":
        reports = rain_gauge.tipped_amounts(rain[rain >= 0])
    elif kind == "events" and not slower:  # several wet times of one day add up
        reports = rain_gauge.valid_reports(rain, repairs)
    else:
        reports = rain_gauge.reports_of(rain, every, repairs)
    if not kind:
        kind = rain_gauge.rain_kind(reports, export)
        if kind == "amounts":
            rain_gauge.check_blanks(local, export)
    wet_times_only = kind in ("events", "tips")
    amounts, weights = reports, pd.Series(1.0, reports.index)
    if kind == "counter":  # rain during a gap cannot be dated, unless a row spans the gap
        waited = reports.index.to_series().diff()
        dated = (waited <= max(1.6 * every, timeline.interval / 4)).to_numpy()
        amounts = rain_gauge.counted_amounts(reports, repairs).where(dated)
        weights = (waited / every).round().clip(lower=1)
    else:
        if export.rain_per:
            amounts = rain_gauge.amounts_of_rate(reports, export.rain_per, every)
        amounts = rain_gauge.without_impossible(amounts, every, repairs)
    if slower:
        rows_of = partial(timeline.rows_of_local, export=export) if by_date else timeline.grid.rows
        totals = _delayed(amounts.dropna(), every, rows_of, count, export)
    else:
        needed = np.ones(count)
        if every < timeline.interval and not wet_times_only:
            lengths = after(timeline.time, timeline.interval) - timeline.time
            needed = np.maximum(lengths // every, 1).to_numpy()
        totals = _summed(amounts, weights, timeline.rows_of(reports.index, export), needed)
    if wet_times_only:
        totals = _dry_between(totals, timeline.rows_of(rain.index, export), rain, kind)
    return totals, every, kind


def _dry_between(totals: np.ndarray, rows: np.ndarray, rain: pd.Series, kind: str) -> np.ndarray:
    """Zeros from the first report on. A log of tips, or a list with dry rows, has an end too."""
    numbers, known = np.arange(len(totals)), ~np.isnan(totals)
    begun = np.logical_or.accumulate(known) | (rows.min(initial=0) < 0 <= rows.max(initial=-1))
    has_an_end = kind == "tips" or (rain == 0).any()
    covered = begun & (numbers <= rows.max(initial=-1) if has_an_end else True)
    return np.where(covered & ~known, 0, totals)


def _gauge_interval(
    rain: pd.Series, timeline: Timeline, kind: str, given: str | None
) -> pd.Timedelta:
    if kind == "tips":
        return timeline.interval
    if given:
        return parse_interval(given, "rain_interval")
    if kind == "events":
        return DAY if rain.index.is_normalized else timeline.interval
    return rain_gauge.gauge_interval(rain, timeline.interval)


def _summed(
    amounts: pd.Series, weights: pd.Series, rows: np.ndarray, needed: np.ndarray
) -> np.ndarray:
    """Each row's total, where its reports' weights make up enough of what is `needed`."""
    known = amounts.notna().to_numpy() & (rows >= 0) & (rows < len(needed))
    totals, counts = (
        np.bincount(rows[known], x.to_numpy()[known], len(needed)) for x in (amounts, weights)
    )
    return np.where(counts >= COMPLETE * needed, totals, np.nan)


def _delayed(
    amounts: pd.Series,
    every: pd.Timedelta,
    rows_of: Callable[..., np.ndarray],
    count: int,
    export: Export,
) -> np.ndarray:
    """Each total in the first row after its interval, then zeros until the next report is due."""
    ends = _known_at(amounts.index, every, export)
    rows = rows_of(ends)
    totals = _summed(amounts, amounts * 0, rows, np.zeros(count))
    due = np.r_[0, rows_of(after(ends, every))]
    latest = np.searchsorted(np.maximum.accumulate(rows), np.arange(count), "right")
    return np.where(np.arange(count) < due[latest], totals, np.nan)


def _known_at(times: pd.DatetimeIndex, every: pd.Timedelta, export: Export) -> pd.DatetimeIndex:
    """A bare date names a day or month, known once it is over. A clock time names a moment."""
    if every < DAY or export.closing_stamps:
        return times
    return times.where(times != times.normalize(), after(times, every))


def level_on_grid(timeline: Timeline, export: Export) -> np.ndarray:
    """The mean of each row's levels. A slower series in its own file waits like slower rain."""
    level = export.local()["level_column"]
    every = infer_interval(telling_times(level.index, level.notna()))
    if not timeline.holds(export) and every > timeline.interval and every >= DAY:
        rows = timeline.rows_of_local(_known_at(level.index, every, export), export)
    else:
        level = timeline.series(export, "level_column")
        rows = timeline.rows_of(level.index, export)
    return level.groupby(rows).mean().reindex(range(len(timeline.time))).to_numpy()
