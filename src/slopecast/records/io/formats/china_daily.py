"""The China Meteorological Administration's daily series, and tables copied from it."""

import re
from dataclasses import replace

import pandas as pd

from slopecast.records.io import vocabulary
from slopecast.records.io.formats.fields import fields, numbers
from slopecast.records.io.table import Table, plain_table

_ROW = r"5\d{4}(\s+-?\d+){3}\s+(19|20)\d\d(\s+\d+){5}(\s+\d){3}\s*$"
"""Station, latitude, longitude, height, year, month, day, three amounts and their three flags."""
_TRACES = (32700, 999990)
_NOT_MEASURED = (32744, 32766, 999998, 999999)
_WRONG = 2
"""The quality flag of a value known to be wrong."""
_WHOLE_DAY = re.compile(r"20[-_—~ ]+20")


def from_text(text: str, ending: str) -> Table | None:
    """The headerless file of precipitation, in tenths of a millimetre from 20:00 to 20:00."""
    if not re.match(_ROW, text[:200].strip().partition("\n")[0]):
        return None
    values = numbers(fields(text, r"\d"))
    # The files of other elements have thirteen fields too, but there the third is not the sum.
    measured = values[(values[[7, 8, 9]] < 30000).all(axis="columns")]
    if (measured[7] + measured[8] != measured[9]).mean() > 0.1:
        return None
    name = "rain (0.1 mm)"
    columns = {"station": values[0], "year": values[4], "month": values[5], "day": values[6]}
    return plain_table(
        columns | {name: _decoded(values[9])},
        flagged={name: values[12] == _WRONG},
        keys={"rain_kind": "amounts"},
    )


def from_table(table: Table) -> Table | None:
    """A table whose column of rain is headed in Chinese, as `PRE`, or in tenths of a millimetre."""
    rains = [name for name in table.units if _may_be_coded(table, name)]
    coded = table
    for name in rains:
        values = pd.to_numeric(table.cells[name], errors="coerce")
        special = values.between(30000, 32766) | values.isin(_TRACES + _NOT_MEASURED)
        # A counter passes through the same numbers, but not without those just below them.
        if special.any() and not values.between(20000, 29999).any():
            cells = table.cells[name].mask(special, _decoded(values))
            coded = coded.with_column(name, cells, table.units[name])
    whole_days = list(filter(_WHOLE_DAY.search, rains))
    if len(whole_days) == 1:
        coded = replace(coded, keys={**coded.keys, "rain_column": whole_days[0]})
    return None if coded is table else coded


def _may_be_coded(table: Table, name: str) -> bool:
    chinese_or_tenths = not name.isascii() or table.units[name] == "0.1mm"
    is_rain = vocabulary.role(name) == "rain"
    return (is_rain and chinese_or_tenths) or bool(re.match(r"(?i)pre(?![a-z])|v13\d{3}", name))


def _decoded(values: pd.Series) -> pd.Series:
    """30xxx is snow, 31xxx rain and snow, and 32xxx fog, dew or frost: xxx is the amount."""
    amounts = values.mask(values.between(30000, 32699), values % 1000)
    return amounts.mask(values.isin(_TRACES), 0).mask(values.isin(_NOT_MEASURED), 32766)
