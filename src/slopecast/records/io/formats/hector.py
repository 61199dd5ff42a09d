"""Hector's GNSS series: `.mom` with one component, `.enu` and `.neu` with three."""

import re

import pandas as pd

from slopecast.records.io.formats.fields import fields, numbers
from slopecast.records.io.table import Table, plain_table
from slopecast.records.io.timestamps import modified_julian
from slopecast.records.io.years import years_and_months

_COLUMNS = {".enu": ("east", "north", "up"), ".neu": ("north", "east", "up")}
_LATEST_YEAR = 2100
"""A larger time is a Modified Julian Date."""


def from_text(text: str, ending: str) -> Table | None:
    """The observations, without a fitted model beside them. The format states no unit."""
    if ending != ".mom" and not re.search(r"^#\s*sampling period", text[:5000], re.MULTILINE):
        return None
    values = numbers(fields(text, r"\d"))
    names = _COLUMNS.get(ending, ("displacement",))
    columns = {name: values.get(place) for place, name in enumerate(names, 1)}
    offsets = pd.Series(re.findall(r"^#\s*offset\s+(\d+\.?\d*)", text, re.MULTILINE), dtype=float)
    steps = tuple(_times(offsets)) if len(offsets) else ()
    return plain_table(
        {"time": _times(values[0])} | columns, steps=steps, keys={"increments": False}
    )


def _times(counts: pd.Series) -> pd.Series:
    if counts.median() > _LATEST_YEAR:
        return modified_julian(counts)
    return years_and_months(counts, counts.map("{:.6f}".format))
