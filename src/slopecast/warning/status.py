"""The state of a station at one time: what the outlook opens with."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from slopecast.errors import TooShort
from slopecast.motion.track import FEWEST_READINGS
from slopecast.records.clock import Moment
from slopecast.records.record import Record, check_record
from slopecast.series.calendar import DAY
from slopecast.warning.default.chance import chance_steps
from slopecast.warning.default.limits import STANDING_LEVEL, Limits
from slopecast.warning.default.method import (
    NO_READING,
    RETIRED,
    RETIRED_REASON,
    SILENT,
    SILENT_SPACINGS,
    on_grid,
    silence,
)
from slopecast.warning.default.readings import judge_readings
from slopecast.warning.failure import Acceleration, acceleration
from slopecast.warning.methods import Method
from slopecast.warning.warn import checked_limits, warn

LONGEST_DEFAULT_TRAINING = 365 * DAY
AHEAD_OF_CLOCK = "readings dated ahead"
FURTHEST_AHEAD = 1.5 * DAY
"""Two zones differ by less. Readings dated further ahead than this have a wrong clock."""


@dataclass(frozen=True)
class Status:
    """The finding at the last reading up to `as_of`. `condition` says why a level is None."""

    record: Record
    """Up to the last reading."""
    whole_record: Record
    """Up to `as_of`, with any rain or water level measured after the last reading."""
    history: pd.DataFrame
    """The method's frame for every row of `record`, those of the training span included."""
    train_until: pd.Timestamp
    as_of: pd.Timestamp
    time: pd.Timestamp
    """When the last reading was taken."""
    holds_until: pd.Timestamp
    """When the next reading will be long overdue, and the station silent."""
    reason: str
    condition: str
    level: int | None = None
    last_level: int | None = None
    """The latest level that was given, however long ago."""
    trend: str | None = None
    velocity_mm_per_day: float | None = None
    fastest_on_record: bool = False
    latest_step_mm: float | None = None
    latest_step: pd.Timedelta | None = None
    """The time between the last two readings."""
    chance_of_rise: float | None = None
    acceleration: Acceleration | None = None
    limits: Limits | None = None

    @property
    def warnings(self) -> pd.DataFrame:
        """The levels that led here, from `train_until` to the last reading."""
        return self.history[self.history.index > self.train_until]

    @property
    def age(self) -> pd.Timedelta:
        """How old the last reading is."""
        return self.as_of - self.time

    def history_until(self, last: pd.Timestamp) -> pd.DataFrame:
        """`history`, carried on through any silence from the last reading to `last`."""
        record, latest = self.record, self.history.iloc[-1]
        grid = pd.date_range(record.time[0], max(last, record.time[-1]), freq=record.time.freq)
        history = self.history.reindex(grid)
        unread = grid > record.time[-1]
        silent = unread & (grid - record.time[-1] >= self.holds_until - self.time)
        history.loc[unread, "condition"] = NO_READING
        history.loc[silent, "condition"] = SILENT
        if pd.notna(latest["level"]) and latest["level"] >= STANDING_LEVEL:
            history.loc[unread, "level"] = latest["level"]
        return history.loc[: min(last, record.retired_at or last)]

    @property
    def chance_within(self) -> pd.Timedelta:
        """How far ahead `chance_of_rise` looks."""
        return chance_steps(self.record) * self.record.interval

    def as_json(self) -> dict[str, object]:
        """Plain values. Times are ISO 8601, or seconds on a record that counts them."""

        def hours(span: pd.Timedelta | None) -> float | None:
            return None if span is None else round(24 * span / DAY, 4)

        stamp = self.record.plain_time
        times = vars(self.acceleration) if self.acceleration else {}
        failure = {name: stamp(time) for name, time in times.items()}
        return {
            "site": self.record.label,
            "simulated": self.record.simulated,
            "level": self.level,
            "last_level": self.last_level,
            "condition": self.condition,
            "trend": self.trend,
            "time": stamp(self.time),
            "as_of": stamp(self.as_of),
            "age_hours": hours(self.age),
            "holds_until": stamp(self.holds_until),
            "time_zone": self.record.zone,
            "reason": self.reason,
            "limits_mm_per_day": self.limits and list(map(float, self.limits.speeds)),
            "velocity_mm_per_day": self.velocity_mm_per_day,
            "fastest_on_record": self.fastest_on_record,
            "latest_step_mm": self.latest_step_mm,
            "latest_step_hours": hours(self.latest_step),
            "chance_of_rise": self.chance_of_rise,
            "chance_within_hours": hours(self.chance_within),
            "onset": failure.pop("onset", None),
            "failure": failure or None,
        }


