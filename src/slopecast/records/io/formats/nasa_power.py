"""NASA POWER's CSV for one place, whose header block states each parameter's unit."""

import re
from dataclasses import replace

import pandas as pd

from slopecast.records.io.table import Table, plain_table
from slopecast.records.io.units import header_unit

_MONTHS = ["JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC"]
_KEYS = {"rain_kind": "amounts"}


def from_table(table: Table) -> Table | None:
    """Hourly, daily or monthly precipitation."""
    head = "\n".join(",".join(row).rstrip(",") for row in table.head)
    if not head.startswith("-BEGIN HEADER-"):
        return None
    stated = dict(re.findall(r"^(PRECTOT\w*) .*(\(.*\))", head, re.MULTILINE))
    if "PARAMETER" in table.units and set(_MONTHS) <= set(table.units):
        return _monthly(table, stated)
    units = {name: header_unit(unit) for name, unit in stated.items() if name in table.units}
    table = replace(table, units=table.units | units, keys=_KEYS)
    if "HR" not in table.units:
        return table
    # An hour is stamped with its start, and its rain is known at its end.
    hour_ends = table.with_column("HR", pd.to_numeric(table.cells["HR"], errors="coerce") + 1)
    return replace(hour_ends, closing_stamps=True, zone="UTC" if " in UTC" in head else None)


def _monthly(table: Table, stated: dict[str, str]) -> Table | None:
    """A row for each parameter and year. `_SUM` is a month's total, whatever its stated unit."""
    if not stated:
        return None
    parameter = max(stated, key=len)
    years = table.cells[table.cells["PARAMETER"] == parameter]
    months = years.melt("YEAR", _MONTHS, "month")
    unit = "(mm)" if parameter.endswith("_SUM") else stated[parameter]
    columns = {"year": months["YEAR"], "month": months["month"], f"rain {unit}": months["value"]}
    in_order = months.sort_values("YEAR", kind="stable").index
    return plain_table({name: cells[in_order] for name, cells in columns.items()}, keys=_KEYS)
