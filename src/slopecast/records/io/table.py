"""Named columns of cells, with what their file says about them."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import wraps
from typing import Any, Self, TypeVar, cast

import pandas as pd

from slopecast.errors import SlopecastError
from slopecast.records.io import vocabulary
from slopecast.records.io.header_rows import Rows
from slopecast.records.io.units import column_unit
from slopecast.records.site import setting

MAX_BYTES = 500_000_000
HEAD_ROWS = 300

Function = TypeVar("Function", bound=Callable[..., Any])


def once_per_table(function: Function) -> Function:
    """Keep a function's result with its table, whose stations would each ask for it again."""

    @wraps(function)
    def remembering(table: "Table", *arguments: Any) -> Any:
        key = (function, *arguments)
        if key not in table.results:
            table.results[key] = function(table, *arguments)
        return table.results[key]

    return cast(Function, remembering)


@dataclass(frozen=True, eq=False)
class Table:
    """Cells as the file has them, indexed by line number."""

    cells: pd.DataFrame
    units: dict[str, str | None]
    """Each column's unit, from its header, a row of units or the file's format."""
    sheet: str | None = None
    """Its sheet, where there was a choice."""
    head: Rows = ()
    """The file's first rows as text, title lines included."""
    keys: Mapping[str, Any] = field(default_factory=dict)
    """The site keys that the file's format fixes."""
    flagged: Mapping[str, pd.Series] = field(default_factory=dict)
    """For some columns, the rows that the file's own quality flags reject."""
    zone: str | None = None
    """The zone of the times, such as `UTC+01:00`, where the format states it."""
    serial_zero: str = "1899-12-30"
    """The day from which a spreadsheet counts."""
    years: pd.Series | None = None
    """Where a sheet or block for each year was joined, the number of each row's."""
    points: bool = False
    """Whether the stations are the points of a radar image, which may be thousands."""
    closing_stamps: bool = False
    from_installation: bool = False
    steps: tuple[pd.Timestamp, ...] = ()
    """These three are handed on; `Export` explains them."""
    results: dict[tuple, Any] = field(default_factory=dict, init=False, repr=False)

    @once_per_table
    def sample(self, column: str) -> list[str]:
        """A column's first filled cells, as text."""
        cells = self.cells[column]
        filled = cells.iloc[:HEAD_ROWS].dropna()
        filled = cells.dropna().iloc[:HEAD_ROWS] if filled.empty else filled
        return [text for cell in filled.tolist() if (text := str(cell).strip())]

    def lookup(self, name: str) -> str | None:
        """The column of that name, whatever its case and punctuation, or of that number."""
        if name in self.units:
            return name
        alike = [x for x in self.units if vocabulary.words(x) == vocabulary.words(name)]
        by_place = name.isdecimal() and not any(map(str.isdecimal, self.units))
        if not alike and by_place and 1 <= int(name) <= len(self.units):
            return list(self.units)[int(name) - 1]
        return next(iter(alike), None)

    def find(self, name: str, key: str) -> str:
        """The column that a site key names."""
        if (column := self.lookup(name)) is None:
            raise SlopecastError(
                f"no column {name!r} for {setting(key)}; it has {listing(self.units)}"
            )
        return column

    def with_column(self, name: str, cells: pd.Series, unit: str | None = None) -> Self:
        """The table with one column added or replaced."""
        changed = self.cells.copy(deep=False)
        changed[name] = cells
        return replace(self, cells=changed, units=self.units | {name: unit})


def listing(names: Iterable[str]) -> str:
    """Names for a one-line message."""
    quoted = [repr(name[:60]) for name in names]
    return ", ".join(quoted[:12]) + (f" and {len(quoted) - 12} more" if len(quoted) > 12 else "")


def check_size(size: int) -> None:
    """Refuse a file of that many bytes before it is read."""
    if size == 0:
        raise SlopecastError("is empty")
    if size > MAX_BYTES:
        raise SlopecastError(f"holds {size / 1e6:,.0f} MB; the limit is {MAX_BYTES / 1e6:.0f} MB")


def named_table(cells: pd.DataFrame, names: list[str], units: list[str], head: Rows = ()) -> Table:
    """Numbered columns of cells under their headers, each header made unique."""
    for surplus in cells.columns[cells.columns >= len(names)]:
        numbers = pd.to_numeric(cells[surplus], errors="coerce").dropna()
        if len(numbers):
            raise SlopecastError(f"line {numbers.index[0]} has more numbers than the header names")
    unique: dict[str, str | None] = {}
    for number, (name, unit) in enumerate(zip(names, units + [""] * len(names), strict=False), 1):
        shown = name if name and name not in unique else f"{name} column {number}".strip()
        unique[shown] = column_unit(name, unit)
    named = cells.reindex(columns=range(len(names))).set_axis(list(unique), axis=1)
    return Table(named, unique, head=head)


def plain_table(columns: Mapping[str, Any], **facts: Any) -> Table:
    """The table that a format makes of its own columns, whose headers state their units."""
    cells = pd.DataFrame(columns)
    return Table(cells, {name: column_unit(name, "") for name in cells}, **facts)
