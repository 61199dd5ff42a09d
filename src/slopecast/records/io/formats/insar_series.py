"""One pixel's InSAR series, as MintPy's `tsview` and LiCSBAS's `cum2tstxt` write it."""

import re

from slopecast.records.io.formats.fields import fields, numbers
from slopecast.records.io.table import Table, plain_table

_ROW = r"(19|20)\d{6}(T\d+)?\s+\S+$"
_MINTPY_UNIT = re.compile(r"^#\s*unit\s*[:=]\s*(\S+)", re.MULTILINE)
_LICSBAS = re.compile(r"^#\s*(x, y\s*|linear model):", re.MULTILINE)


def from_text(text: str, ending: str) -> Table | None:
    """Displacement along the line of sight. MintPy states its unit; LiCSBAS writes millimetres."""
    head = text[:5000]
    stated = _MINTPY_UNIT.search(head)
    first_row = re.search(r"^[^#\s].*\S", head, re.MULTILINE)
    if not (stated or _LICSBAS.search(head)) or not (first_row and re.match(_ROW, first_row[0])):
        return None
    cells = fields(text, r"\d", r"\s+")
    name = f"displacement ({stated[1] if stated else 'mm'})"
    columns = {"date": cells[0], name: numbers(cells[[1]])[1]}
    return plain_table(columns, keys={"increments": False})
