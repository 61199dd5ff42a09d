"""CPU time to read one year, and ten, of one-minute readings, and to add many stations."""

import os
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
from page import publish

from slopecast import read_record, read_records
from slopecast.commands.add import add
from slopecast.pipeline.study import Study
from slopecast.study.init import init

Row = tuple[str, float, float | None]


def write(path: Path, years: int) -> None:
    """A simulated record with displacement, rain and level."""
    rng, minutes = np.random.default_rng(0), np.arange(years * 525_960)
    readings = {
        "time": np.datetime_as_string(np.datetime64("2010-01-01T00:00") + minutes, "s"),
        "displacement_mm": minutes / 1e4 + rng.normal(size=len(minutes)),
        "rain_mm": 0.2 * (rng.random(len(minutes)) < 0.01),
        "level_m": 160 + 10 * np.sin(minutes / 1e5),
    }
    pd.DataFrame(readings).round(2).to_csv(path, index=False)


def peak_kb() -> int:
    """The most memory that this process has held, as Linux counts it."""
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])


def measure(path: Path) -> Row:
    """Read the file."""
    seconds, before = time.process_time(), peak_kb()
    rows = len(read_record(path).time)
    seconds = time.process_time() - seconds
    added = peak_kb() - before
    size = path.stat().st_size / 1e6
    return f"Read {rows:,} one-minute rows ({size:.0f} MB)", seconds, added / 1e3


def add_stations(folder: Path, count: int) -> Row:
    """Add a table of that many stations and 1,000 days to a new study."""
    rng, days = np.random.default_rng(0), pd.date_range("2020", periods=1000, name="Date")
    moved = np.outer(range(1000), rng.random(count)) + rng.normal(size=(1000, count))
    names = [f"P{n} displacement (mm)" for n in range(count)]
    pd.DataFrame(moved.round(2), days, names).to_csv(folder / "stations.csv")
    study, seconds = Study(init(folder / f"study-{count}")), time.process_time()
    add(folder / "stations.csv", study=study)
    return f"`add` {count} stations of 1,000 days", time.process_time() - seconds, None


def read_points(path: Path) -> Row:
    """Read every point of an InSAR table."""
    seconds = time.process_time()
    count = len(read_records(path))
    return f"`read_records` on {count:,} InSAR points", time.process_time() - seconds, None


def main() -> None:
    rows = []
    with (
        tempfile.TemporaryDirectory() as folder,
        ProcessPoolExecutor(1, max_tasks_per_child=1) as fresh,
    ):
        for years in (1, 10):
            fresh.submit(write, Path(folder, "slope.csv"), years).result()
            rows.append(fresh.submit(measure, Path(folder, "slope.csv")).result())
        rows += [add_stations(Path(folder), count) for count in (50, 500)]
    if (points := Path(os.environ.get("SLOPECAST_DATA", ""), "badui", "ascending.csv")).exists():
        rows.append(read_points(points))
    publish("reading", pd.DataFrame(rows, columns=["Work", "CPU seconds", "Peak MB"]), False)
