"""NOAA's Global Historical Climatology Network, daily: tables, lists by station, and `.dly`."""

import re
from dataclasses import replace

import pandas as pd

from slopecast.records.io.formats.fields import fields
from slopecast.records.io.table import Table, plain_table

_STATION = r"[A-Z]{2}[A-Z0-9]{9}"
_KEYS = {"rain_column": "PRCP", "rain_kind": "amounts"}
_PRESUMED_ZERO = "P"
"""The measurement flag of a day without a report."""


def from_table(table: Table) -> Table | None:
    """A table with a column for each element.

    The archive writes whole tenths of a millimetre. Climate Data Online writes decimals under the
    same headers, in inches or in millimetres as ordered, so there the site must say which.
    """
    if not {"STATION", "DATE", "PRCP"} <= set(table.units):
        return None
    if not all(re.fullmatch(f"(GHCND:)?{_STATION}", name) for name in table.sample("STATION")):
        return None
    place = list(table.units).index("PRCP")
    typed = [cell for row in table.head for cell in row[place:][:1] if cell[:1].isdigit()]
    whole = pd.to_numeric(table.cells["PRCP"], errors="coerce").dropna().mod(1).eq(0).all()
    in_tenths = table.sheet is None and typed and all(map(str.isdigit, typed)) and whole
    flags = table.cells.get("PRCP_ATTRIBUTES", pd.Series("", table.cells.index))
    flags = flags.fillna("").astype(str).str.split(",", expand=True).reindex(columns=[0, 1])
    return replace(
        table,
        units=table.units | {"PRCP": "0.1mm" if in_tenths else None},
        flagged={"PRCP": _unsound(flags[0], flags[1])},
        keys=_KEYS,
    )


def from_text(text: str, ending: str) -> Table | None:
    """A list with a row for each day and element, or a `.dly` file with one for each month."""
    if re.search(rf"^{_STATION},\d{{8}},[A-Z0-9]{{4}},", text[:500], re.MULTILINE):
        days = fields(text, rf"{_STATION},\d{{8}},PRCP,", ",").reindex(columns=[0, 1, 3, 4, 5])
    elif re.match(rf"{_STATION}\d{{6}}[A-Z0-9]{{4}}[-\d ]{{5}}", text):
        days = _days_of_months(text)
    else:
        return None
    station, date, tenths, measurement, quality = (days[place] for place in days)
    table = plain_table({"STATION": station, "DATE": date, "PRCP": tenths}, keys=_KEYS)
    flagged = {"PRCP": _unsound(measurement, quality)}
    return replace(table, units=table.units | {"PRCP": "0.1mm"}, flagged=flagged)


def _days_of_months(text: str) -> pd.DataFrame:
    """After 21 characters, a line has eight for each of 31 days: five digits and three flags."""
    days = []
    for line in re.findall(rf"^{_STATION}\d{{6}}PRCP.*", text, re.MULTILINE):
        month = pd.Period(f"{line[11:15]}-{line[15:17]}")
        for day in range(month.days_in_month):
            cell = line[21 + 8 * day :][:8].ljust(8)
            days.append((line[:11], f"{month}-{day + 1:02}", cell[:5], cell[5], cell[6]))
    return pd.DataFrame(days, columns=range(5))


def _unsound(measurement: pd.Series, quality: pd.Series) -> pd.Series:
    """Any quality flag names a check that the value failed."""
    return (measurement == _PRESUMED_ZERO) | (quality.fillna("").astype(str).str.strip() != "")
