"""Users' dates and spans, placed on a record's clock."""

import re
from dataclasses import dataclass
from datetime import date

import pandas as pd

from slopecast.errors import SlopecastError

Moment = str | float | date
"""A date or time as users give it. A number is seconds, on a record that counts elapsed time."""


@dataclass(frozen=True)
class Clock:
    """A calendar without a zone or, if `elapsed`, a count of seconds added to 1970-01-01."""

    elapsed: bool = False
    zone: str | None = None
    """The zone whose wall clock it shows, where that is known."""

    def now(self) -> pd.Timestamp:
        """The present on this clock. One without a zone is taken to show this computer's time."""
        return pd.Timestamp.now(self.zone).tz_localize(None).floor("s")

    def moment(self, when: Moment) -> pd.Timestamp:
        """The time that a user's date, or count of seconds, stands for."""
        try:
            if self.elapsed and str(when).replace(".", "", 1).isdigit():
                return pd.Timestamp(float(str(when)), unit="s")
            stamp = pd.to_datetime(str(when), format="ISO8601")
        except ValueError:
            stamp = pd.NaT
        if pd.isna(stamp):
            raise SlopecastError(f"{when!r} is not a date; write it like '2020-06-30'")
        return stamp.tz_convert(self.zone or "UTC").tz_localize(None) if stamp.tz else stamp

    def span(self, first: Moment | None, last: Moment | None) -> slice:
        """From `first` to `last`. A bare date, month or year as `last` includes all of it."""
        start = None if first is None else self.moment(first)
        end = None if last is None else self.moment(last)
        if not self.elapsed and re.fullmatch(r"\d{4}(-\d\d?){0,2}", str(last)):
            end = pd.Period(str(last)).end_time.floor("us")
        if start is not None and end is not None and end < start:
            raise SlopecastError(f"the span from {first} to {last} ends before it starts")
        return slice(start, end)
