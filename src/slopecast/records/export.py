"""What `io` hands to `clean`: one station's dated numbers."""

from dataclasses import dataclass
from typing import Any, Literal

import pandas as pd

Wording = Literal["total", "increments", None]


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
    """For each column of `values`, whether its header calls it a total or increments."""

    def local(self) -> pd.DataFrame:
        """The values by the file's own clock."""
        if self.ahead is None:
            return self.values
        local_times = self.values.index + self.ahead.to_numpy()
        return self.values.set_axis(local_times).sort_index(kind="stable")
