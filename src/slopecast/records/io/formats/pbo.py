"""The Plate Boundary Observatory's position files (`.pos`)."""

from dataclasses import replace

from slopecast.records.io.table import Table


def from_table(table: Table) -> Table | None:
    """The format fixes the unit of the components, and its header leaves that out."""
    if "JJJJJ.JJJJ" not in table.units:
        return None
    metres = {name: "m" for name in ("dN", "dE", "dU") if name in table.units}
    return replace(table, units=table.units | metres)
