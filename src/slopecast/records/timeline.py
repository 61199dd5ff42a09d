"""One station's clock and grid, and the row in which any time falls."""

import re

import numpy as np
import pandas as pd

from slopecast.errors import SlopecastError, TooShort
from slopecast.records.columns import MOVEMENT_KEYS
from slopecast.records.export import Export
from slopecast.records.grid import Grid, check_span
from slopecast.records.interval import infer_interval, parse_interval, telling_times
from slopecast.records.record import DAY, Moment, Record
from slopecast.records.site import Site


def span_of(clock: Record, first: Moment | None, last: Moment | None) -> slice:
    """From `first` to `last`. A bare date, month or year as `last` includes all of it."""
    start, end = (None if when is None else clock.moment(when) for when in (first, last))
    if not clock.elapsed and re.fullmatch(r"\d{4}(-\d\d?){0,2}", str(last)):
        end = pd.Period(str(last)).end_time.floor("us")
    if start is not None and end is not None and end < start:
        raise SlopecastError(f"the span from {first} to {last} ends before it starts")
    return slice(start, end)


class Timeline:
    """The grid from a station's first reading to the last row of its file.

    Where the file states a zone, a grid finer than a day is in UTC; days and months stay local.
    """

    def __init__(self, export: Export, site: Site) -> None:
        self.export = export
        self.clock = Record(pd.DataFrame(), elapsed=bool(export.keys["time_unit"]))
        self.span = span_of(self.clock, site.start, site.end)
        used = [key for key in MOVEMENT_KEYS if key != "up_column" or site.plunge]
        self.sensor = [key for key in used if key in export.values]
        if site.interval is None:
            self.interval = infer_interval(
                telling_times(self._from_first_reading(export.values)[self.sensor])
            )
        else:
            self.interval = parse_interval(site.interval)
        self.in_utc = self.interval < DAY and export.ahead is not None
        self.values = self._from_first_reading(self.on_clock(export))
        check_span(self.values.index, self.interval, elapsed=self.clock.elapsed)
        self.grid = Grid.starting(self.values[self.sensor].dropna().index, self.interval)
        self.rows = self.grid.rows_of_readings(self.values.index)
        self.time = self.grid.index(self.rows[-1] + 1)

    def on_clock(self, export: Export) -> pd.DataFrame:
        """A file's values by the grid's clock. A file without a zone shares the station's."""
        if not self.in_utc:
            return export.local()
        if export.ahead is not None:
            return export.values
        times = self._from_local(export.values.index, export)
        return export.values.set_axis(times).sort_index(kind="stable")

    def series(self, export: Export, key: str) -> pd.Series:
        """A column by the grid's clock; beside displacement, only for the grid's span."""
        return (self.values if export is self.export else self.on_clock(export))[key]

    def rows_of(self, times: pd.DatetimeIndex, export: Export) -> np.ndarray:
        """The rows of a file's values. A value beside a displacement shares its row."""
        if export is not self.export:
            return self.grid.rows(times)
        return self.rows[self.values.index.searchsorted(times)]

    def rows_of_local(self, times: pd.DatetimeIndex, export: Export) -> np.ndarray:
        """The rows of times that are given by a file's own clock."""
        return self.grid.rows(self._from_local(times, export) if self.in_utc else times)

    def _from_local(self, times: pd.DatetimeIndex, export: Export) -> pd.DatetimeIndex:
        ahead = pd.Series(self.export.ahead if export.ahead is None else export.ahead)
        local = np.maximum.accumulate(ahead.index.to_numpy() + ahead.to_numpy())
        return times - ahead.to_numpy()[(local.searchsorted(times, "right") - 1).clip(0)]

    def _from_first_reading(self, values: pd.DataFrame) -> pd.DataFrame:
        within = values.loc[self.span]
        measured = within[self.sensor].notna().all(axis="columns").to_numpy()
        if not measured.any():
            where = "" if self.span == slice(None) else " between `start` and `end`"
            raise TooShort(f"{self.export.keys[self.sensor[0]]!r} has no readings{where}")
        return within.iloc[measured.argmax() :]
