"""From a station's exports of displacement, rain and level to its `Record`."""

from datetime import timezone
from pathlib import Path
from typing import Any

import pandas as pd

from slopecast.errors import SlopecastError, naming
from slopecast.records.clean.displacement import clean_displacement
from slopecast.records.clean.drivers import level_on_grid, rain_on_grid
from slopecast.records.clean.interval import spell_interval
from slopecast.records.clean.timeline import StationTimeline
from slopecast.records.export import Export
from slopecast.records.record import Record, last_in_each_row
from slopecast.records.repairs import Repairs
from slopecast.records.site import DRIVERS, Site, each, setting


def assemble(
    movement: Export, rain: Export, level: Export, site: Site, repairs: Repairs
) -> tuple[Record, dict[str, Any]]:
    """The record, and the site keys that would read it again with nothing left to infer.

    The three exports are one and the same where rain and level stand beside displacement.
    """
    file = each(site.file)[-1]
    with naming(file):
        if len({bool(source.keys["time_unit"]) for source in (movement, rain, level)}) > 1:
            raise SlopecastError("its times and those of the rain or level are not both dates")
        timeline = StationTimeline.of(movement, site)
        logbook, inferred = clean_displacement(timeline, site, repairs)
    keys = {key: x for source in (level, rain, movement) for key, x in source.keys.items() if x}
    keys |= inferred
    keys |= {"date_order": movement.keys["date_order"]}
    keys |= {"interval": spell_interval(timeline.interval)}

    readings = pd.DataFrame({"displacement_mm": last_in_each_row(logbook, timeline.time)})
    gauge_interval = timeline.interval
    if "rain_column" in rain.values:
        with naming(each(site.rain_file or file)[-1]):
            readings["rain_mm"], gauge_interval, kind = rain_on_grid(timeline, rain, repairs)
        keys |= {"rain_kind": kind, "rain_interval": spell_interval(gauge_interval)}
    if "level_column" in level.values:
        readings["level_m"] = level_on_grid(timeline, level)
    _check_drivers(readings, site)

    repairs.note_spikes(readings["displacement_mm"])
    last = max(timeline.time[-1], timeline.values.index[-1])
    record = Record(
        readings,
        site.label or site.station or Path(file).stem,
        repairs.between(timeline.time[0], last, sooner=site.start is None),
        rain_interval=gauge_interval if gauge_interval > timeline.interval else None,
        elapsed=timeline.clock.elapsed,
        logbook=logbook,
        zone=_zone(timeline, site),
        retired_at=timeline.clock.span(None, site.end).stop,
    )
    return record, {key: value for key, value in keys.items() if value is not None}


def _check_drivers(readings: pd.DataFrame, site: Site) -> None:
    """A file of rain or levels that yields nothing cannot be what the user meant."""
    for driver, column in DRIVERS.items():
        files = each(getattr(site, f"{driver}_file"))
        if files and column in readings and not readings[column].count():
            hint = f"; if it lists wet times only, say events or tips with {setting('rain_kind')}"
            raise SlopecastError(
                f"{files[-1]}: has no {driver} for any whole interval from {readings.index[0]} "
                f"to {readings.index[-1]}{hint if driver == 'rain' else ''}"
            )


def _zone(timeline: StationTimeline, site: Site) -> str | None:
    """UTC for a zoned grid finer than a day; else the site's zone, or the file's last."""
    ahead = timeline.export.ahead
    if ahead is None or timeline.ahead is not None:
        return None if ahead is None else "UTC"
    return site.time_zone or str(timezone(ahead.iloc[-1].to_pytimedelta()))
