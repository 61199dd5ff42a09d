"""The files and frames that a site names, each opened once however many stations it holds."""

import zipfile
import zlib
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

import pandas as pd
from python_calamine import CalamineError

from slopecast.errors import SlopecastError
from slopecast.records.io.formats import known
from slopecast.records.io.formats.year_blocks import joined_sheets
from slopecast.records.io.frame import frame_table
from slopecast.records.io.names import undated
from slopecast.records.io.table import Table, check_size, listing
from slopecast.records.io.text_file import decoded, text_table
from slopecast.records.io.workbook import SIGNATURES, workbook_tables
from slopecast.records.site import setting


class Sources:
    """Opens tables by name. A name is a path, unless `frames` holds it."""

    def __init__(self, frames: Mapping[str, pd.DataFrame | pd.Series] | None = None) -> None:
        self._frames = frames or {}
        self._opened: dict[tuple[str, str | None], list[Table]] = {}
        self._joined: dict[tuple[Table, ...], Table | None] = {}

    def table(
        self, name: str, sheet: str | None, key: str, suits: Callable[[Table], bool]
    ) -> Table:
        """The source's table.

        Of several sheets, `sheet` is taken, or the only one that `suits`, or all that suit if
        there is one for each year.
        """
        if (name, sheet) not in self._opened:
            self._opened[name, sheet] = self._open(name, sheet, key)
        tables = self._opened[name, sheet]
        if len(tables) > 1:
            # A year whose headers are not understood must not be passed over in silence.
            kinds = {undated(str(table.sheet)) for table in tables if suits(table)}
            tables = [table for table in tables if undated(str(table.sheet)) in kinds] or tables
        if len(tables) == 1:
            return tables[0]
        if tuple(tables) not in self._joined:
            self._joined[tuple(tables)] = joined_sheets(tables)
        if joined := self._joined[tuple(tables)]:
            return joined
        names = listing([str(table.sheet) for table in tables])
        raise SlopecastError(f"has readings on the sheets {names}; choose with {setting(key)}")

    def _open(self, name: str, sheet: str | None, key: str) -> list[Table]:
        if name in self._frames:
            return [_as_meant(frame_table(self._frames[name]))]
        tables = read_tables(Path(name), sheet, key)
        return tables if len(tables) > 1 else [replace(tables[0], sheet=sheet)]


def read_tables(path: Path, sheet: str | None, key: str) -> list[Table]:
    """A text file's table, or a workbook's: that of `sheet`, or else one for each sheet."""
    try:
        check_size(path.stat().st_size)
        with path.open("rb") as file:
            is_workbook = file.read(4) in SIGNATURES
        if is_workbook:
            return list(map(_as_meant, workbook_tables(path, sheet, key)))
        text = decoded(path.read_bytes())
    except OSError as error:
        raise SlopecastError(f"cannot be read ({error.strerror or error})") from None
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError, EOFError):
        raise SlopecastError("is damaged, cut off, locked or not a workbook") from None
    own_tables = filter(None, (read(text, path.suffix.lower()) for read in known.OF_TEXT))
    return [next(own_tables, None) or _as_meant(text_table(text))]


def _as_meant(table: Table) -> Table:
    for read in known.OF_TABLES:
        table = read(table) or table
    return table
