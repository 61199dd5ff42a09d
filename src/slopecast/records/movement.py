"""From a sensor's numbers on the grid to displacement down the slide."""

from typing import Any

import numpy as np
import pandas as pd

from slopecast.records.direction import sliding_direction
from slopecast.records.repairs import Repairs
from slopecast.records.restarts import remove_restarts
from slopecast.records.site import Site

UNKNOWN_AZIMUTH = 90.0

Offsets = list[tuple[pd.Timestamp, float | None]]


def accumulated(increments: pd.DataFrame) -> tuple[pd.DataFrame, pd.DatetimeIndex]:
    """Running totals, and the readings that follow a missing increment."""
    missing = increments.isna().any(axis="columns")
    follows = (
        missing.shift(fill_value=False) & ~missing & (~missing).cummax().shift(fill_value=False)
    )
    return increments.cumsum(), increments.index[follows]


def downslope(
    sensor: pd.DataFrame, offsets: Offsets, site: Site, repairs: Repairs
) -> tuple[pd.Series, dict[str, Any]]:
    """Displacement in the sliding direction, and the key that states that direction if known.

    Components are projected, d = (N cos α + E sin α) cos β - U sin β for azimuth α and plunge β,
    and counted from the first reading. A magnitude would turn noise into motion.
    """
    known = sensor.dropna()
    steps = [(known.index.searchsorted(time), size) for time, size in offsets]
    steps = [(row, size) for row, size in steps if 0 < row < len(known)]
    declared = pd.Series(np.isin(np.arange(len(known)), [row for row, _ in steps]), known.index)
    if scalar := "displacement_column" in known:
        found = site.sign or sliding_direction(known.iloc[:, 0].to_numpy(), declared.to_numpy())
        sign = -1 if found and found.real < 0 else 1
        keys: dict[str, Any] = {"sign": sign if found else None}
        along = known.iloc[:, 0] * sign
    else:
        sign, keys = 1, {"azimuth": _azimuth(known, declared, site)}
        along = _projected(known, keys["azimuth"], site.plunge)
    along = remove_restarts(along, declared, repairs)
    for row, size in sorted(steps, key=lambda step: step[0]):
        along = _without_offset(along, row, size and size * sign, repairs)
    return (along if scalar else along - along.iloc[0]).reindex(sensor.index) + 0.0, keys


def _azimuth(known: pd.DataFrame, declared: pd.Series, site: Site) -> float | None:
    if site.azimuth is not None:
        return site.azimuth
    position = (known["north_column"] + 1j * known["east_column"]).to_numpy()
    found = sliding_direction(position, declared.to_numpy())
    return None if found is None else round(np.angle(found, deg=True)) % 360


def _projected(known: pd.DataFrame, azimuth: float | None, plunge: float) -> pd.Series:
    bearing, dip = np.radians([UNKNOWN_AZIMUTH if azimuth is None else azimuth, plunge])
    level = known["north_column"] * np.cos(bearing) + known["east_column"] * np.sin(bearing)
    return level * np.cos(dip) - known.get("up_column", 0) * np.sin(dip)


def _without_offset(along: pd.Series, row: int, size: float | None, repairs: Repairs) -> pd.Series:
    """Take out a declared step; where its size is not given, all of the step at that reading."""
    earlier, later = along.iloc[:row].dropna(), along.iloc[row:].dropna()
    if later.empty:
        return along
    step = later.iloc[0] - earlier.iloc[-1] if size is None else size
    repairs.note(later.index[:1], "displacement_mm", "restart" if size is None else "offset", step)
    return along - step * (np.arange(len(along)) >= row)
