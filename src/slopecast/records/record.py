"""One station's readings, at their true times and on a regular grid."""

from dataclasses import dataclass, field, replace
from os import PathLike
from typing import Self

import pandas as pd

from slopecast.errors import SlopecastError
from slopecast.records.clock import Clock, Moment
from slopecast.series.calendar import DAY, MONTH, steps_in
from slopecast.series.noise import reading_noise
from slopecast.series.spikes import despiked

COMPONENTS = ("north_mm", "east_mm", "up_mm")


def _no_repairs() -> pd.DataFrame:
    return pd.DataFrame({"time": pd.DatetimeIndex([]), "column": [], "kind": [], "size": []})


@dataclass(frozen=True)
class Record:
    """What one station measured. `read_record` makes one from a file or a frame.

    Attributes
    ----------
    readings
        The regular grid: a zoneless `DatetimeIndex` named `time`, the column `displacement_mm`
        and, where the site has them, `rain_mm` and `level_m`. NaN where nothing was measured.
        A row holds only what was known once its interval's reading had been taken.
    observations
        Every reading at its true time: `displacement_mm`, and its components where given.
    label
        The station's name in reports.
    repairs
        One row for each repair or flag: `time`, `column`, `kind` and `size`.
    rain_interval
        How often the gauge reports, where that is less often than the grid. Its total stands in
        the first row after its interval ends, followed by zeros until the next report is due.
    true_velocity
        In mm/day. Only a simulated record has it, and only scoring may read it.
    elapsed
        Whether the file counts seconds, which the index adds to 1970-01-01.
    logbook
        The observations, each with the grid `row` in which it is filed, and whether it follows a
        `restart` or a `declared` offset. None for a record that was made on its grid, as a
        simulated one is.
    retired_at
        The site's `end`, after which no reading is expected and no alarm stands.
    zone
        The zone whose wall clock the times show, where the file or the site states one.
    """

    readings: pd.DataFrame
    label: str = "slope"
    repairs: pd.DataFrame = field(default_factory=_no_repairs)
    rain_interval: pd.Timedelta | None = None
    true_velocity: pd.Series | None = None
    elapsed: bool = False
    logbook: pd.DataFrame | None = None
    retired_at: pd.Timestamp | None = None
    zone: str | None = None

    @property
    def observations(self) -> pd.DataFrame:
        """Every reading at its true time, in mm, however many share a row of the grid.

        The columns are `displacement_mm` and, where given, `north_mm`, `east_mm` and `up_mm`.
        The displacement of a withheld reading is NaN.
        """
        return self.entries.drop(columns=["row", "restart", "declared"])

    @property
    def entries(self) -> pd.DataFrame:
        """The `logbook`; without one, the same table made from the grid."""
        if self.logbook is not None:
            return self.logbook
        measured = self.readings[["displacement_mm"]].dropna()
        restart = self.breaks[measured.index]
        return measured.assign(row=measured.index, restart=restart, declared=False)

    @property
    def displacement(self) -> pd.Series:
        """Displacement on the grid in mm, positive down the slide."""
        return self.readings["displacement_mm"]

    @property
    def despiked(self) -> pd.Series:
        """Displacement without the jumps that no earlier reading supports."""
        return despiked(self.displacement, self.interval)

    @property
    def noise(self) -> pd.Series:
        """The standard deviation of one reading in mm, from the readings up to each time."""
        return reading_noise(self.displacement)

    @property
    def time(self) -> pd.DatetimeIndex:
        """The grid."""
        return self.readings.index

    @property
    def clock(self) -> Clock:
        """The clock that the times are on."""
        return Clock(self.elapsed, self.zone)

    @property
    def last_time(self) -> pd.Timestamp:
        """How far the file runs: to its last reading, or to any later row without one."""
        entries = self.entries
        ends_with_reading = len(entries) and entries["row"].iloc[-1] == self.time[-1]
        return entries.index[-1] if ends_with_reading else self.time[-1]

    @property
    def simulated(self) -> bool:
        """Whether the readings come from a simulator."""
        return self.true_velocity is not None

    @property
    def interval(self) -> pd.Timedelta:
        """The length of one step; a calendar month counts as a twelfth of a year."""
        step = self.time.freq
        if isinstance(step, pd.offsets.MonthBegin):
            return step.n * MONTH
        return self.time[0] + step - self.time[0]

    @property
    def interval_days(self) -> float:
        """The length of one step in days."""
        return self.interval / DAY

    @property
    def spikes(self) -> pd.Series:
        """Readings that hindsight shows to be spikes. For scoring only: models must not look."""
        return self._flagged("spike")

    @property
    def breaks(self) -> pd.Series:
        """First readings after a step of unknown size, such as a counter's restart."""
        return self._flagged("restart")

    def steps(self, span: pd.Timedelta) -> int:
        """The number of intervals in `span`, at least one."""
        return steps_in(span, self.interval)

    def moment(self, when: Moment) -> pd.Timestamp:
        """Place a user's date, or count of seconds, on this record's clock."""
        return self.clock.moment(when)

    def last_moment(self, when: Moment) -> pd.Timestamp:
        """Like `moment`; but on a daily or slower grid, a date stands for the whole of that day."""
        time = self.moment(when)
        whole_day = self.interval >= DAY and time == time.normalize()
        return time + DAY - pd.Timedelta(microseconds=1) if whole_day else time

    def plain_time(self, time: pd.Timestamp) -> str | float:
        """A time for JSON: ISO 8601, or seconds on a record that counts them."""
        return time.timestamp() if self.elapsed else time.isoformat()

    def until(self, when: Moment) -> Self:
        """The rows of the grid up to `when`, inclusive, with the observations filed in them."""
        end = self.moment(when)
        return replace(
            self,
            readings=self.readings.loc[:end],
            repairs=self.repairs[self.repairs["time"] <= end],
            true_velocity=None if self.true_velocity is None else self.true_velocity.loc[:end],
            logbook=None if self.logbook is None else self.logbook[self.logbook["row"] <= end],
        )

    def as_of(self, when: Moment) -> Self:
        """The record with only the observations that had been taken by `last_moment(when)`."""
        end = self.moment(when)
        if self.logbook is None:
            return self.until(end)
        known = self.logbook[self.logbook.index <= self.last_moment(when)]
        cut = self.until(max([end, *known["row"].iloc[-1:]]))
        readings = cut.readings.assign(displacement_mm=last_in_each_row(known, cut.time))
        return replace(cut, readings=readings, logbook=known)

    def _flagged(self, kind: str) -> pd.Series:
        chosen = (self.repairs["kind"] == kind) & (self.repairs["column"] == "displacement_mm")
        return pd.Series(self.time.isin(self.repairs.loc[chosen, "time"]), self.time)


def last_in_each_row(logbook: pd.DataFrame, grid: pd.DatetimeIndex) -> pd.Series:
    """Displacement on the grid: the last reading of each row that was not withheld."""
    return logbook.groupby("row")["displacement_mm"].last().reindex(grid)


def check_record(given: object, function: str) -> None:
    """Point to `read_record` where a function that needs a record is handed something else."""
    if not isinstance(given, Record):
        source = repr(str(given)) if isinstance(given, str | PathLike) else "..."
        raise SlopecastError(
            f"{function} takes a record, not a {type(given).__name__}; "
            f"make one first with slopecast.read_record({source})"
        )
