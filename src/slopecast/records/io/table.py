"""From a text file or workbook to named columns of cells, past title lines and unit rows."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from charset_normalizer import from_bytes
from python_calamine import CalamineError

from slopecast.errors import SlopecastError
from slopecast.records.io import vocabulary
from slopecast.records.io.header_rows import Rows, cell_text, heading, is_data
from slopecast.records.site import setting

MAX_BYTES = 500_000_000
MAX_SHEET_CELLS = 50_000_000
HEAD_ROWS = 300
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "gb18030", "cp1252"]
WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


@dataclass(frozen=True)
class Table:
    """Cells as the file has them, indexed by line number."""

    cells: pd.DataFrame
    units: dict[str, str | None]
    """Each column's unit, from its header or a row of units."""
    sheet: str | None = None
    """Its sheet, where there was a choice."""

    def sample(self, column: str) -> list[str]:
        """A column's first filled cells, as text."""
        cells = self.cells[column].iloc[:HEAD_ROWS].dropna()
        if cells.empty:
            cells = self.cells[column].dropna().iloc[:HEAD_ROWS]
        return [text for cell in cells if (text := str(cell).strip())]

    def find(self, name: str, key: str) -> str:
        """The column that a site key names, whatever its case and punctuation."""
        for same in (str, vocabulary.words):
            for column in self.cells:
                if same(column) == same(name):
                    return column
        raise SlopecastError(f"no column {name!r} for {setting(key)}; it has {listing(self.cells)}")


def listing(names: Sequence[str]) -> str:
    """Names for a one-line message."""
    quoted = [repr(name[:60]) for name in names]
    return ", ".join(quoted[:12]) + (f" and {len(quoted) - 12} more" if len(quoted) > 12 else "")


def read_tables(path: Path, sheet: str | None, key: str) -> list[Table]:
    """A text file's table, or a workbook's: that of `sheet`, or else one for each sheet."""
    try:
        _check_size(path.stat().st_size)
        with path.open("rb") as file:
            if file.read(4) not in WORKBOOK_SIGNATURES:
                return [_from_text(path)]
        return _from_workbook(path, sheet, key)
    except OSError as error:
        raise SlopecastError(f"cannot be read ({error.strerror or error})") from None
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError, EOFError):
        raise SlopecastError("is damaged, cut off, locked or not a workbook") from None


def _check_size(size: int) -> None:
    if size == 0:
        raise SlopecastError("is empty")
    if size > MAX_BYTES:
        raise SlopecastError(f"holds {size / 1e6:,.0f} MB; the limit is {MAX_BYTES / 1e6:.0f} MB")


def _from_text(path: Path) -> Table:
    text = str(from_bytes(path.read_bytes(), cp_isolation=ENCODINGS).best() or "\0")
    if "\0" in text:
        raise SlopecastError("is binary, neither a text table nor a workbook")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    lines = text[:1_000_000].split("\n")[:HEAD_ROWS]
    separator = _separator(lines)
    try:
        rows, starts = _split(lines, separator)
        first, names, units = heading(rows)
        _check_ending(text, separator)
        body = io.BytesIO(text.encode())
        body.seek(sum(len(line.encode()) + 1 for line in lines[: starts[first]]))
        del text
        cells = _parse(body, separator, names, max(map(len, rows[first:])))
    except (csv.Error, pd.errors.ParserError) as error:
        cause = "a quote is never closed" if "EOF" in str(error) else "rows differ in length"
        raise SlopecastError(f"is cut off or not a table: {cause}") from None
    cells.index += starts[first] + 1
    return named_table(cells, names, units)


def _separator(lines: list[str]) -> str:
    """The first mark that most of the later lines hold. Commas come last: they may be decimal."""
    later = [re.sub(r'"[^"]*"', "", line) for line in lines if re.search(r"\d", line)][-20:]
    return next((mark for mark in "\t;|," if sum(mark in x for x in later) > len(later) / 2), " ")


def _split(lines: list[str], separator: str) -> tuple[Rows, list[int]]:
    """Rows, and the line on which each starts."""
    bare = [line.strip() for line in lines] if separator == " " else lines
    reader = csv.reader((line + "\n" for line in bare), delimiter=separator, skipinitialspace=True)
    rows, starts = [], [0]
    for row in reader:
        rows.append([" ".join(cell.split()) for cell in row])
        starts.append(reader.line_num)
    return rows, starts


