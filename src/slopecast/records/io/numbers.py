"""From cells to numbers: decimal marks, thousands, signs, typed units and missing-value codes."""

import re
import unicodedata

import numpy as np
import pandas as pd

from slopecast.errors import SlopecastError
from slopecast.records.io import vocabulary
from slopecast.records.io.table import Table, once_per_table
from slopecast.records.io.units import spelled_unit
from slopecast.records.site import setting

_SIGNED_CODES = np.array([999, 999.9, 999.99, 6999, 7999, 9999, 9999.9, 9999.99, 99999, 999999])
_INTEGER_LIMITS = [32766, 32767, -32767, -32768, 2**31 - 1, 1 - 2**31, -(2**31)]
CODES = np.r_[_SIGNED_CODES, -_SIGNED_CODES, -99, -99.9, -99.99, _INTEGER_LIMITS]
"""What loggers and weather services write for no reading."""
LARGEST = 1e15

_TYPED = re.compile(r"(\(?)([-+]?)([.,]?\d[\d.,]*)(e[-+]?\d+)?(-?)\)?(\D*)")
_EITHER_MARK = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_FORMS = {
    "point": re.compile(r"(\d*|[1-9]\d{0,2}(,\d{3})+)(\.\d*)?"),
    "comma": re.compile(r"(\d*|[1-9]\d{0,2}(\.\d{3})+)(,\d*)?"),
}
_TRACE = ("t", "tr", "trace", "微量")
_BLANK = re.compile(r"[-–—/.*?]*|n/?a|nan|null|none|nd|missing|缺测?|无")


@once_per_table
def read_numbers(
    table: Table, column: str, decimal: str | None
) -> tuple[np.ndarray, np.ndarray, str | None]:
    """A column's numbers, which of its filled cells hold none, and a unit typed beside them."""
    cells = table.cells[column]
    if cells.dtype.kind in "fi":
        values, unit = cells.to_numpy(float), None
        filled = ~np.isnan(values)
    else:
        codes, distinct = pd.factorize(cells)
        parsed, unit = _parse(table, column, list(distinct), decimal)
        values = np.append(parsed, np.nan)[codes]
        blank = [isinstance(x, str) and bool(_BLANK.fullmatch(_plain(x))) for x in distinct]
        filled = ~np.append(blank, True).astype(bool)[codes]
    values = np.where(np.abs(values) < LARGEST, values, np.nan)
    unreadable = filled & np.isnan(values)
    if unreadable.sum() > np.isfinite(values).sum():
        line = cells.index[unreadable.argmax()]
        raise SlopecastError(f"line {line}: {str(cells[line])[:40]!r} in {column!r} is no number")
    return values, unreadable, unit


def _plain(cell: str) -> str:
    return re.sub(r"[\s'’]", "", unicodedata.normalize("NFKC", cell).lower()).replace("−", "-")


def _parse(
    table: Table, column: str, cells: list, decimal: str | None
) -> tuple[list[float], str | None]:
    typed = {cell: _TYPED.fullmatch(_plain(cell)) for cell in cells if isinstance(cell, str)}
    found = [parts for parts in typed.values() if parts]
    units = {spelled_unit(suffix) for suffix in {parts[6] for parts in found}} - {None}
    if len(units) > 1:
        raise SlopecastError(f"{column!r} mixes the units {' and '.join(sorted(map(str, units)))}")
    mark = decimal or _decimal_mark(table, column, [parts[3] for parts in found])
    stored = {cell: cell for cell in cells if type(cell) in (int, float)}
    read = stored | {cell: _number(parts, mark) for cell, parts in typed.items()}
    if vocabulary.role(column) == "rain":
        read |= {cell: 0.0 for cell in typed if _plain(cell) in _TRACE}
    numbers = [read.get(cell, np.nan) for cell in cells]
    return numbers, next(iter(units), None)


def _marks_of(digits: str) -> list[str]:
    return [mark for mark, form in _FORMS.items() if form.fullmatch(digits)]


def _decimal_mark(table: Table, column: str, digits: list[str]) -> str:
    """The mark in numbers such as 1,234, as the column's or else the table's other numbers show."""
    doubtful = next(filter(_EITHER_MARK.fullmatch, digits), None)
    if doubtful is None:
        return "point"
    if mark := _only_mark(digits) or _mark_of_table(table):
        return mark
    if not any("," in x or (x.isdigit() and len(x) == 3) for x in digits):
        return "point"
    raise SlopecastError(
        f"{doubtful!r} in {column!r} may hold a decimal or a thousands mark; "
        f"say 'point' or 'comma' with {setting('decimal')}"
    )


def _only_mark(numbers: list[str]) -> str | None:
    marks = {found[0] for found in map(_marks_of, numbers) if len(found) == 1}
    return marks.pop() if len(marks) == 1 else None


@once_per_table
def _mark_of_table(table: Table) -> str | None:
    return _only_mark([_plain(x).lstrip("-") for name in table.units for x in table.sample(name)])


def _number(parts: re.Match | None, mark: str) -> float:
    if not parts or (parts[6] and not spelled_unit(parts[6])):
        return np.nan
    bracket, sign, digits, exponent, trailing_minus, _ = parts.groups("")
    if not (marks := _marks_of(digits)):
        return np.nan
    thousands = "," if (mark if mark in marks else marks[0]) == "point" else "."
    size = float(digits.replace(thousands, "").replace(",", ".") + exponent)
    return -size if bracket or trailing_minus or sign == "-" else size


def missing_codes(numbers: np.ndarray, declared: tuple[float, ...]) -> np.ndarray:
    """Which values, in time order, stand for no reading.

    A usual code counts unless the readings before it were heading there.

    >>> missing_codes(np.array([-995.0, -997, -999, -1001, -9999]), ()).tolist()
    [False, False, False, False, True]
    """
    suspect, known = np.isin(numbers, CODES), np.isin(numbers, declared)
    if suspect.any():
        values = pd.Series(numbers)
        real = values[~suspect & ~known].dropna()
        reach = 3 * real.diff().abs().rolling(10, min_periods=1).max()
        before = pd.concat([real, reach], axis=1).reindex(values.index).ffill()
        suspect &= ~((values - before.iloc[:, 0]).abs() <= before.iloc[:, 1]).to_numpy()
    return suspect | known
