"""The edge at which files and frames become records and scenarios."""

import warnings
from dataclasses import replace
from os import PathLike
from typing import Any, TypeAlias

import pandas as pd

from slopecast.datasets.stand_ins import stand_in
from slopecast.errors import SlopecastError, TooShort, naming
from slopecast.records.clean.assemble import assemble
from slopecast.records.clean.interval import spell_interval
from slopecast.records.clean.plans import planned_level, planned_rain, timeline_ahead
from slopecast.records.clean.union import on_one_clock, union
from slopecast.records.clock import Clock, Moment
from slopecast.records.export import Export
from slopecast.records.io.columns import scenario_column
from slopecast.records.io.sources import Sources
from slopecast.records.io.stations import (
    CHOOSING_KEYS,
    apart,
    choices,
    chosen_stations,
    read_driver,
    read_movement,
)
from slopecast.records.io.table import Table
from slopecast.records.record import Record
from slopecast.records.repairs import Repairs
from slopecast.records.site import DRIVERS, Site

Source: TypeAlias = str | PathLike | pd.DataFrame | pd.Series

FRAME_NAMES = {"file": "frame", "rain_file": "rain frame", "level_file": "level frame"}
"""What messages and labels call a frame that stands in for each file."""


def read_record(path: Source | None = None, **site_keys: Any) -> Record:
    """Read one station, from a file or from a pandas DataFrame or Series.

    Parameters
    ----------
    path
        A text file or workbook, or a frame with its times in the index or in a column. Both go
        through the same cleaning. Columns `time` and `displacement_mm`, perhaps with `rain_mm`
        and `level_m`, need no keyword.
    **site_keys
        The keys of a site in `params.yaml`, such as `unit="cm"` or `rain_file="rain.csv"`.
        `rain_file` and `level_file` may be frames too.

    Returns
    -------
    The station's `Record`.

    Raises
    ------
    SlopecastError
        Where the source cannot be read, or allows two readings. The message names the key to give.

    Examples
    --------
    >>> dates = pd.to_datetime(["2024-03-01", "2024-04-03", "2024-05-02"])
    >>> surveys = pd.Series([0.0, 1.2, 2.1], dates)
    >>> read_record(surveys, unit="cm").observations["displacement_mm"].tolist()
    [0.0, 12.0, 21.0]
    """
    site, sources = _site_and_sources(path, site_keys)
    return read_site(site, sources)


def read_records(path: Source, **site_keys: Any) -> dict[str, Record]:
    """Read every station of a file or frame, in one pass over it.

    Parameters
    ----------
    path
        As for `read_record`, with a column for each station or a column that names each row's.
    **site_keys
        Site keys that hold for all of the stations. `station` and `displacement_column` may be
        lists of those to take.

    Returns
    -------
    Each station's `Record`, by its name. A station without a single reading is left out, with a
    warning that names it.
    """
    keys = {key: value for key, value in site_keys.items() if key not in CHOOSING_KEYS}
    site, sources = _site_and_sources(path, keys)
    _check_source(site)
    records = {}
    for name, selection in chosen_stations(site, choices(site_keys), sources).items():
        label = " ".join(filter(None, [site.label, name])) or None
        try:
            record, _ = infer(site.model_copy(update=selection | {"label": label}), sources)
        except TooShort as error:
            warnings.warn(f"station {name!r} is left out: {error}", stacklevel=2)
        else:
            records[name or record.label] = record
    return records


def read_site(site: Site, sources: Sources, as_of: Moment | None = None) -> Record:
    """A site's record; with `as_of`, as it would be if all of its files were cut at that time."""
    _check_source(site)
    if site.simulate:
        return _simulated(site.simulate, site)
    return infer(site, sources, as_of)[0]


def infer(
    site: Site, sources: Sources | None = None, as_of: Moment | None = None
) -> tuple[Record, dict[str, Any]]:
    """A measured site's record, and the keys that would read it with nothing left to infer."""
    sources, repairs = sources or Sources(), Repairs()
    files = {"movement": read_movement(site, sources, repairs)}
    files |= {x: read_driver(x, site, sources, repairs) for x in DRIVERS if apart(x, site)}
    if as_of is not None:
        # Only the whole record tells which clock `as_of` is on, and whether it means a whole day.
        whole, _ = _assembled(files, site, Repairs())
        files = {name: _cut(exports, whole, as_of) for name, exports in files.items()}
    return _assembled(files, site, repairs)


