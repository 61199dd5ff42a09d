"""Open-Meteo's CSV: a table of the place, a blank line, and one or more tables of weather."""

import csv
import re
from dataclasses import replace

from slopecast.errors import SlopecastError
from slopecast.records.io.table import Table
from slopecast.records.io.text_file import text_table


def from_text(text: str, ending: str) -> Table | None:
    """The finest table with precipitation, whose times are all at the stated offset from UTC."""
    if not re.match(r"(location_id,)?latitude,longitude,elevation,utc_offset_seconds", text):
        return None
    place, *blocks = re.split(r"\n,*\n", text)
    wet = [block for block in blocks if re.match(r".*(precipitation|rain)", block)]
    if not wet or not place.count("\n"):
        raise SlopecastError("has no table of precipitation")
    lines_above = text[: text.index(block := max(wet, key=len))].count("\n")
    table = text_table("\n" * lines_above + block + "\n")
    seconds = int(next(csv.DictReader(place.split("\n")))["utc_offset_seconds"])
    hours, minutes = divmod(abs(seconds) // 60, 60)
    keys = {"rain_kind": "amounts"}
    for name in table.units:  # `rain` leaves out showers and snow
        if re.match(r"precipitation(_sum)? \(", name):
            keys["rain_column"] = name
    return replace(table, zone=f"UTC{'-' if seconds < 0 else '+'}{hours}:{minutes:02}", keys=keys)
