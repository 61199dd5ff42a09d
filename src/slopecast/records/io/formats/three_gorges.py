"""The Three Gorges monitoring tables: for each point ΔX, ΔY, their resultant ΔF, and a bearing."""

import re
from dataclasses import replace

from slopecast.records.io import vocabulary
from slopecast.records.io.table import Table


def from_table(table: Table) -> Table | None:
    """ΔX and ΔY count from the point's installation, so the record keeps their zero."""
    headers = " | ".join(map(vocabulary.words, table.units))
    is_own = all(re.search(rf"\b{name}\b", headers) for name in ("dx", "dy", "df"))
    return replace(table, from_installation=True) if is_own else None