def _check_ending(text: str, separator: str) -> None:
    """A last line with no line end, and fewer fields than those before, was cut while copying."""
    *before, last = _split(text[-20_000:].split("\n")[1:][-6:] or [""], separator)[0]
    usual = min((len(row) for row in before if is_data(row)), default=0)
    if 0 < len(last) < usual and re.match(r"[-\d]", last[0]):
        line = text.count("\n") + 1
        raise SlopecastError(f"is cut off in line {line}; export it again, or delete that line")


def _parse(body: io.BytesIO, separator: str, names: list[str], width: int) -> pd.DataFrame:
    # Only beside commas is 1.234 surely a decimal, and a time such as 2007.10 is never one.
    as_text = [
        n for n, name in enumerate(names) if separator != "," or vocabulary.role(name) == "time"
    ]
    with pd.read_csv(
        body,
        sep=r"\s+" if separator == " " else separator,
        names=range(max(width, len(names)) + 2),
        dtype=dict.fromkeys(as_text, object),
        skipinitialspace=True,
        skip_blank_lines=False,
        low_memory=False,
        chunksize=200_000,
    ) as chunks:
        return pd.concat(chunk.dropna(axis="columns", how="all") for chunk in chunks)


def _from_workbook(path: Path, sheet: str | None, key: str) -> list[Table]:
    if zipfile.is_zipfile(path):
        _check_unpacked(path)
    with pd.ExcelFile(io.BytesIO(path.read_bytes()), engine="calamine") as book:
        if sheet is not None and sheet not in book.sheet_names:
            names = listing(book.sheet_names)
            raise SlopecastError(f"no sheet {sheet!r} for {setting(key)}; it has {names}")
        sheets = pd.read_excel(book, sheet and [sheet], header=None, dtype=object, na_filter=False)
    tables, faults = [], []
    for name, cells in sheets.items():
        head = [list(map(cell_text, row)) for row in cells.iloc[:HEAD_ROWS].to_numpy()]
        try:
            first, columns, units = heading(head)
        except SlopecastError as fault:
            faults.append(fault)
            continue
        cells.index += 1
        tables.append(named_table(cells.mask(cells == "").iloc[first:], columns, units, name))
    if not tables:
        raise faults[0] if faults else SlopecastError("has no sheets")
    return tables


def _check_unpacked(path: Path) -> None:
    """A small workbook can unpack to gigabytes, and one far cell makes a sheet that large."""
    with zipfile.ZipFile(path) as archive:
        _check_size(sum(part.file_size for part in archive.infolist()))
        for name in filter(re.compile(r"xl/worksheets/[^/]+\.xml").fullmatch, archive.namelist()):
            filled = re.finditer(rb'<c r="([A-Z]+)(\d+)"[^>]*(?<!/)>', archive.read(name))
            last_rows = {cell[1]: cell[2] for cell in filled}
            width = max((int(letters, 36) for letters in last_rows), default=0)  # a little over
            if width * max(map(int, last_rows.values()), default=0) > MAX_SHEET_CELLS:
                raise SlopecastError(f"has a sheet that spans over {MAX_SHEET_CELLS:,} cells")


def named_table(
    cells: pd.DataFrame, names: list[str], units: list[str], sheet: str | None = None
) -> Table:
    """Numbered columns of cells under their headers, each header made unique."""
    for surplus in cells.columns[cells.columns >= len(names)]:
        numbers = pd.to_numeric(cells[surplus], errors="coerce").dropna()
        if len(numbers):
            raise SlopecastError(f"line {numbers.index[0]} has more numbers than the header names")
    unique: dict[str, str | None] = {}
    for number, (name, unit) in enumerate(zip(names, units + [""] * len(names), strict=False), 1):
        shown = name if name and name not in unique else f"{name} column {number}".strip()
        unique[shown] = vocabulary.unit(name) or vocabulary.spelled_unit(unit)
    return Table(cells.reindex(columns=range(len(names))).set_axis(unique, axis=1), unique, sheet)
