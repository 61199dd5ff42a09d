"""The readings at a backtest's origins, which skill is measured from.

Within slopecast they are the column `origin_mm`. The frame that users get from `backtest` has
fixed columns, so it carries them in its `attrs`, which pandas keeps through most operations.
"""

import numpy as np
import pandas as pd

COLUMN = "origin_mm"


class _Shared(dict):
    """pandas copies `attrs` at every step, which for many origins takes longer than the step."""

    def __deepcopy__(self, _: object) -> "_Shared":
        return self


def column_to_attrs(rows: pd.DataFrame) -> pd.DataFrame:
    """The frame without the column, and with what it held as plain lists in `attrs`."""
    known = rows[COLUMN].notna()
    readings = rows[COLUMN][known].groupby(_stamps(rows)[known]).first()
    unscored = np.column_stack([_stamps(rows), rows["lead"]])[~known]
    lists = {"origins": readings.index, "readings": readings, "unscored": unscored}
    rows = rows.drop(columns=COLUMN)
    rows.attrs[COLUMN] = _Shared({name: values.tolist() for name, values in lists.items()})
    return rows


def attrs_to_column(rows: pd.DataFrame) -> pd.DataFrame:
    """The frame with the column again, if it has lost only that."""
    if COLUMN in rows or COLUMN not in rows.attrs:
        return rows
    kept, stamps = rows.attrs[COLUMN], _stamps(rows)
    readings = pd.Series(kept["readings"], kept["origins"], float).reindex(stamps).to_numpy()
    targets = pd.MultiIndex.from_arrays([stamps, rows["lead"]])
    unscored = targets.isin(list(map(tuple, kept["unscored"])))
    return rows.assign(**{COLUMN: np.where(unscored, np.nan, readings)})


def _stamps(rows: pd.DataFrame) -> np.ndarray:
    return rows["origin"].to_numpy("datetime64[us]").astype(np.int64)
