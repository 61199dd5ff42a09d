"""A record on disk, as Parquet tables and JSON that any language can read."""

import json
from pathlib import Path

import pandas as pd

from slopecast.records.record import Record

TABLES = ("readings", "repairs", "logbook", "true_velocity")


def save_record(record: Record, folder: Path) -> None:
    """Write `record.json` and a Parquet file for each table. Equal records give equal bytes."""
    folder.mkdir(parents=True, exist_ok=True)
    for name in TABLES:
        if (table := getattr(record, name)) is not None:
            table = table.to_frame("velocity_mm_per_day") if name == "true_velocity" else table
            table.to_parquet(folder / f"{name}.parquet")
    facts = {
        "label": record.label,
        "frequency": record.time.freqstr,
        "rain_interval": record.rain_interval and record.rain_interval.isoformat(),
        "elapsed": record.elapsed,
        "zone": record.zone,
        "retired_at": record.retired_at and record.retired_at.isoformat(),
    }
    (folder / "record.json").write_bytes(json.dumps(facts, indent=2).encode() + b"\n")


def load_record(folder: Path) -> Record:
    """The record that `save_record` wrote."""
    facts = json.loads((folder / "record.json").read_bytes())
    paths = {name: folder / f"{name}.parquet" for name in TABLES}
    tables = {name: pd.read_parquet(path) for name, path in paths.items() if path.exists()}
    grid = pd.DatetimeIndex(tables["readings"].index, freq=facts["frequency"])
    truth = tables.get("true_velocity")
    return Record(
        readings=tables["readings"].set_axis(grid),
        label=facts["label"],
        repairs=tables["repairs"],
        rain_interval=facts["rain_interval"] and pd.Timedelta(facts["rain_interval"]),
        true_velocity=None if truth is None else truth["velocity_mm_per_day"].set_axis(grid),
        elapsed=facts["elapsed"],
        zone=facts["zone"],
        retired_at=facts["retired_at"] and pd.Timestamp(facts["retired_at"]),
        logbook=tables.get("logbook"),
    )