def present_status(
    record: Record,
    train_until: Moment | None = None,
    *,
    thresholds_mm_per_day: Sequence[float] | None = None,
    as_of: Moment | None = None,
    method: str | Method = "default",
) -> Status:
    """The state of a station at its last reading up to `as_of`.

    If that reading is stale there is no level, unless it was level 2 or 3, which stands.

    Parameters
    ----------
    record
        The station, from `read_record`.
    train_until
        The end of the span that shows what is normal. Unless it lies before the last reading, it
        is the middle of the record, at most a year in, which leaves out a present acceleration.
    thresholds_mm_per_day
        The site's official speeds for levels 1, 2 and 3.
    as_of
        The time to report at; by default the present, by the clock in the record's zone. A
        record that counts seconds has no present, and is reported at its last reading.
    method
        The warning method, as for `warn`.

    Returns
    -------
    A `Status`, whose `as_json()` gives plain values.
    """
    check_record(record, "present_status")
    record = record if as_of is None else record.as_of(as_of)
    if not record.entries["displacement_mm"].count():
        raise TooShort("there is no displacement reading to judge")
    last, last_row = record.entries.index[-1], record.entries["row"].iloc[-1]
    if as_of is not None:
        now = record.moment(as_of)
    else:
        now = last if record.elapsed else record.clock.now()
    whole, record = record, record.until(last_row)
    split = training_end(record, train_until)

    if method == "default":
        official = None if thresholds_mm_per_day is None else checked_limits(thresholds_mm_per_day)
        judged = judge_readings(record, split, official)
        history = on_grid(record, judged).astype({"level": "Int64"})
        readings, limits = judged.readings, judged.limits
    else:
        history = warn(record, split, method, thresholds_mm_per_day=thresholds_mm_per_day)
        readings, limits = history.assign(spacing_days=record.interval_days), None
    holds_until = last + (SILENT_SPACINGS * readings["spacing_days"].iloc[-1] * DAY).round("ms")
    times = split, max(now, last), last, holds_until
    status = Status(
        record, whole, history, *times, limits=limits, **_findings(record, readings, history)
    )

    if record.retired_at is not None and now > record.retired_at:
        return _without_reading(status, None, RETIRED, RETIRED_REASON)
    if now >= holds_until:
        level = status.level if (status.level or 0) >= STANDING_LEVEL else None
        return _without_reading(status, level, SILENT, silence(status.age / DAY, level or 0))
    if last - now > FURTHEST_AHEAD and status.level == 0:
        reason = f"The last reading is dated {last}, so the clock cannot show that it is fresh."
        return _without_reading(status, None, AHEAD_OF_CLOCK, reason)
    return status


def training_end(record: Record, train_until: Moment | None) -> pd.Timestamp:
    """`train_until` if it lies before the last reading; else the middle, at most a year in."""
    last_row, start = record.entries["row"].iloc[-1], record.time[0] - record.interval
    if train_until is not None and record.moment(train_until) < last_row:
        return record.moment(train_until)
    return start + min((last_row - start) / 2, LONGEST_DEFAULT_TRAINING)


def _findings(record: Record, readings: pd.DataFrame, history: pd.DataFrame) -> dict[str, Any]:
    """The fields of `Status` that the last reading gives."""
    latest, given = readings.iloc[-1], readings["level"].dropna()
    level = None if pd.isna(latest["level"]) else int(latest["level"])
    trend = None if pd.isna(latest["trend"]) else latest["trend"]
    measured = pd.notna(latest["velocity_mm_per_day"])
    rush = acceleration(record) if level and measured and trend != "slowing" else None
    # A velocity without an alarm may be noise, so only those under alarm make the record.
    speeds = readings["velocity_mm_per_day"].where(readings["level"].fillna(0) > 0)
    last_two = record.observations["displacement_mm"].tail(2)
    return {
        "reason": latest.get("reason", "The chosen method gives no reason."),
        "condition": latest["condition"],
        "level": level,
        "last_level": int(given.iloc[-1]) if len(given) else None,
        "trend": "accelerating" if rush else trend,
        "velocity_mm_per_day": _rounded(latest["velocity_mm_per_day"]),
        "fastest_on_record": bool(
            len(speeds) > FEWEST_READINGS and speeds.iloc[-1] >= speeds.max()
        ),
        "latest_step_mm": _rounded(last_two.diff().iloc[-1]),
        "latest_step": last_two.index[-1] - last_two.index[0] if len(last_two) > 1 else None,
        "chance_of_rise": _rounded(history.iloc[-1].get("chance_of_rise", np.nan)),
        "acceleration": rush,
    }


def _without_reading(status: Status, level: int | None, condition: str, reason: str) -> Status:
    """The status once the last reading no longer speaks for the present."""
    return replace(
        status,
        level=level,
        condition=condition,
        reason=reason,
        trend=None,
        velocity_mm_per_day=None,
        fastest_on_record=False,
        chance_of_rise=None,
        acceleration=status.acceleration if level else None,
    )


def _rounded(value: float) -> float | None:
    return None if pd.isna(value) else round(float(value), 3)
