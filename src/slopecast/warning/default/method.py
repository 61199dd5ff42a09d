"""The default method on a record's grid, where a row may hold many readings or none."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from slopecast.records.record import Record
from slopecast.series.calendar import DAY
from slopecast.series.words import duration
from slopecast.warning.default.chance import chance_of_rise, chance_steps
from slopecast.warning.default.limits import STANDING_LEVEL
from slopecast.warning.default.readings import Judged, judge_readings

SILENT_SPACINGS = 3
"""A station is silent once it has not been read for this many times its usual spacing."""
SILENT, NO_READING = "sensor silent", "no reading"
RETIRED, RETIRED_REASON = "retired", "The site has passed its `end`, and is no longer watched."
COLUMNS = ["level", "velocity_mm_per_day", "reason", "chance_of_rise", "condition", "trend"]


def default(
    record: Record, train_until: pd.Timestamp, thresholds_mm_per_day: Sequence[float] | None = None
) -> pd.DataFrame:
    """A row of `COLUMNS` for every time of the grid."""
    return on_grid(record, judge_readings(record, train_until, thresholds_mm_per_day))


def on_grid(record: Record, judged: Judged) -> pd.DataFrame:
    """The finding at the last reading of each row.

    A row without a reading is never level 0. Level 1 stands until the station is silent, and a
    higher level stands however long it is.
    """
    rows = pd.DatetimeIndex(record.entries["row"])
    last_of_row = judged.readings.assign(row=rows).set_axis(rows)[~rows.duplicated("last")]
    table = last_of_row.reindex(record.time, method="ffill")
    waited = np.asarray((record.time - pd.DatetimeIndex(table["row"])) / DAY)
    unread = waited != 0
    silent = (waited / table["spacing_days"].to_numpy(float)).round(6) >= SILENT_SPACINGS
    stands = table["level"] >= np.where(silent, STANDING_LEVEL, 1)
    dropped = unread & ~stands
    table = table.astype(dict.fromkeys(["condition", "reason", "trend"], object))
    table["level"] = table["level"].mask(dropped)
    table.loc[dropped | silent, ["velocity_mm_per_day", "trend"]] = np.nan
    table.loc[dropped, ["condition", "reason"]] = [NO_READING, "There is no reading."]
    table.loc[silent, "condition"] = SILENT
    table.loc[silent, "reason"] = list(map(silence, waited[silent], table["level"][silent]))
    if record.retired_at is not None:
        retired = unread & (record.time > record.retired_at)
        table.loc[retired, ["level", "condition", "reason"]] = [np.nan, RETIRED, RETIRED_REASON]
    table["chance_of_rise"] = chance_of_rise(
        table["level"],
        table["trend"] == "accelerating",
        table["above_next"],
        table["wetness"],
        chance_steps(record),
    )
    return table[COLUMNS]


def silence(waited_days: float, level: float) -> str:
    """The reason at a silent station."""
    stands = f" Level {level:.0f} stands until good readings come." if level > 0 else ""
    return f"The last reading is stale: there has been none for {duration(waited_days)}.{stands}"
