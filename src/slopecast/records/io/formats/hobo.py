"""Exports of Onset's HOBO loggers, whose event column counts a rain gauge's tips."""

import re
from dataclasses import replace

from slopecast.records.io.table import Table
from slopecast.records.io.units import header_unit, size


def from_table(table: Table) -> Table | None:
    """Each header is a name, a comma, a unit, and serial numbers in brackets."""
    sensors = [name for name in table.units if "LGR S/N" in name]
    if not sensors:
        return None
    titles = {name: name.partition("(LGR")[0].strip() for name in sensors}
    units = {name: header_unit(title) for name, title in titles.items()}
    events = [
        name for name in sensors if re.match(r"(?i)events?\b", name) and not size(units[name])
    ]
    keys = {"rain_column": events[0]} if len(events) == 1 else {}
    return replace(table, units=table.units | units | dict.fromkeys(events, "tips"), keys=keys)
