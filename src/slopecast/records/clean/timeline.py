"""A grid with its clock, and the row in which any time of any file falls."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from slopecast.errors import TooShort
from slopecast.records.clean.grid import Grid, check_span
from slopecast.records.clean.interval import infer_interval, parse_interval, telling_times
from slopecast.records.clock import Clock
from slopecast.records.export import Export, to_utc
from slopecast.records.site import MOVEMENT_KEYS, Site
from slopecast.series.calendar import DAY


@dataclass(frozen=True)
class Timeline:
    """Rows of equal length, into which the values of a file are filed."""

    grid: Grid
    interval: pd.Timedelta
    time: pd.DatetimeIndex
    ahead: pd.Series | None = None
    """Set where the grid is in UTC: the lead of the station's own clock."""

    @classmethod
    def along(cls, time: pd.DatetimeIndex, interval: pd.Timedelta) -> Self:
        """The timeline of a grid that exists already."""
        return cls(Grid.starting(time, interval), interval, time)

    def holds(self, export: Export) -> bool:
        """Whether the grid was laid out for this file's readings of displacement."""
        return False

    def series(self, export: Export, key: str) -> pd.Series:
        """A column by the grid's clock. A file without a zone shares the station's."""
        if self.ahead is None:
            return export.local()[key]
        if export.ahead is not None:
            return export.values[key]
        times = to_utc(export.values.index, self.ahead)
        return export.values[key].set_axis(times).sort_index(kind="stable")

    def rows_of(self, times: pd.DatetimeIndex, export: Export) -> np.ndarray:
        """The rows of a file's values, given by the grid's clock."""
        return self.grid.rows(times)

    def rows_of_local(self, times: pd.DatetimeIndex, export: Export) -> np.ndarray:
        """The rows of times that are given by a file's own clock."""
        if self.ahead is None:
            return self.grid.rows(times)
        return self.grid.rows(to_utc(times, self.ahead if export.ahead is None else export.ahead))


@dataclass(frozen=True, kw_only=True)
class StationTimeline(Timeline):
    """The grid from a station's first reading to the last row of its file.

    Where the file states a zone, a grid finer than a day is in UTC; days and months stay local.
    """

    export: Export
    clock: Clock
    values: pd.DataFrame
    """The export's values by the grid's clock, for the grid's span."""
    rows: np.ndarray
    """The row of each of `values`."""
    measured: np.ndarray
    """Which of `values` hold a reading."""

    @classmethod
    def of(cls, export: Export, site: Site) -> Self:
        """Lay out the grid for a station's readings."""
        clock = Clock(elapsed=bool(export.keys["time_unit"]))
        span = clock.span(site.start, site.end)
        needed = [key for key in MOVEMENT_KEYS if key != "up_column" or site.plunge]
        sensor = [key for key in needed if key in export.values]
        places = [list(export.values).index(key) for key in sensor]

        def from_first_reading(values: pd.DataFrame) -> tuple[pd.DataFrame, np.ndarray]:
            within = values if span == slice(None) else values.loc[span]
            measured = ~np.isnan(within.to_numpy()[:, places]).any(axis=1)
            if not measured.any():
                where = "" if span == slice(None) else " between `start` and `end`"
                raise TooShort(f"{export.keys[sensor[0]]!r} has no readings{where}")
            return within.iloc[measured.argmax() :], measured[measured.argmax() :]

        values, measured = from_first_reading(export.values)
        if site.interval is None:
            interval = infer_interval(telling_times(values.index, measured))
        else:
            interval = parse_interval(site.interval)
        ahead = export.ahead if interval < DAY else None
        if ahead is None and export.ahead is not None:
            values, measured = from_first_reading(export.local())
        check_span(values.index, interval, elapsed=clock.elapsed)
        grid = Grid.starting(values.index[measured], interval)
        rows = grid.rows_of_readings(values.index)
        time = grid.index(rows[-1] + 1)
        return cls(
            grid,
            interval,
            time,
            ahead,
            export=export,
            clock=clock,
            values=values,
            rows=rows,
            measured=measured,
        )

    def holds(self, export: Export) -> bool:
        """Whether the grid was laid out for this file's readings of displacement."""
        return export is self.export

    def series(self, export: Export, key: str) -> pd.Series:
        """A column by the grid's clock; beside displacement, only for the grid's span."""
        return self.values[key] if self.holds(export) else super().series(export, key)

    def rows_of(self, times: pd.DatetimeIndex, export: Export) -> np.ndarray:
        """The rows of a file's values. A value beside a displacement shares its row."""
        if self.holds(export):
            return self.rows[self.values.index.searchsorted(times)]
        return super().rows_of(times, export)
