"""Where a table's readings begin, and what the rows above call its columns."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice, zip_longest

import pandas as pd

from slopecast.errors import SlopecastError
from slopecast.records.io import vocabulary
from slopecast.records.io.dates import DATE
from slopecast.records.io.units import header_unit, size, spelled_unit

_NUMBER = re.compile(r"[-+−(]?[\d.,][\d.,\s']*(e[-+]?\d+)?[-)]?\s*\w{0,2}", re.IGNORECASE)

SAMPLE = 60
"""The cells that show what a column holds."""
COMMENT_MARKS = ("#", "%")

Rows = Sequence[Sequence[str]]


def heading(rows: Rows, *, spaced: bool = False) -> tuple[int, list[str], list[str]]:
    """The first row of readings, and each column's name and unit cell.

    Columns without a header get empty names. In `spaced` text a remark falls into cells too.
    """
    if rows and rows[0][:1] == ["TOA5"] and len(rows) > 4:
        return 4, list(rows[1]), list(rows[2])
    if (dated := _row_of_dates(rows)) is not None:
        return dated + 1, list(rows[dated]), []
    first = _first_reading(rows)
    above = [list(row) for row in rows[:first] if any(row)]
    commented = spaced and bool(above) and above[-1][0] in COMMENT_MARKS
    above = [row[1:] if spaced and row[0] in COMMENT_MARKS else row for row in above]
    units = above.pop() if len(above) > 1 and _is_units(above[-1]) else []
    width = max(map(_filled_width, rows[first:]))
    names = above.pop() if above else []
    if (commented and len(names) != width) or not any(names[1:]):
        return first, [""] * width, []
    used = [name for n, name in enumerate(names) if any(any(r[n : n + 1]) for r in rows[first:])]
    if above and sum(map(bool, above[-1])) > 1 and (len(set(used)) < len(used) or "" in used):
        groups = pd.Series(above[-1]).replace("", None).ffill().fillna("")  # merged cells
        names = [" ".join(pair).strip() for pair in zip_longest(groups, names, fillvalue="")]
    return first, names, units


def _filled_width(row: Sequence[str]) -> int:
    return max((place for place, cell in enumerate(row, 1) if cell), default=0)


def _row_of_dates(rows: Rows) -> int | None:
    """The header of a table with a column for each date: the only row that has several."""
    several = (n for n, row in enumerate(rows[:30]) if len(set(filter(header_date, row))) >= 3)
    first, second = next(several, None), next(several, None)
    if first is None or second is not None or not any(map(is_data, rows[first + 1 :])):
        return None
    has_dates_below = any(DATE.search(cell) for row in rows[first + 1 :][:3] for cell in row[-3:])
    return None if has_dates_below else first


def header_date(header: str) -> str | None:
    """The date that heads a column, as in `D20191101`."""
    if compact := re.fullmatch(r"(?i)(?:d|date|dl)?_?((?:19|20)\d\d)([01]\d)([0-3]\d)", header):
        return "-".join(compact.groups())
    return header if re.fullmatch(r"[-\d/.: T年月日]+", header) and DATE.search(header) else None


def _first_reading(rows: Rows) -> int:
    """Where the run of dates begins; failing dates, the fullest column of numbers."""
    data = [row for row in rows if is_data(row)]
    if not data:
        raise SlopecastError("holds no table of times and readings")
    data = [row for row in data if 2 * len(row) >= len(data[-1])]  # a title may hold numbers too
    data = data[-SAMPLE:]
    dates = Counter(n for row in data for n, cell in enumerate(row) if DATE.search(cell))
    values = Counter(n for row in data for n, cell in enumerate(row) if is_value(cell))
    dated = dates.total() > len(data) / 2
    key = (dates if dated else values).most_common(1)[0][0]
    keys = [row[key] if len(row) > key and row[0] not in COMMENT_MARKS else "" for row in rows]
    begins = DATE.search if dated else is_value
    first = next((n for n, row in enumerate(rows) if begins(keys[n]) and is_data(row)), 0)
    while first and (is_value(keys[first - 1]) or _is_undated_reading(rows, first - 1, key)):
        first -= 1
    return first


def _is_undated_reading(rows: Rows, number: int, key: int) -> bool:
    """Whether a row is empty, or has numbers under a header but no time, as at a logger's start."""
    row = rows[number]
    if not any(row):
        return True
    only_numbers = not any(row[key : key + 1]) and all(map(is_value, filter(None, row)))
    headers = (x for x in rows[:number] if any(x[key : key + 1]) and sum(map(bool, x)) > 1)
    return only_numbers and any(_filled_width(x) >= _filled_width(row) for x in headers)


def _is_units(row: Sequence[str]) -> bool:
    roles = set(map(vocabulary.role, row)) - {None, "time", "rate"}
    return any(map(spelled_unit, row)) and not roles and not any(map(_named_unit, row))


def _named_unit(cell: str) -> bool:
    return bool(size(header_unit(cell)) and not spelled_unit(cell))


def cell_text(cell: object) -> str:
    """A cell as it would be typed: a workbook holds 101 as 101.0."""
    whole = isinstance(cell, float) and cell.is_integer()
    return f"{cell:.0f}" if whole else " ".join(str(cell).split())


def is_value(cell: str) -> bool:
    """Whether a cell looks like a number or a date."""
    return bool(_NUMBER.fullmatch(cell) or DATE.search(cell))


def is_data(row: Sequence[str]) -> bool:
    """Whether a row could hold a time and a reading."""
    return len(list(islice(filter(is_value, row), 2))) == 2
