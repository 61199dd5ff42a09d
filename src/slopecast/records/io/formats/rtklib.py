"""RTKLIB's solutions (`.pos`): a baseline, Earth-centred coordinates, or latitude and longitude."""

import re

import numpy as np
import pandas as pd
import pymap3d

from slopecast.errors import SlopecastError
from slopecast.records.io.formats.fields import fields, numbers
from slopecast.records.io.table import Table, plain_table

_HEADER = re.compile(
    r"^%\s+(GPST|UTC|JST)[\s,;]+(e-baseline\(m\)|x-ecef\(m\)|latitude\((?:deg|d'\")\))",
    re.MULTILINE,
)
_GPS_ZERO = pd.Timestamp("1980-01-06")
_SOUND_SOLUTIONS = (1, 6)
"""The flag Q of a fixed and of a precise-point solution. A float one can be decimetres off."""
_COLUMNS = ("east (m)", "north (m)", "up (m)")


def from_text(text: str, ending: str) -> Table | None:
    """East, north and up, with every other solution flagged.

    GPS time is taken as UTC. It is 18 s ahead, so no reading is placed before it was taken.
    """
    if not (header := _HEADER.search(text[:20_000])):
        return None
    cells = fields(text, r"\d{4}[/\s,;]")
    width = 7 if "d'" in header[2] else 3  # degrees, minutes and seconds take three fields each
    values = numbers(cells.reindex(columns=range(2, 3 + width)))
    sound = values.iloc[:, -1].isin(_SOUND_SOLUTIONS)
    if not sound.any():
        raise SlopecastError("has no fixed solution (Q = 1), and float ones are not read")
    position = _east_north_up(values.iloc[:, :-1].to_numpy().T, header[2], sound.to_numpy())
    columns = {"time": _times(cells)} | dict(zip(_COLUMNS, position, strict=True))
    flagged = dict.fromkeys(_COLUMNS, ~sound)
    return plain_table(columns, zone=header[1], flagged=flagged, keys={"increments": False})


def _times(cells: pd.DataFrame) -> pd.Series:
    """From a date and a clock, or from the GPS week and its seconds."""
    if "/" in cells.iat[0, 0]:
        return pd.to_datetime(cells[0] + " " + cells[1], format="ISO8601", errors="coerce")
    counts = numbers(cells[[0, 1]])
    return _GPS_ZERO + pd.to_timedelta(counts[0], unit="W") + pd.to_timedelta(counts[1], unit="s")


def _east_north_up(coordinates: np.ndarray, form: str, sound: np.ndarray) -> np.ndarray:
    """Metres from the nearest tenth of a degree, so that a station's files share their origin."""
    if form.startswith("e-baseline"):
        return coordinates
    if "d'" in form:
        coordinates = np.array(
            [_degrees(*coordinates[:3]), _degrees(*coordinates[3:6]), coordinates[6]]
        )
    centred = np.array(coordinates if "ecef" in form else pymap3d.geodetic2ecef(*coordinates))
    latitude, longitude, _ = pymap3d.ecef2geodetic(*np.nanmedian(centred[:, sound], axis=1))
    origin = np.round(latitude, 1), np.round(longitude, 1), 0.0
    return np.array(pymap3d.ecef2enu(*centred, *origin))


def _degrees(degrees: np.ndarray, minutes: np.ndarray, seconds: np.ndarray) -> np.ndarray:
    return np.copysign(np.abs(degrees) + minutes / 60 + seconds / 3600, degrees)
