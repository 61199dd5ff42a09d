"""From a sensor's numbers to displacement down the slide, at the times it was read."""

from typing import Any

import numpy as np
import pandas as pd

from slopecast.errors import SlopecastError
from slopecast.records.clean.direction import sliding_direction
from slopecast.records.clean.increments import are_increments
from slopecast.records.clean.restarts import remove_restarts
from slopecast.records.clean.timeline import StationTimeline
from slopecast.records.record import COMPONENTS
from slopecast.records.repairs import Repairs
from slopecast.records.site import COMPONENT_KEYS, MOVEMENT_KEYS, Site

COLUMN = "displacement_mm"
UNKNOWN_AZIMUTH = 90.0
"""East, until the slope has moved enough to show its direction."""

Offsets = list[tuple[int, float | None]]
"""The number of the first reading after each declared step, and its size if known."""


def clean_displacement(
    timeline: StationTimeline, site: Site, repairs: Repairs
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """`Record.logbook`, and the keys inferred on the way: `increments`, and `sign` or `azimuth`."""
    keys_of_sensor = [key for key in MOVEMENT_KEYS if key in timeline.values]
    only_sensor = keys_of_sensor == list(timeline.values)
    sensor = timeline.values if only_sensor else timeline.values[keys_of_sensor]
    if site.plunge and "up_column" not in sensor:
        raise SlopecastError("a plunge needs north, east and up components")
    increments = are_increments(sensor, timeline.export)
    measured = timeline.measured
    kept = _outside_exclusions(measured, timeline, site, repairs)
    taken = (sensor.cumsum() if increments else sensor)[kept]
    rows = timeline.time[timeline.rows[kept]]

    declared = [
        (taken.index.searchsorted(timeline.clock.moment(at)), mm) for at, mm in site.offsets
    ]
    in_file = {taken.index.searchsorted(time) for time in timeline.export.steps}
    declared += [(reading, None) for reading in in_file - {reading for reading, _ in declared}]
    offsets = sorted((x for x in declared if 0 < x[0] < len(taken)), key=lambda offset: offset[0])
    by_reading = Repairs()
    if increments:  # the movement of a missing increment is lost
        following = np.unique(taken.index.searchsorted(sensor.index[~measured]))
        by_reading.note(taken.index[following[following < len(taken)]], COLUMN, "restart")
    along, keys = _downslope(taken, offsets, site, by_reading)
    if "north_column" in taken and not timeline.export.from_installation:
        along = along - along.iloc[0]

    columns = {COLUMN: along.to_numpy()}
    if "north_column" in taken:
        columns |= {name: x.to_numpy() for name, x in _components(taken, offsets).items()}
    restarts = np.isin(taken.index.to_numpy(), by_reading.times("restart"))
    visits = np.isin(np.arange(len(taken)), [reading for reading, _ in offsets])
    notes = {"row": rows, "restart": restarts, "declared": visits}
    logbook = pd.DataFrame(columns | notes, taken.index.rename("time"))
    _note_filing(taken.index, timeline.rows[kept], timeline, repairs)
    repairs.adopt(by_reading, logbook["row"])
    return logbook, keys | {"increments": increments or None}


def _outside_exclusions(
    measured: np.ndarray, timeline: StationTimeline, site: Site, repairs: Repairs
) -> np.ndarray:
    """Which of the file's rows hold a reading that the site does not exclude."""
    kept, times = measured.copy(), timeline.values.index
    for first, last in site.exclude:
        span = timeline.clock.span(first, last)
        inside = times.slice_indexer(span.start, span.stop)
        repairs.note(times[inside][kept[inside]], COLUMN, "excluded")
        kept[inside] = False
    if not kept.any():
        raise SlopecastError("`exclude` leaves no readings")
    return kept


def _note_filing(
    times: pd.DatetimeIndex, rows: np.ndarray, timeline: StationTimeline, repairs: Repairs
) -> None:
    """Log the rows of the grid that hold several readings, or one from another time."""
    last_of_row = np.diff(rows, append=rows[-1] + 1) > 0
    crowded, surplus = np.unique(rows[~last_of_row], return_counts=True)
    repairs.note(timeline.time[crowded], COLUMN, "merged", surplus)
    retimed = last_of_row & timeline.grid.off_grid(times, rows)
    repairs.note(timeline.time[rows[retimed]], COLUMN, "retimed")


def _downslope(
    taken: pd.DataFrame, offsets: Offsets, site: Site, repairs: Repairs
) -> tuple[pd.Series, dict[str, Any]]:
    """Displacement in the sliding direction, and the key that states that direction if known."""
    declared = np.zeros(len(taken), bool)
    declared[[reading for reading, _ in offsets]] = True
    one_axis = "displacement_column" in taken
    if one_axis:
        values = taken["displacement_column"]
        found = site.sign or sliding_direction(values.to_numpy(), declared)
        sign = -1 if found and found.real < 0 else 1
        keys: dict[str, Any] = {"sign": sign if found else None}
        along = values * sign
    else:
        sign, keys = 1, {"azimuth": _azimuth(taken, declared, site)}
        along = _projected(taken, keys["azimuth"], site.plunge)
    along = remove_restarts(along, declared, repairs)
    for reading, size in offsets:
        along = _without_offset(along, reading, size and size * sign, repairs)
    return along + 0.0, keys  # adding 0.0 turns -0.0 into 0.0


def _azimuth(taken: pd.DataFrame, declared: np.ndarray, site: Site) -> float | None:
    if site.azimuth is not None:
        return site.azimuth
    position = (taken["north_column"] + 1j * taken["east_column"]).to_numpy()
    found = sliding_direction(position, declared)
    return None if found is None else round(np.angle(found, deg=True)) % 360


def _projected(taken: pd.DataFrame, azimuth: float | None, plunge: float) -> pd.Series:
    """d = (N cos α + E sin α) cos β - U sin β. A magnitude would turn noise into motion."""
    bearing, dip = np.radians([UNKNOWN_AZIMUTH if azimuth is None else azimuth, plunge])
    horizontal = taken["north_column"] * np.cos(bearing) + taken["east_column"] * np.sin(bearing)
    upward = taken["up_column"] if plunge else 0
    return horizontal * np.cos(dip) - upward * np.sin(dip)


def _without_offset(
    along: pd.Series, reading: int, size: float | None, repairs: Repairs
) -> pd.Series:
    """Take out a declared step; where its size is not given, all of the step at that reading."""
    earlier, later = along.iloc[:reading].dropna(), along.iloc[reading:].dropna()
    if later.empty:
        return along
    step = later.iloc[0] - earlier.iloc[-1] if size is None else size
    repairs.note(later.index[:1], COLUMN, "restart" if size is None else "offset", step)
    return along - step * (np.arange(len(along)) >= reading)


def _components(taken: pd.DataFrame, offsets: Offsets) -> pd.DataFrame:
    """North, east and up from their first readings, without their steps at declared offsets."""
    names = dict(zip(COMPONENT_KEYS, COMPONENTS, strict=True))
    components = taken.filter(COMPONENT_KEYS).rename(columns=names)
    for reading, _ in offsets:
        later, earlier = components.iloc[reading:].bfill(), components.iloc[:reading].ffill()
        components.iloc[reading:] -= (later.iloc[0] - earlier.iloc[-1]).fillna(0)
    return components - components.bfill().iloc[0]
