"""What `slopecast add` understood of a file, in a few lines for the terminal."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

from slopecast.records import overview
from slopecast.records.record import Record
from slopecast.records.site import MOVEMENT_KEYS, each
from slopecast.reporting.text import counted, duration, when

Keys = Mapping[str, Any]

_RAIN_KINDS = {
    "amounts": "amounts",
    "counter": "a running total",
    "events": "wet times only",
    "tips": "tips, summed",
}
_ORDERS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}


def account(
    heading: str, record: Record, inferred: Keys, written: Keys, lists: Collection[str]
) -> str:
    """Columns, units, interval, span, gaps and repairs, and the papers that will run."""
    keys, measured = {**inferred, **written}, record.entries["displacement_mm"].dropna().index
    span = f"{when(record, measured[0])} to {when(record, measured[-1])}"
    lines = {
        **_files(record, keys),
        "time": _time(keys),
        "displacement": _displacement(keys),
        "direction": _direction(record, keys, written),
        "rain": _rain(record, keys),
        "level": _level(record, keys),
        "interval": keys["interval"],
        "span": f"{span}, {counted(len(measured), 'reading')}",
        "gaps": _gaps(record),
        "repairs": _repairs(record),
        "forecasting": "outlook only; paper 1 needs 36 daily to monthly readings over a year",
        "warning": "outlook only; paper 2 needs 190 daily or finer readings",
    }
    if "forecasting_sites" in lists:
        splits = f"validation from {keys['validation_from']}, test from {keys['test_from']}"
        lines["forecasting"] = f"paper 1; {splits}"
    if "warning_sites" in lists:
        splits = f"windows of {keys['window']}, trained until {keys['train_until']}"
        lines["warning"] = f"paper 2; {splits}"
    rows = [f"  {topic:<13}{text}" for topic, text in lines.items()]
    return "\n".join([f"{heading}: {record.label!r}", *rows])


def _files(record: Record, keys: Keys) -> dict[str, str]:
    """Where several exports were joined, how many, and each zero that was moved."""
    count, notes = len(each(keys["file"])), []
    if count > 1:
        notes.append(f"{count} joined; where they overlap, the one added later stands")
    log = record.repairs
    for row in np.flatnonzero(log["kind"].to_numpy() == "shift"):
        size, time = log["size"][row], when(record, log["time"][row])
        notes.append(f"zero shift of {size:+,.1f} mm from {time} removed")
    return {"files": "; ".join(notes)} if notes else {}


def _time(keys: Keys) -> str:
    columns = keys["time_column"]
    notes: list[Any] = [
        " + ".join(map(repr, [columns] if isinstance(columns, str) else columns)),
        "sheet" in keys and f"on sheet {keys['sheet']!r}",
        "time_unit" in keys and f"elapsed time in {keys['time_unit']}",
        _ORDERS.get(keys.get("date_order", "")),
        keys.get("time_zone"),
    ]
    return ", ".join(filter(None, notes))


def _unit(unit: str) -> str:
    return "inches" if unit == "in" else unit


def _displacement(keys: Keys) -> str:
    columns = ", ".join(repr(keys[key]) for key in MOVEMENT_KEYS if key in keys)
    station = f" of station {keys['station']!r}" if "station" in keys else ""
    form = "increments" if keys.get("increments") else "a running total"
    return f"{columns}{station} in {_unit(keys.get('unit', 'their own units'))}, as {form}"


def _direction(record: Record, keys: Keys, written: Keys) -> str:
    key = "azimuth" if "north_column" in keys else "sign"
    if key not in keys:
        text = "no clear movement yet"
    elif key == "azimuth":
        text = f"azimuth {keys[key]:g} degrees"
    else:
        text = f"readings {'rise' if keys[key] > 0 else 'fall'} as it slides"
    text += f"; {overview.net_movement(record):,.1f} mm in all"
    if overview.moves_backwards(record):
        return f"{text}, AGAINST that direction: check --{key}"
    return text if key in written else f"{text}; judged anew at each run until you give --{key}"


def _rain(record: Record, keys: Keys) -> str:
    if "rain_mm" not in record.readings:
        return "none (--rain takes a file, --rain-sheet a sheet, --rain-column a column)"
    form = f"as {_RAIN_KINDS[keys['rain_kind']]} every {keys['rain_interval']}"
    column = f"{keys['rain_column']!r} in {_unit(keys['rain_unit'])}"
    return f"{column}, {form}; {_known(record, 'rain_mm')}"


def _level(record: Record, keys: Keys) -> str:
    if "level_m" not in record.readings:
        return "none (--level-column takes a reservoir level or a piezometer)"
    form = ", as depth to water" if keys.get("level_kind") == "depth" else ""
    return f"{keys['level_column']!r} in {keys['level_unit']}{form}; {_known(record, 'level_m')}"


def _known(record: Record, column: str) -> str:
    return f"known in {record.readings[column].count():,} of {len(record.time):,} rows"


def _gaps(record: Record) -> str:
    if not record.displacement.hasnans:
        return "none"
    gaps = overview.gaps(record)
    longest = gaps.loc[gaps["rows"].idxmax()]
    length = duration(longest["rows"] * record.interval)
    return f"{len(gaps):,}; the longest is {length}, from {when(record, longest['first'])}"


def _repairs(record: Record) -> str:
    if record.repairs.empty:
        return "none"
    counts = overview.repair_counts(record)
    kinds = counts["kind"] + " " + counts["count"].map("{:,}".format).astype(str)
    columns = kinds.groupby(counts["column"]).agg(", ".join).items()
    return "; ".join(f"{column.split('_')[0]}: {listed}" for column, listed in columns)
