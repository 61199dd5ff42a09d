"""What `io` hands to `clean`: one station's dated numbers."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

import numpy as np
import pandas as pd

from slopecast.records.site import Site

Wording = Literal["total", "increments", "either", "plain", "nothing"]
"""What a header calls its values: a total; increments; something that may be either, such as
"daily displacement"; just the quantity; or nothing at all, as a station's name does."""


@dataclass(frozen=True)
class Export:
    """What a file, or several exports of it, holds for one station, in mm and metres."""

    values: pd.DataFrame
    """Indexed by time, in UTC where the zone is known. A column for each `*_column` key."""
    ahead: pd.Series | None
    """The lead of the file's clock on UTC."""
    keys: dict[str, Any]
    """The site keys that say how it was read."""
    wording: dict[str, Wording]
    """For each column of `values`, what its header calls it."""
    site: Site
    """The keys that hold for this file: its own, its site's, and those that its format fixes."""
    stated: dict[str, str | None] = field(default_factory=dict)
    """For each column of `values`, the unit that the file itself states."""
    rain_per: pd.Timedelta | None = None
    """Set where the rain is a rate: the time in which it is counted."""
    closing_stamps: bool = False
    """Whether midnight, like any other time, ends a report's period rather than naming a day."""
    from_installation: bool = False
    """Whether the components are displacements, and so keep their zero, rather than positions."""
    steps: tuple[pd.Timestamp, ...] = ()
    """The times of the steps that the file itself declares not to be movement."""

    def until(self, time: pd.Timestamp, *, in_utc: bool) -> Self:
        """As if the file were cut at a time: in UTC, or else by the file's own clock."""
        times = self.values.index
        kept = (times if in_utc or self.ahead is None else times + self.ahead.to_numpy()) <= time
        ahead = None if self.ahead is None else self.ahead[kept]
        return replace(self, values=self.values[kept], ahead=ahead)

    def local(self) -> pd.DataFrame:
        """The values by the file's own clock."""
        if self.ahead is None:
            return self.values
        local_times = self.values.index + self.ahead.to_numpy()
        return self.values.set_axis(local_times).sort_index(kind="stable")


def to_utc(local_times: pd.DatetimeIndex, ahead: pd.Series) -> pd.DatetimeIndex:
    """Take from each local time the lead on UTC that the clock last had."""
    known_at = np.maximum.accumulate(ahead.index.to_numpy() + ahead.to_numpy())
    latest = (known_at.searchsorted(local_times, "right") - 1).clip(0)
    return local_times - ahead.to_numpy()[latest]