def _assembled(
    files: dict[str, list[Export]], site: Site, repairs: Repairs
) -> tuple[Record, dict[str, Any]]:
    """A driver without files of its own stands beside the movement."""
    joined = {name: union(exports, repairs) for name, exports in files.items()}
    rain, level = (joined.get(driver, joined["movement"]) for driver in DRIVERS)
    return assemble(joined["movement"], rain, level, site, repairs)


def _cut(exports: list[Export], record: Record, as_of: Moment) -> list[Export]:
    """Each export up to that time, so that no later reading helps to join them."""
    end, in_utc = record.last_moment(as_of), record.zone == "UTC"
    cut = [export.until(end, in_utc=in_utc) for export in on_one_clock(exports)]
    return [export for export in cut if len(export.values)] or cut[:1]


def read_scenario(record: Record, horizon: int, path: Source, **keys: Any) -> pd.DataFrame:
    """A planned level, a rain forecast or both, for the `horizon` intervals after a record.

    Levels are joined by straight lines, from the last one measured. Each amount of rain is spread
    over its interval. The keywords are site keys, such as `rain_unit` or `date_order`.
    """
    site, sources = _site_and_sources(path, keys | {"interval": spell_interval(record.interval)})
    path = str(site.file)

    def drivers_in(table: Table) -> dict[str, str]:
        return {name: x for name in DRIVERS if (x := scenario_column(table, name, site))}

    with naming(path):
        table = sources.table(path, site.sheet, "sheet", lambda each: bool(drivers_in(each)))
        if not (drivers := drivers_in(table)):
            raise SlopecastError("no column of rain or level; name it `rain_mm` or `level_m`")
    found = {f"{driver}_column": column for driver, column in drivers.items()}
    on_sheet = site.model_copy(update=found | {f"{x}_sheet": table.sheet for x in DRIVERS})
    timeline, ahead, plan = timeline_ahead(record, horizon), slice(1, horizon + 1), {}
    for driver in drivers:
        export = union(read_driver(driver, on_sheet, sources, Repairs()), Repairs())
        with naming(path):
            if driver == "rain":
                plan["rain_mm"] = planned_rain(record, timeline, export)[ahead]
            else:
                plan["level_m"] = planned_level(record, timeline, export)[ahead]
    scenario = pd.DataFrame(plan, timeline.time[ahead])
    if scenario.isna().all(axis=None):
        first, last = scenario.index[[0, -1]]
        raise SlopecastError(f"{path}: covers no interval of the forecast, {first} to {last}")
    return scenario


def _site_and_sources(path: Source | None, site_keys: dict[str, Any]) -> tuple[Site, Sources]:
    """The checked keys, in which each frame is replaced by a name, and the frames by name."""
    keys = dict(site_keys) if path is None else site_keys | {"file": path}
    frames: dict[str, Any] = {}
    for key, name in FRAME_NAMES.items():
        if isinstance(keys.get(key), pd.DataFrame | pd.Series):
            frames[name], keys[key] = keys[key], name
            if isinstance(frames[name], pd.Series) and frames[name].name is None:
                frames[name] = frames[name].rename(_quantity(key))
    return Site.given(**keys), Sources(frames)


def _check_source(site: Site) -> None:
    if bool(site.file) == bool(site.simulate):
        raise SlopecastError("a site needs either `file` or `simulate`")


def _quantity(file_key: str) -> str:
    return "displacement" if file_key == "file" else file_key.removesuffix("_file")


def _simulated(name: str, site: Site) -> Record:
    record = stand_in(name, site.seed, site.noise_mm)
    span = Clock().span(site.start, site.end)
    readings, repairs = record.readings.loc[span], Repairs()
    if not readings["displacement_mm"].count():
        raise SlopecastError(f"{name} has no readings between `start` and `end`")
    repairs.note_spikes(readings["displacement_mm"])
    return replace(
        record,
        readings=readings,
        label=site.label or record.label,
        retired_at=span.stop,
        repairs=repairs.between(readings.index[0], readings.index[-1]),
        true_velocity=None if record.true_velocity is None else record.true_velocity.loc[span],
    )
