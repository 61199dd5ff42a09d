"""NOAA's Global Surface Summary of the Day."""

from dataclasses import replace

from slopecast.records.io.table import Table

MISSING = 99.99
_INCOMPLETE = ("H", "I")
"""The flags of a zero that stands although rain was seen, or although nothing was reported."""


def from_table(table: Table) -> Table | None:
    """Rain is in inches. Its flag is one letter, where GHCN has several between commas."""
    if not {"STATION", "DATE", "PRCP", "PRCP_ATTRIBUTES"} <= set(table.units):
        return None
    flags = table.sample("PRCP_ATTRIBUTES")
    if not flags or any(len(flag) > 1 for flag in flags):
        return None
    return replace(
        table,
        units=table.units | {"PRCP": "in"},
        flagged={"PRCP": table.cells["PRCP_ATTRIBUTES"].isin(_INCOMPLETE)},
        keys={"rain_column": "PRCP", "rain_kind": "amounts", "missing": (MISSING,)},
    )
