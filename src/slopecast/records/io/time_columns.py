"""Which of a table's columns hold the time."""

import re
from collections.abc import Callable

from slopecast.errors import SlopecastError
from slopecast.records.io import vocabulary
from slopecast.records.io.dates import DATE
from slopecast.records.io.header_rows import SAMPLE, is_value
from slopecast.records.io.table import Table, listing, once_per_table
from slopecast.records.io.time_of_day import CLOCK
from slopecast.records.io.timestamps import DAY_OF_YEAR
from slopecast.records.site import setting

_BARE_CLOCK = re.compile(r"0\.\d+|\d{1,4}|\d+[时点].*")
_COMPACT = re.compile(r"(19|20)\d\d[01]\d[0-3]\d(\.0)?")
_CALENDAR = (
    "year|yr|yyyy|年份?",
    "month|mon?|mm|月份?",
    "day|dd|dy|日",
    "hour|hr|hh|小?时",
    "minute|min|分",
    "second|sec|秒",
)


@once_per_table
def time_columns(table: Table, given: tuple[str, ...] | None, key: str) -> tuple[str, ...]:
    """The column of times; or the date and the clock; or year, month and so on.

    They are `given`, or else found; a question names the site key `key`.
    """
    if given:
        return tuple(table.find(name, key) for name in given)
    dates = [name for name in table.cells if mostly(DATE.search, table, name)]
    clocks = [name for name in table.cells if name not in dates and _is_clock(table, name)]
    parts = [_titled(table, pattern) for pattern in _CALENDAR]
    if not dates and parts[0] and parts[1]:
        return tuple(part[0] for part in parts[: [*parts, []].index([])])
    if not dates and parts[0] and (days := _titled(table, DAY_OF_YEAR)):
        return (parts[0][0], days[0], *(clocks or parts[3])[:1])
    named = [name for name in table.cells if vocabulary.role(name) == "time" and name not in clocks]
    named = [name for name in named if mostly(is_value, table, name)]
    choices = [name for name in dates if name in named] or dates or named
    choices = choices or [name for name in table.cells if mostly(_COMPACT.fullmatch, table, name)]
    if not choices:
        raise SlopecastError(
            f"no column of times among {listing(table.cells)}; name it with {setting(key)}"
        )
    timed = [name for name in choices if _has_clock(table, name)]
    date = only(timed or choices, "times", key)
    clocks = clocks or (parts[3] if date not in parts[3] else [])
    return (date,) if timed or not clocks else (date, only(clocks, "clocks", key))


def _titled(table: Table, pattern: str) -> list[str]:
    return [name for name in table.cells if re.fullmatch(pattern, vocabulary.words(name))]


def mostly(test: Callable[[str], object], table: Table, column: str) -> bool:
    """Whether most of a column's first cells pass a test."""
    sample = table.sample(column)[:SAMPLE]
    return sum(bool(test(cell)) for cell in sample) > len(sample) / 2


def _is_clock(table: Table, column: str) -> bool:
    if mostly(CLOCK.fullmatch, table, column) or vocabulary.words(column).startswith("hhmm"):
        return True
    beside_date = bool(_titled(table, "date|日期")) and column in _titled(table, "time|时间|时刻")
    return beside_date and mostly(_BARE_CLOCK.fullmatch, table, column)


def _has_clock(table: Table, column: str) -> bool:
    clocks = (re.search(r"\d\d?:\d\d", cell) for cell in table.sample(column))
    return any(clock and clock[0].strip("0:") for clock in clocks)


def only(columns: list[str], what: str, key: str) -> str:
    """The one column that holds something; of several, the site key `key` must choose."""
    if len(columns) > 1:
        raise SlopecastError(
            f"{listing(columns)} may each hold the {what}; choose with {setting(key)}"
        )
    return columns[0]
