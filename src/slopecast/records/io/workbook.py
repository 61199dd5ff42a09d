"""A workbook's tables, one for each sheet that has readings."""

import io
import re
import zipfile
from dataclasses import replace
from pathlib import Path

import pandas as pd

from slopecast.errors import SlopecastError
from slopecast.records.io.header_rows import cell_text, heading
from slopecast.records.io.table import HEAD_ROWS, Table, check_size, listing, named_table
from slopecast.records.site import setting

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
MAX_SHEET_CELLS = 50_000_000
_XLS_1904 = b"\x22\x00\x02\x00\x01\x00"
"""The record `Date1904` of an xls workbook, set to true."""


def workbook_tables(path: Path, sheet: str | None, key: str) -> list[Table]:
    """The table of `sheet`, which the site key `key` names; or else one for each sheet."""
    if zipfile.is_zipfile(path):
        _check_unpacked(path)
    with pd.ExcelFile(io.BytesIO(path.read_bytes()), engine="calamine") as book:
        if sheet is not None and sheet not in book.sheet_names:
            names = listing(book.sheet_names)
            raise SlopecastError(f"no sheet {sheet!r} for {setting(key)}; it has {names}")
        sheets = pd.read_excel(book, sheet and [sheet], header=None, dtype=object, na_filter=False)
    serial_zero = "1904-01-01" if _counts_from_1904(path) else Table.serial_zero
    tables, faults = [], []
    for name, cells in sheets.items():
        head = [list(map(cell_text, row)) for row in cells.iloc[:HEAD_ROWS].to_numpy()]
        try:
            first, columns, units = heading(head)
        except SlopecastError as fault:
            faults.append(fault)
            continue
        cells.index += 1
        table = named_table(cells.mask(cells == "").iloc[first:], columns, units, head=head)
        tables.append(replace(table, sheet=name, serial_zero=serial_zero))
    if not tables:
        raise faults[0] if faults else SlopecastError("has no sheets")
    return tables


def _check_unpacked(path: Path) -> None:
    """A small workbook can unpack to gigabytes, and one far cell makes a sheet that large."""
    with zipfile.ZipFile(path) as archive:
        check_size(sum(part.file_size for part in archive.infolist()))
        for name in filter(re.compile(r"xl/worksheets/[^/]+\.xml").fullmatch, archive.namelist()):
            filled = re.finditer(rb'<c r="([A-Z]+)(\d+)"[^>]*(?<!/)>', archive.read(name))
            last_rows = {cell[1]: cell[2] for cell in filled}
            width = max((int(letters, 36) for letters in last_rows), default=0)  # a little over
            if width * max(map(int, last_rows.values()), default=0) > MAX_SHEET_CELLS:
                raise SlopecastError(f"has a sheet that spans over {MAX_SHEET_CELLS:,} cells")


def _counts_from_1904(path: Path) -> bool:
    """Whether the workbook numbers its days as the Macintosh did."""
    if not zipfile.is_zipfile(path):
        return _XLS_1904 in path.read_bytes()[:20_000]
    with zipfile.ZipFile(path) as archive:
        settings = b"".join(archive.read(x) for x in archive.namelist() if x == "xl/workbook.xml")
    return bool(re.search(rb'date1904="(1|true)"', settings))
