"""The rows of a format that has no header line, as numbered fields."""

import re

import pandas as pd

from slopecast.errors import SlopecastError


def fields(text: str, row: str, separator: str = r"[\s,;]+") -> pd.DataFrame:
    """The lines that start with the pattern `row`, split into fields and indexed by line number."""
    starts, split = re.compile(row).match, re.compile(separator).split
    lines = {n: line.strip() for n, line in enumerate(text.split("\n"), 1)}
    rows = {n: split(line) for n, line in lines.items() if starts(line)}
    if not rows:
        raise SlopecastError("has a header but no readings")
    *_, last = rows
    if len(rows[last]) < min(map(len, list(rows.values())[:-1]), default=0):
        raise SlopecastError(f"is cut off in line {last}; export it again, or delete that line")
    return pd.DataFrame(list(rows.values()), list(rows))


def numbers(cells: pd.DataFrame) -> pd.DataFrame:
    """The fields as numbers, NaN where they hold none."""
    return cells.apply(lambda column: column.map(_number)).astype(float)


def _number(cell: str | None) -> float:
    """Unlike pandas, `float` keeps the sign of -0, as in -0° 30′."""
    try:
        return float(cell or "nan")
    except ValueError:
        return float("nan")
