"""From a site's files and keys to a `Record`."""

from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from slopecast.errors import SlopecastError
from slopecast.records.drivers import level_on_grid, rain_on_grid
from slopecast.records.export import DRIVERS, apart, naming, read_driver, read_movement
from slopecast.records.interval import spell_interval
from slopecast.records.movement import displacement_on_grid
from slopecast.records.record import Record
from slopecast.records.repairs import Repairs
from slopecast.records.simulate import stand_in
from slopecast.records.site import Site, each
from slopecast.records.spikes import note_spikes
from slopecast.records.timeline import Timeline, span_of


def read_record(path: str | PathLike | None = None, **site_keys: Any) -> Record:
    """Read one station. The keywords are the keys of a site in `params.yaml`.

    A CSV with `time` and `displacement_mm`, and perhaps `rain_mm` and `level_m`, needs none.

    >>> read_record(simulate="baijiabao", start="2010", end="2010").readings.shape
    (12, 3)
    """
    site = Site.given(**site_keys if path is None else site_keys | {"file": path})
    if bool(site.file) == bool(site.simulate):
        raise SlopecastError("a site needs either `file` or `simulate`")
    return _simulated(site.simulate, site) if site.simulate else understand(site)[0]


def understand(site: Site) -> tuple[Record, dict[str, Any]]:
    """A measured site's record, and the keys that would read it with nothing left to infer."""
    repairs, file = Repairs(), each(site.file)[-1]
    export = read_movement(site, repairs)
    rain, level = (read_driver(x, site, repairs) if apart(x, site) else export for x in DRIVERS)
    keys = {key: x for source in (level, rain, export) for key, x in source.keys.items() if x}
    with naming(file):
        if len({bool(source.keys["time_unit"]) for source in (export, rain, level)}) > 1:
            raise SlopecastError("its times and those of the rain or level are not both dates")
        timeline = Timeline(export, site)
        displacement, moved = displacement_on_grid(timeline, site, repairs)
    keys |= moved | {
        "date_order": export.keys["date_order"],
        "interval": spell_interval(timeline.interval),
    }
    readings, gauge = pd.DataFrame({"displacement_mm": displacement}), timeline.interval
    if "rain_column" in rain.values:
        with naming(each(site.rain_file or file)[-1]):
            readings["rain_mm"], gauge, kind = rain_on_grid(timeline, rain, site, repairs)
        keys |= {"rain_kind": kind, "rain_interval": spell_interval(gauge)}
    if "level_column" in level.values:
        readings["level_m"] = level_on_grid(timeline, level)
    note_spikes(displacement, repairs)
    last = max(timeline.time[-1], timeline.values.index[-1])
    record = Record(
        readings,
        site.label or site.station or Path(file).stem,
        repairs.between(timeline.time[0], last, sooner=site.start is None),
        rain_interval=gauge if gauge > timeline.interval else None,
        elapsed=timeline.clock.elapsed,
    )
    return record, {key: value for key, value in keys.items() if value is not None}


def _simulated(name: str, site: Site) -> Record:
    record = stand_in(name, site.seed)
    span = span_of(record, site.start, site.end)
    readings, repairs = record.readings.loc[span], Repairs()
    if not readings["displacement_mm"].count():
        raise SlopecastError(f"{name} has no readings between `start` and `end`")
    note_spikes(readings["displacement_mm"], repairs)
    return replace(
        record,
        readings=readings,
        label=site.label or record.label,
        repairs=repairs.between(readings.index[0], readings.index[-1]),
        true_velocity=None if record.true_velocity is None else record.true_velocity.loc[span],
    )
