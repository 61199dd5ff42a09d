"""Tables with a row for each point and a column for each date, as EGMS and SARscape export."""

import re

import numpy as np
import pandas as pd

from slopecast.records.io import vocabulary
from slopecast.records.io.header_rows import cell_text, header_date
from slopecast.records.io.table import Table, plain_table

_IDENTIFIERS = ("pid", r"(point |ps )?(id|code|name)", r"object ?id|fid")
"""The headers that name a point, the most lasting first."""


def from_table(table: Table) -> Table | None:
    """A row for each point and date. Both makers write running totals in millimetres."""
    dates = {name: date for name in table.units if (date := header_date(name))}
    if len(dates) < 3:
        return None
    cells = table.cells[table.cells[list(dates)].notna().any(axis="columns")]
    others = {vocabulary.words(name): name for name in table.units if name not in dates}
    from_egms = "pid" in others
    from_sarscape = {"velocity", "coherence"} <= set(others) and next(iter(dates))[0] in "Dd"
    known_maker = from_egms or from_sarscape
    name = "displacement (mm)" if known_maker else "displacement"
    keys = {"station_column": "point"} | ({"increments": False} if known_maker else {})
    columns = {
        "point": np.repeat(_point_names(cells, others), len(dates)),
        "date": np.tile(np.array(list(dates.values()), object), len(cells)),
        name: cells[list(dates)].to_numpy().ravel(),
    }
    return plain_table(columns, sheet=table.sheet, points=True, keys=keys)


def _point_names(cells: pd.DataFrame, others: dict[str, str]) -> np.ndarray:
    """The first column that names each point once; failing that, the points' numbers from 1."""
    titled = [others[x] for pattern in _IDENTIFIERS for x in others if re.fullmatch(pattern, x)]
    titled += [name for name in others.values() if vocabulary.role(name) == "station"]
    for name in titled:
        if cells[name].is_unique and cells[name].notna().all():
            return cells[name].map(cell_text).to_numpy(object)
    return np.arange(1, len(cells) + 1).astype(str).astype(object)
