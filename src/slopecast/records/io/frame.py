"""A pandas DataFrame or Series as a table, so that it is read as a file would be."""

import pandas as pd

from slopecast.errors import SlopecastError
from slopecast.records.io.table import Table, named_table


def frame_table(frame: pd.DataFrame | pd.Series) -> Table:
    """The frame's columns, after its index unless that only numbers the rows."""
    if frame.empty:
        raise SlopecastError("is empty")
    frame = pd.DataFrame(frame)
    names = [" ".join(map(str, x)) if isinstance(x, tuple) else str(x) for x in frame.columns]
    columns = [frame.iloc[:, place] for place in range(len(names))]
    for place in reversed(range(frame.index.nlevels)):
        index = frame.index.get_level_values(place)
        counts_rows = index.name is None and index.dtype.kind in "iu"
        if not counts_rows and str(index.name) not in names:
            names.insert(0, "time" if index.name is None else str(index.name))
            columns.insert(0, index.to_series())
    units = ["s" if column.dtype.kind == "m" else "" for column in columns]
    cells = pd.concat(
        [_plain(x).reset_index(drop=True) for x in columns], axis=1, ignore_index=True
    )
    cells.index += 1
    return named_table(cells, names, units)


def _plain(column: pd.Series) -> pd.Series:
    """Periods as their first moments, durations as seconds, and categories as their labels."""
    if isinstance(column.dtype, pd.PeriodDtype):
        return column.dt.start_time
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column.astype(object)
    if column.dtype.kind == "m":
        return column.dt.total_seconds()
    return column.astype(float) if column.dtype.kind in "fiu" else column
