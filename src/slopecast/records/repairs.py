"""The log of everything the reader changed, dropped or doubted."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from slopecast.series.spikes import spike_heights

KINDS = {
    "undated": "row with numbers but no readable time; dropped",
    "unsorted": "row out of order; sorted",
    "duplicate": "time given again; the later row stands",
    "unreadable": "cell that holds no number; left missing",
    "missing code": "number that stands for no reading; left missing",
    "flagged": "reading that its file marks as unsound; left out",
    "negative": "rain below zero; left missing",
    "retimed": "reading between two grid times; filed under a later one",
    "merged": "reading followed by another in the same interval; the grid keeps the last",
    "excluded": "reading in an excluded span; left missing",
    "offset": "declared step of known size; removed",
    "shift": "export that counts from another zero; moved onto the earlier one",
    "withheld": "reading that fell away, as in a dropout or restart; left missing",
    "restart": "step of unknown size, such as a counter's restart; not counted",
    "dip": "small fall of a rain counter; no rain until it is made up",
    "spike": "spike, seen in hindsight; kept, but never scored against",
}


class _Note(NamedTuple):
    times: np.ndarray
    column: str
    kind: str
    sizes: np.ndarray


class Repairs:
    """Collects the rows of `Record.repairs`."""

    def __init__(self) -> None:
        # The first note is empty, so that a log without repairs has the right types too.
        self._notes = [_Note(np.array([], "datetime64[us]"), "", "", np.array([]))]

    def note(
        self, times: ArrayLike, column: str, kind: str, size: ArrayLike = float("nan")
    ) -> None:
        """Log one repair of a kind in `KINDS` at each of `times`."""
        when = np.asarray(times, "datetime64[us]")
        if len(when):
            sizes = np.broadcast_to(np.asarray(size, float), len(when))
            self._notes.append(_Note(when, column, kind, sizes))

    def note_spikes(self, displacement: pd.Series) -> None:
        """Flag the readings that hindsight shows to be spikes."""
        heights = spike_heights(displacement)
        self.note(heights.index, "displacement_mm", "spike", heights.to_numpy())

    def times(self, kind: str) -> np.ndarray:
        """The times of the repairs of one kind."""
        return np.concatenate([note.times for note in self._notes if note.kind in (kind, "")])

    def adopt(self, other: "Repairs", filed_under: pd.Series) -> None:
        """Take over another log, with each reading's time replaced by that of its row."""
        for note in other._notes[1:]:
            self._notes.append(note._replace(times=filed_under[note.times].to_numpy()))

    def between(
        self, first: pd.Timestamp, last: pd.Timestamp, *, sooner: bool = False
    ) -> pd.DataFrame:
        """The log for a span, in time order; with `sooner`, the displacement lost before it too."""
        times, columns, kinds, sizes = zip(*self._notes, strict=True)
        counts = list(map(len, times))
        log = {
            "time": np.concatenate(times),
            "column": np.repeat(columns, counts),
            "kind": np.repeat(kinds, counts),
            "size": np.concatenate(sizes),
        }
        leading = (log["column"] == "displacement_mm") & sooner
        within = ((log["time"] >= first.asm8) | leading) & (log["time"] <= last.asm8)
        order = np.argsort(log["time"], kind="stable")
        return pd.DataFrame({name: values[order[within[order]]] for name, values in log.items()})
