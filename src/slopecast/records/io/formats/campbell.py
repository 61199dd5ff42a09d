"""Campbell Scientific's TOA5 tables."""

from dataclasses import replace

from slopecast.records.io.table import Table


def from_table(table: Table) -> Table | None:
    """The logger stamps each total with the end of its period, at midnight too."""
    is_own = table.head and table.head[0][:1] == ["TOA5"]
    return replace(table, closing_stamps=True) if is_own else None
