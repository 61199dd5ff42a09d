"""Workbooks with a sheet, or a block of columns, for each year."""

import re
from dataclasses import replace
from itertools import pairwise

import pandas as pd

from slopecast.errors import SlopecastError
from slopecast.records.io import vocabulary
from slopecast.records.io.names import undated
from slopecast.records.io.table import Table
from slopecast.records.site import setting

_YEAR = r"(?<![\d.])((?:19|20)\d\d)"


def from_table(table: Table) -> Table | None:
    """Blocks side by side, each with its own times, put one below the other."""
    names = [name for name in table.units if table.sample(name)]
    starts = [place for place, name in enumerate(names) if vocabulary.role(name) == "time"]
    blocks = [names[start:end] for start, end in pairwise([*starts, len(names)])]
    if len(blocks) < 2 or starts[0] or len(blocks[0]) < 2:
        return None
    if len({tuple(map(_heading, block)) for block in blocks}) > 1:
        return None
    parts = [_block(table, block, blocks[0]) for block in blocks]
    times = [part.cells.iloc[:, 0].dropna().astype(str) for part in parts]
    if any(len(set(a) & set(b)) > max(2, len(a) // 4) for a, b in pairwise(times)):
        return None  # blocks of the same times are stations, not years
    return _stacked(parts, [f"block {n}" for n in range(1, len(parts) + 1)])


def joined_sheets(tables: list[Table]) -> Table | None:
    """One table of sheets whose names differ only in a date, and that are headed alike."""
    names = [str(table.sheet) for table in tables]
    dated = all(undated(name) != vocabulary.words(name) for name in names)
    if not dated or len(set(map(undated, names))) > 1:
        return None
    first_spelling: dict[str, str] = {}
    parts = []
    for table in tables:
        spelled = [first_spelling.setdefault(_heading(name), name) for name in table.units]
        columns = list(table.units)
        parts.append(
            _block(table, columns, spelled if len(set(spelled)) == len(columns) else columns)
        )
    if not all(_headed_alike(first, second) for first, second in pairwise(parts)):
        return None
    return replace(_stacked(parts, [f"sheet {name!r}" for name in names]), sheet=None)


def _headed_alike(first: Table, second: Table) -> bool:
    """The same times, and most of the other columns: a station may come or go between years."""
    filled = [[name for name in table.units if table.sample(name)] for table in (first, second)]
    times = [{x for x in names if vocabulary.role(x) == "time"} or {*names[:1]} for names in filled]
    others = [set(names) - times[0] for names in filled]
    return times[0] == times[1] and 2 * len(others[0] & others[1]) > min(map(len, others))


def _heading(name: str) -> str:
    """A header without what may differ between the years: the year, the unit and its place."""
    bare = re.sub(rf"(?i) column \d+$|{_YEAR}(年|\b)|[(（\[] ?(mm|cm|m) ?[)）\]]", "", name)
    return vocabulary.words(re.sub(r"\.\d+$", "", bare))


def _block(table: Table, columns: list[str], names: list[str]) -> Table:
    """Some columns under other names. Months numbered 1 to 12 get the year above them."""
    cells = table.cells[columns].dropna(how="all").set_axis(names, axis=1)
    months = cells[names[0]].astype(str).str.extract(r"^(\d\d?)(?:\.0|月)?$")[0]
    year = re.search(_YEAR, f"{columns[0]} {table.sheet}")
    says_month = re.search(r"month|月", vocabulary.words(columns[0]))
    if year and says_month and months.count() > len(cells) / 2:
        cells[names[0]] = year[1] + "-" + months
    units = {name: table.units[column] for name, column in zip(names, columns, strict=True)}
    return replace(table, cells=cells, units=units, flagged={})


def _stacked(parts: list[Table], places: list[str]) -> Table:
    """A unit that one year states holds for the years that state none."""
    frames = [
        part.cells.set_axis([f"{line} of {place}" for line in part.cells.index])
        for part, place in zip(parts, places, strict=True)
    ]
    cells = pd.concat(frames)
    units: dict[str, str | None] = {}
    for name in cells:
        stated = {part.units.get(name) for part in parts} - {None}
        if len(stated) > 1:
            raise SlopecastError(
                f"{name!r} changes its unit from year to year; give the years one unit, "
                f"or a sheet each and add them one by one with {setting('sheet')}"
            )
        units[name] = next(iter(stated), None)
    years = pd.concat(pd.Series(n, frame.index) for n, frame in enumerate(frames))
    return replace(parts[0], cells=cells, units=units, years=years, head=())
