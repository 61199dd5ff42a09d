"""One station's readings on a regular time grid."""

from dataclasses import dataclass, field, replace
from datetime import date
from typing import Self

import pandas as pd

from slopecast.errors import SlopecastError

Moment = str | float | date
"""A date or time as users give it. A number is seconds, on a record that counts elapsed time."""

DAY = pd.Timedelta(days=1)
MONTH = pd.Timedelta(days=365.25 / 12)


def _no_repairs() -> pd.DataFrame:
    return pd.DataFrame({"time": pd.DatetimeIndex([]), "column": [], "kind": [], "size": []})


@dataclass(frozen=True)
class Record:
    """What one station measured.

    `readings` has a regular, zoneless `DatetimeIndex` named `time`, the column `displacement_mm`
    and, where the site has them, `rain_mm` and `level_m`. It is NaN where nothing was measured.
    A row holds only what was known once its interval's reading had been taken.
    """

    readings: pd.DataFrame
    label: str = "slope"
    repairs: pd.DataFrame = field(default_factory=_no_repairs)
    """One row per repair or flag: `time`, `column`, `kind` and `size`."""
    rain_interval: pd.Timedelta | None = None
    """How often the gauge reports, where that is less often than the grid. Its total stands in
    the first row after its interval ends, followed by zeros until the next report is due."""
    true_velocity: pd.Series | None = None
    """In mm/day. Only a simulated record has it, and only scoring may read it."""
    elapsed: bool = False
    """The file counts seconds, which the index adds to 1970-01-01."""

    @property
    def displacement(self) -> pd.Series:
        """Displacement in mm, positive down the slide."""
        return self.readings["displacement_mm"]

    @property
    def time(self) -> pd.DatetimeIndex:
        """The grid."""
        return self.readings.index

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
        return max(1, round(span / self.interval))

    def moment(self, when: Moment) -> pd.Timestamp:
        """Place a user's date, or count of seconds, on this record's clock."""
        try:
            if self.elapsed and str(when).replace(".", "", 1).isdigit():
                return pd.Timestamp(float(str(when)), unit="s")
            stamp = pd.to_datetime(str(when), format="ISO8601")
        except ValueError:
            stamp = pd.NaT
        if pd.isna(stamp):
            raise SlopecastError(f"{when!r} is not a date; write it like '2020-06-30'")
        return stamp.tz_convert(None) if stamp.tz else stamp

    def until(self, when: Moment) -> Self:
        """The record as it stood at `when`, inclusive."""
        end = self.moment(when)
        truth = None if self.true_velocity is None else self.true_velocity.loc[:end]
        repairs = self.repairs[self.repairs["time"] <= end]
        return replace(self, readings=self.readings.loc[:end], repairs=repairs, true_velocity=truth)

    def _flagged(self, kind: str) -> pd.Series:
        chosen = (self.repairs["kind"] == kind) & (self.repairs["column"] == "displacement_mm")
        return pd.Series(self.time.isin(self.repairs.loc[chosen, "time"]), self.time)
