"""A column's numbers as millimetres of displacement or rain, or as metres of water."""

import re
from typing import Any

import numpy as np

from slopecast.errors import SlopecastError
from slopecast.records.io import vocabulary
from slopecast.records.io.units import UNCLEAR, Size, is_length, size
from slopecast.records.site import MOVEMENT_KEYS, Site, setting

_CHOICES = {
    "unit": "um, mm, cm, m, in or ft",
    "rain_unit": "mm, 0.1mm, in, mm/h or tips",
    "level_unit": "m, cm, mm, ft, kPa or psi",
}


def unit_key(key: str) -> str:
    """The site key for the unit of the column that `key` names."""
    return "unit" if key in MOVEMENT_KEYS else key.replace("column", "unit")


def converted(
    numbers: np.ndarray, key: str, header: str, stated: str | None, site: Site
) -> tuple[np.ndarray, dict[str, Any]]:
    """The numbers of the column that `key` names in the record's units, and the keys used."""
    unit = getattr(site, unit_key(key)) or _own_unit(unit_key(key), header, stated, numbers, site)
    keys: dict[str, Any] = {unit_key(key): unit}
    measure = size(unit) or _tip(header, site)
    if key != "level_column":
        return numbers * measure.mm, keys
    kind = site.level_kind or _level_kind(header, numbers, measure)
    upward = -1 if kind == "depth" else 1
    keys["level_kind"] = kind if kind == "depth" else None
    return numbers * (upward * measure.mm / 1e3), keys


def _own_unit(key: str, header: str, stated: str | None, numbers: np.ndarray, site: Site) -> str:
    """The unit that the file states, if it suits the quantity."""
    measure = size(stated)
    if key == "rain_unit":
        if measure and not measure.pressure:
            return str(stated)
        if stated == "tips" or site.rain_tip_mm:
            return "tips"
    elif is_length(stated) or (key == "level_unit" and measure and measure.pressure):
        return str(stated)
    bare = not stated and not set("([（") & set(header)
    if key == "level_unit" and bare and vocabulary.says_reservoir(header):
        return "m"
    # China measures rain in mm alone, but its archives hold whole numbers of tenths.
    if key == "rain_unit" and bare and re.search("[雨降]", header) and (numbers % 1 > 0).any():
        return "mm"
    fault = "is unclear" if stated == UNCLEAR else f"is {stated}" if measure else "is not stated"
    raise SlopecastError(f"the unit of {header!r} {fault}; say {_CHOICES[key]} with {setting(key)}")


def _tip(header: str, site: Site) -> Size:
    if not site.rain_tip_mm:
        raise SlopecastError(
            f"{header!r} counts tips; give the mm of one tip with {setting('rain_tip_mm')}"
        )
    return Size(site.rain_tip_mm)


def _level_kind(header: str, numbers: np.ndarray, measure: Size) -> str:
    """A pressure rises with the water. Depths typed as negative numbers do too, so ask there."""
    kind = "height" if measure.pressure else vocabulary.level_kind(header)
    if kind is None or (kind == "depth" and (numbers < 0).sum() > (numbers > 0).sum()):
        raise SlopecastError(
            f"{header!r} may rise or fall as the water rises; "
            f"say height or depth with {setting('level_kind')}"
        )
    return kind
