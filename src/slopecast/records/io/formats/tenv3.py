"""The Nevada Geodetic Laboratory's daily positions (`.tenv3`)."""

import re

from slopecast.records.io.formats.fields import fields, numbers
from slopecast.records.io.table import Table, plain_table
from slopecast.records.io.timestamps import modified_julian

_ROW = r"\w{4}\s+\d\d[A-Z]{3}\d\d\s+\d{4}\.\d+\s+\d{5}\s+\d+\s+\d\s"
_JULIAN_DATE = 3
_WHOLE_METRES = {"east (m)": 7, "north (m)": 9, "up (m)": 11}
"""The field of each component's whole metres. The next one holds the rest."""


def from_text(text: str, ending: str) -> Table | None:
    """East, north and up, by the Modified Julian Date."""
    if not re.search(f"^{_ROW}", text[:2000], re.MULTILINE):
        return None
    cells = fields(text, _ROW)
    values = numbers(cells.reindex(columns=range(13)))
    columns = {"time": modified_julian(values[_JULIAN_DATE]), "site": cells[0]}
    columns |= {name: values[place] + values[place + 1] for name, place in _WHOLE_METRES.items()}
    return plain_table(columns, keys={"increments": False})
