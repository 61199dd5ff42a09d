"""From a sensor's numbers to displacement down the slide, on the grid."""

from typing import Any

import numpy as np
import pandas as pd

from slopecast.errors import SlopecastError
from slopecast.records import headers
from slopecast.records.direction import sliding_direction
from slopecast.records.interval import FIRST_STEPS
from slopecast.records.repairs import Repairs
from slopecast.records.restarts import remove_restarts
from slopecast.records.site import Site, setting
from slopecast.records.timeline import Timeline, span_of

COLUMN = "displacement_mm"
UNKNOWN_AZIMUTH = 90.0

Offsets = list[tuple[int, float | None]]
"""The number of the first reading after each declared step, and its size if known."""


def displacement_on_grid(
    timeline: Timeline, site: Site, repairs: Repairs
) -> tuple[pd.Series, dict[str, Any]]:
    """Displacement, and the keys inferred on the way: `increments`, and `sign` or `azimuth`."""
    sensor = timeline.values[timeline.sensor]
    if site.plunge and "up_column" not in sensor:
        raise SlopecastError("a plunge needs north, east and up components")
    increments = site.increments
    if increments is None:
        increments = _are_increments(sensor.iloc[:, 0], timeline.export.keys[timeline.sensor[0]])
    missing = sensor.isna().any(axis="columns").to_numpy()
    taken, known = _filed(
        sensor.cumsum() if increments else sensor, ~missing, timeline, site, repairs
    )
    if increments:
        follows = np.unique(taken.searchsorted(sensor.index[missing]))
        repairs.note(known.index[follows[follows < len(known)]], COLUMN, "restart")
    offsets = [(taken.searchsorted(timeline.clock.moment(at)), size) for at, size in site.offsets]
    along, keys = _downslope(known, [x for x in offsets if 0 < x[0] < len(known)], site, repairs)
    return along.reindex(timeline.time), keys | {"increments": increments or None}


def _are_increments(values: pd.Series, header: str) -> bool:
    """The header says so. Bursts that keep falling back to near zero cast doubt on a silent one."""
    if headers.says_increments(header):
        return True
    early = values.dropna().iloc[:FIRST_STEPS]
    early *= np.sign(early.sum())
    silent = not headers.says_total(header) and header != COLUMN
    bursts = early.mean() > 1.3 * early.median() and early.quantile(0.9) > 10
    one_sided = early.quantile(0.05) > -0.1 * early.quantile(0.95)
    falls_back = early.diff().abs().sum() > early.sum() / 2
    if silent and len(early) >= 24 and bursts and one_sided and falls_back:
        raise SlopecastError(
            f"{header!r} looks like movement per interval, not a running total; "
            f"say which with {setting('increments')} or --no-increments"
        )
    return False


def _filed(
    sensor: pd.DataFrame, kept: np.ndarray, timeline: Timeline, site: Site, repairs: Repairs
) -> tuple[pd.DatetimeIndex, pd.DataFrame]:
    """The last reading of each row outside the excluded spans: when it was taken, and by row."""
    for first, last in site.exclude:
        span = span_of(timeline.clock, first, last)
        inside = sensor.index.slice_indexer(span.start, span.stop)
        repairs.note(sensor.index[inside][kept[inside]], COLUMN, "excluded")
        kept[inside] = False
    if not kept.any():
        raise SlopecastError("`exclude` leaves no readings")
    sensor, rows = sensor[kept], timeline.rows[kept]
    last_of_row = np.diff(rows, append=rows[-1] + 1) > 0
    crowded, dropped = np.unique(rows[~last_of_row], return_counts=True)
    repairs.note(timeline.time[crowded], COLUMN, "merged", dropped)
    sensor, rows = sensor[last_of_row], rows[last_of_row]
    repairs.note(timeline.time[rows[timeline.grid.off_grid(sensor.index, rows)]], COLUMN, "retimed")
    return sensor.index, sensor.set_axis(timeline.time[rows])


def _downslope(
    known: pd.DataFrame, offsets: Offsets, site: Site, repairs: Repairs
) -> tuple[pd.Series, dict[str, Any]]:
    """Displacement in the sliding direction, and the key that states that direction if known."""
    declared = np.zeros(len(known), bool)
    declared[[reading for reading, _ in offsets]] = True
    if scalar := "displacement_column" in known:
        found = site.sign or sliding_direction(known.iloc[:, 0].to_numpy(), declared)
        sign = -1 if found and found.real < 0 else 1
        keys: dict[str, Any] = {"sign": sign if found else None}
        along = known.iloc[:, 0] * sign
    else:
        sign, keys = 1, {"azimuth": _azimuth(known, declared, site)}
        along = _projected(known, keys["azimuth"], site.plunge)
    along = remove_restarts(along, declared, repairs)
    for reading, size in sorted(offsets, key=lambda offset: offset[0]):
        along = _without_offset(along, reading, size and size * sign, repairs)
    return along + (0.0 if scalar else -along.iloc[0]), keys


def _azimuth(known: pd.DataFrame, declared: np.ndarray, site: Site) -> float | None:
    if site.azimuth is not None:
        return site.azimuth
    position = (known["north_column"] + 1j * known["east_column"]).to_numpy()
    found = sliding_direction(position, declared)
    return None if found is None else round(np.angle(found, deg=True)) % 360


def _projected(known: pd.DataFrame, azimuth: float | None, plunge: float) -> pd.Series:
    """d = (N cos α + E sin α) cos β - U sin β. A magnitude would turn noise into motion."""
    bearing, dip = np.radians([UNKNOWN_AZIMUTH if azimuth is None else azimuth, plunge])
    level = known["north_column"] * np.cos(bearing) + known["east_column"] * np.sin(bearing)
    return level * np.cos(dip) - known.get("up_column", 0) * np.sin(dip)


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
