"""Where a table's readings begin, and what the rows above call its columns."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest

import pandas as pd

from slopecast.errors import SlopecastError
from slopecast.records.io import vocabulary
from slopecast.records.io.dates import DATE

_NUMBER = re.compile(r"[-+−(]?[\d.,][\d.,\s']*(e[-+]?\d+)?[-)]?\s*\w{0,2}", re.IGNORECASE)

Rows = Sequence[Sequence[str]]


def heading(rows: Rows) -> tuple[int, list[str], list[str]]:
    """The first row of readings, and each column's name and unit cell."""
    if rows and rows[0][:1] == ["TOA5"] and len(rows) > 4:
        return 4, list(rows[1]), list(rows[2])
    first = _first_reading(rows)
    above = [row for row in rows[:first] if any(row)]
    units = list(above.pop()) if len(above) > 1 and _is_units(above[-1]) else []
    if not above:
        raise SlopecastError("has no header line to say what its columns hold")
    names = list(above.pop())
    used = [name for n, name in enumerate(names) if any(any(r[n : n + 1]) for r in rows[first:])]
    if above and sum(map(bool, above[-1])) > 1 and (len(set(used)) < len(used) or "" in used):
        groups = pd.Series(above[-1]).replace("", None).ffill().fillna("")  # merged cells
        names = [" ".join(pair).strip() for pair in zip_longest(groups, names, fillvalue="")]
    if "JJJJJ.JJJJ" in names:  # a PBO position file, whose format fixes the unit
        units = ["m" if name in ("dN", "dE", "dU") else "" for name in names]
    return first, names, units


def _first_reading(rows: Rows) -> int:
    """Where the run of dates begins; failing dates, the fullest column of numbers."""
    data = [row for row in rows if is_data(row)]
    if not data:
        raise SlopecastError("holds no table of times and readings")
    data = [row for row in data if 2 * len(row) >= len(data[-1])]  # a title may hold numbers too
    dates = Counter(n for row in data for n, cell in enumerate(row) if DATE.search(cell))
    values = Counter(n for row in data for n, cell in enumerate(row) if is_value(cell))
    key = (dates if dates.total() > len(data) / 2 else values).most_common(1)[0][0]
    keyed = [len(row) > key and is_value(row[key]) for row in rows]
    first = next(n for n, row in enumerate(rows) if keyed[n] and is_data(row))
    while first and (keyed[first - 1] or not any(rows[first - 1])):
        first -= 1
    return first


def _is_units(row: Sequence[str]) -> bool:
    roles = set(map(vocabulary.role, row)) - {None, "time", "rate"}
    return any(map(vocabulary.spelled_unit, row)) and not roles and not any(map(_named_unit, row))


def _named_unit(cell: str) -> bool:
    return bool(
        vocabulary.unit(cell) in vocabulary.MILLIMETRES and not vocabulary.spelled_unit(cell)
    )


def cell_text(cell: object) -> str:
    """A cell as it would be typed: a workbook holds 101 as 101.0."""
    whole = isinstance(cell, float) and cell.is_integer()
    return f"{cell:.0f}" if whole else " ".join(str(cell).split())


def is_value(cell: str) -> bool:
    """Whether a cell looks like a number or a date."""
    return bool(_NUMBER.fullmatch(cell) or DATE.search(cell))


def is_data(row: Sequence[str]) -> bool:
    """Whether a row could hold a time and a reading."""
    return sum(map(is_value, row)) >= 2
