"""The state of a slope now: what the outlook opens with."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from slopecast.errors import TooShort
from slopecast.records.clock import Moment
from slopecast.records.record import Record, check_record
from slopecast.series.calendar import DAY
from slopecast.warning.default.chance import chance_steps
from slopecast.warning.default.method import HELD_INTERVALS
from slopecast.warning.failure import Acceleration, acceleration
from slopecast.warning.methods import Method
from slopecast.warning.warn import warn

LONGEST_DEFAULT_TRAINING = 365 * DAY


@dataclass(frozen=True)
class Status:
    """The default method's verdict at the last reading. `level` is None for "no data"."""

    record: Record
    warnings: pd.DataFrame
    """The levels that led here, from `train_until` to the last reading."""
    train_until: pd.Timestamp
    as_of: pd.Timestamp
    time: pd.Timestamp
    reason: str
    level: int | None = None
    velocity_mm_per_day: float | None = None
    chance_of_rise: float | None = None
    acceleration: Acceleration | None = None

    @property
    def chance_within(self) -> pd.Timedelta:
        """How far ahead `chance_of_rise` looks."""
        return chance_steps(self.record) * self.record.interval

    def as_json(self) -> dict[str, object]:
        """Plain values. Times are ISO 8601, or seconds on a record that counts them."""

        def stamp(time: pd.Timestamp) -> str | float:
            return time.timestamp() if self.record.elapsed else time.isoformat()

        times = vars(self.acceleration) if self.acceleration else {}
        failure = {name: stamp(time) for name, time in times.items()}
        return {
            "site": self.record.label,
            "simulated": self.record.simulated,
            "level": self.level,
            "time": stamp(self.time),
            "as_of": stamp(self.as_of),
            "reason": self.reason,
            "velocity_mm_per_day": self.velocity_mm_per_day,
            "chance_of_rise": self.chance_of_rise,
            "chance_within_hours": round(24 * self.chance_within / DAY, 3),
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
    """The level at the last reading up to `as_of`, or "no data" if that reading is stale.

    Parameters
    ----------
    record
        The station, from `read_record`.
    train_until
        The end of the span that shows what is normal. Unless it lies before the last reading, it
        is the middle of the record, at most a year in, so that a present acceleration is not.
    thresholds_mm_per_day
        The site's official speeds for levels 1, 2 and 3.
    as_of
        The time to report at; by default, that of the last reading.
    method
        The warning method, as for `warn`.

    Returns
    -------
    A `Status`, whose `as_json()` gives plain values.
    """
    check_record(record, "present_status")
    record = record if as_of is None else record.until(as_of)
    last = record.displacement.last_valid_index()
    if last is None:
        raise TooShort("there is no displacement reading to judge")
    now = last if as_of is None else record.moment(as_of)
    record, start = record.until(last), record.time[0] - record.interval
    split = last if train_until is None else record.moment(train_until)
    if split >= last:
        split = start + min((last - start) / 2, LONGEST_DEFAULT_TRAINING)
    warnings = warn(record, split, method, thresholds_mm_per_day=thresholds_mm_per_day)
    latest, known = warnings.iloc[-1], (record, warnings, split, now, last)
    if now - last >= (HELD_INTERVALS + 1) * record.interval:
        return Status(*known, "the last reading is stale")
    if pd.isna(latest["level"]):
        return Status(*known, latest.get("reason", "given by the chosen method"))
    return Status(
        *known,
        latest.get("reason", "given by the chosen method"),
        int(latest["level"]),
        _rounded(latest["velocity_mm_per_day"]),
        _rounded(latest.get("chance_of_rise")),
        acceleration(record) if latest["level"] else None,
    )


def _rounded(value: float) -> float | None:
    return None if pd.isna(value) else round(float(value), 3)
