"""Slopes as a table for the terminal."""

from collections.abc import Sequence

import pandas as pd

from slopecast.reporting.slope import words
from slopecast.reporting.tables import MISSING, size
from slopecast.reporting.text import duration
from slopecast.watch.slope import Slope, Station


def stations_table(stations: Sequence[Station]) -> pd.DataFrame:
    """Each station's level, condition, trend, velocity, age of data and last level, as text."""
    rows = []
    for station in stations:
        status = station.status
        speed = status.velocity_mm_per_day if status else None
        row = {
            "Station": station.label,
            "Level": station.level,
            "Condition": station.condition,
            "Trend": status.trend if status else None,
            "mm/day": size(speed),
            "Age of data": duration(status.age) if status else None,
            "Last level": station.last_level,
        }
        if any(each.plan for each in stations):
            row["Plan"] = words.plan_name(station.plan) if station.plan else None
        rows.append({name: MISSING if value is None else str(value) for name, value in row.items()})
    return pd.DataFrame(rows)


def status_table(slopes: Sequence[Slope]) -> str:
    """Each slope's headline over its stations, in the order given; then the retired stations."""
    parts = []
    for slope in (slope for slope in slopes if slope.stations):
        lead = words.lead_station(slope)
        lines = [f"{slope.label}: {words.headline(slope)}"]
        lines += [f"{x.label}: {words.reason(x)}" for x in slope.stations if x is lead or x.problem]
        lines += filter(None, [words.failure_sentence(slope)])
        lines += [words.plan_sentence(label, state) for label, state in slope.plans]
        table = stations_table(slope.stations)
        cells = [list(table.columns), *([_printable(x) for x in row] for row in table.to_numpy())]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        rows = ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]
        parts.append("\n".join([*map(_printable, lines), *rows]))
    if retired := [station.label for slope in slopes for station in slope.retired]:
        parts.append(_printable(f"Retired: {', '.join(retired)}"))
    return "\n\n".join(parts)


def _printable(text: str) -> str:
    """A label cannot start a line of its own, or send the terminal a command."""
    return "".join(letter if letter.isprintable() else " " for letter in text)
