"""The log of everything the reader changed, dropped or doubted."""

import pandas as pd
from numpy.typing import ArrayLike

from slopecast.series.spikes import spike_heights

KINDS = {
    "undated": "row with numbers but no readable time; dropped",
    "unsorted": "row out of order; sorted",
    "duplicate": "time given again; the later row stands",
    "unreadable": "cell that holds no number; left missing",
    "missing code": "number that stands for no reading; left missing",
    "negative": "rain below zero; left missing",
    "retimed": "reading between two grid times; filed under a later one",
    "merged": "reading followed by another in the same interval; the grid keeps the last",
    "excluded": "reading in an excluded span; left missing",
    "offset": "declared step of known size; removed",
    "withheld": "reading that fell away, as in a dropout or restart; left missing",
    "restart": "step of unknown size, such as a counter's restart; not counted",
    "dip": "small fall of a rain counter; no rain until it is made up",
    "spike": "spike, seen in hindsight; kept, but never scored against",
}


class Repairs:
    """Collects the rows of `Record.repairs`."""

    def __init__(self) -> None:
        self._parts: list[pd.DataFrame] = []

    def note(
        self, times: ArrayLike, column: str, kind: str, size: ArrayLike = float("nan")
    ) -> None:
        """Log one repair of a kind in `KINDS` at each of `times`."""
        when = pd.DatetimeIndex(times).as_unit("us")
        rows = pd.DataFrame({"time": when, "column": column, "kind": kind, "size": size})
        self._parts.append(rows.astype({"size": float}))

    def note_spikes(self, displacement: pd.Series) -> None:
        """Flag the readings that hindsight shows to be spikes."""
        heights = spike_heights(displacement)
        self.note(heights.index, "displacement_mm", "spike", heights.to_numpy())

    def times(self, kind: str) -> pd.Series:
        """The times of the repairs of one kind."""
        rows = pd.concat(self._parts)
        return rows.loc[rows["kind"] == kind, "time"]

    def adopt(self, other: "Repairs", filed_under: pd.Series) -> None:
        """Take over another log, with each reading's time replaced by that of its row."""
        for part in other._parts:
            self._parts.append(part.assign(time=filed_under[part["time"]].to_numpy()))

    def between(
        self, first: pd.Timestamp, last: pd.Timestamp, *, sooner: bool = False
    ) -> pd.DataFrame:
        """The log for a span, in time order; with `sooner`, the displacement lost before it too."""
        rows = pd.concat(self._parts)
        leading = (rows["column"] == "displacement_mm") & sooner
        rows = rows[((rows["time"] >= first) | leading) & (rows["time"] <= last)]
        return rows.sort_values("time", kind="stable", ignore_index=True)
