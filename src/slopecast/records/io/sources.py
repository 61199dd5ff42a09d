"""The files and frames that a site names, each opened once however many stations it holds."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

import pandas as pd

from slopecast.errors import SlopecastError
from slopecast.records.io.frame import frame_table
from slopecast.records.io.table import Table, listing, read_tables
from slopecast.records.io.timestamps import Stamps, read_times
from slopecast.records.site import Site, setting


class Sources:
    """Opens tables by name. A name is a path, unless `frames` holds it."""

    def __init__(self, frames: Mapping[str, pd.DataFrame | pd.Series] | None = None) -> None:
        self._frames = frames or {}
        self._opened: dict[tuple[str, str | None], list[Table]] = {}
        self._stamps: dict[tuple, tuple[Table, Stamps]] = {}

    def table(
        self, name: str, sheet: str | None, key: str, suits: Callable[[Table], bool]
    ) -> Table:
        """The source's table. Of several sheets, `sheet` or the only one that `suits` is taken."""
        if (name, sheet) not in self._opened:
            self._opened[name, sheet] = self._open(name, sheet, key)
        tables = self._opened[name, sheet]
        if len(tables) > 1:
            tables = [table for table in tables if suits(table)] or tables
        if len(tables) > 1:
            names = listing([str(table.sheet) for table in tables])
            raise SlopecastError(f"has readings on the sheets {names}; choose with {setting(key)}")
        return tables[0]

    def times(self, table: Table, columns: tuple[str, ...], site: Site) -> Stamps:
        """The times of a table's rows, which all the stations in its columns share."""
        key = (id(table), columns, site.time_unit, site.date_order, site.time_zone, site.decimal)
        if key not in self._stamps:
            self._stamps[key] = table, read_times(table, columns, site)  # held, so its id is kept
        return self._stamps[key][1]

    def _open(self, name: str, sheet: str | None, key: str) -> list[Table]:
        if name in self._frames:
            return [frame_table(self._frames[name])]
        tables = read_tables(Path(name), sheet, key)
        return tables if len(tables) > 1 else [replace(tables[0], sheet=sheet)]
