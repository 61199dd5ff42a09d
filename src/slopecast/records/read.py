"""From a site's files and keys to a `Record`."""

import io
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from slopecast.records.record import DAY, Record
from slopecast.records.simulate import stand_in
from slopecast.records.site import Site


def read_record(path: str | Path | None = None, **site_keys: Any) -> Record:
    """Read one station. The keywords are the keys of a site in `params.yaml`."""
    site = Site.checked(site_keys | ({"file": str(path)} if path else {}))
    record = stand_in(site.simulate, site.seed) if site.simulate else _measured(site)
    record = replace(record, label=site.label or record.label)
    if site.start:
        start = record.moment(site.start)
        truth = record.true_velocity.loc[start:] if record.true_velocity is not None else None
        record = replace(record, readings=record.readings.loc[start:], true_velocity=truth)
    return record.until(site.end) if site.end else record


def _table(path: str) -> pd.DataFrame:
    if path.endswith("xlsx"):
        return pd.read_excel(path, engine="calamine", index_col=0)
    lines = Path(path).read_text("utf-8-sig").splitlines()
    top = (
        next(
            n
            for n, line in enumerate(lines)
            if line[:2].replace(".", "0").replace("/", "0").isdigit()
        )
        - 1
    )
    text = io.StringIO("\n".join(lines[top:]))
    table = pd.read_csv(
        text,
        sep="\t" if "\t" in lines[top] else ",",
        skipinitialspace=True,
        index_col=False,
        na_values=[-9999],
    )
    key = table.pop(table.columns[0])
    table.index = (
        pd.to_datetime(key, unit="s")
        if key.dtype == float or key.max() == len(key) - 1
        else pd.to_datetime(key.astype(str))
    )
    return table[table.index.notna()]


def _measured(site: Site) -> Record:
    table = _table(str(site.file))
    if site.azimuth is None:
        name = site.displacement or "displacement_mm"
        moved = table[name] * (10 if "_cm_" in name else 1000 if "(m)" in name else 1)
    else:
        angle = np.radians(site.azimuth)
        moved = table["North (mm)"] * np.cos(angle) + table["East (mm)"] * np.sin(angle)
    steps = moved.dropna().diff()
    restarts = steps[
        (steps < -13.5) & (moved.dropna().abs() <= 10) & ("extens" in str(site.displacement))
    ]
    restarts = restarts[(restarts.index.month == 10) | (restarts < -24)]
    readings = pd.DataFrame(
        {"displacement_mm": moved - restarts.reindex(moved.index).fillna(0).cumsum()}
    )
    gauge = _table(site.rain_file) if site.rain_file else table
    if (site.rain or "rain_mm") in gauge:
        rain = gauge[site.rain or "rain_mm"] * (25.4 if site.rain_unit == "in" else 1)
        readings["rain_mm"] = rain.diff().clip(lower=0) if site.rain_counter else rain
    if (site.level or "level_m") in table:
        readings["level_m"] = table[site.level or "level_m"] / (
            100 if "_cm_" in str(site.level) else 1
        )
    step = table.index.to_series().diff().median()
    readings = readings.asfreq("MS" if step > 27 * DAY else step).rename_axis("time")
    column = readings["displacement_mm"]
    readings = readings.loc[column.first_valid_index() : column.last_valid_index()]
    repairs = pd.DataFrame(
        {
            "time": restarts.index,
            "column": "displacement_mm",
            "kind": "restart",
            "size": restarts.to_numpy(),
        }
    )
    record = Record(
        readings, Path(str(site.file)).stem, repairs, elapsed=table.index[0].year == 1970
    )
    for first, last in site.exclude:
        readings.loc[record.moment(first) : record.moment(last), "displacement_mm"] = np.nan
    return record
