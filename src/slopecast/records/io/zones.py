"""Time zones, wherever a file states them: in a header, a title line or a column."""

import re
from datetime import timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

import pandas as pd

from slopecast.errors import SlopecastError
from slopecast.records.io import vocabulary
from slopecast.records.io.table import Table
from slopecast.records.site import setting

_ABBREVIATIONS = {
    -10: "HST",
    -9: "AKST",
    -8: "PST AKDT",
    -7: "MST PDT",
    -6: "MDT",
    -5: "EST CDT",
    -4: "EDT",
    0: "Z UTC GMT WET GPST",
    1: "WEST BST CET MEZ",
    2: "CEST MESZ EET",
    3: "EEST MSK",
    5.75: "NPT",
    7: "WIB ICT",
    8: "HKT SGT AWST BJT 北京时",
    9: "JST KST",
    9.5: "ACST",
    10: "AEST",
    10.5: "ACDT",
    11: "AEDT",
    12: "NZST",
    13: "NZDT",
}
ZONE_HOURS = {name: hours for hours, names in _ABBREVIATIONS.items() for name in names.split()}
"""Hours ahead of UTC. CST, IST and AST are left out: each is in wide use for several zones."""

_OFFSET = r"(?:UTC|GMT)? ?([-+−])(\d\d?)(?::?(\d\d))?"
_STATED = re.compile(
    r"(?<![A-Za-z])(?:(?i:UTC|GMT)(?: ?[-+−]\d\d?(?::?\d\d)?)?|[-+−]\d\d:\d\d|北京时|"
    r"(?:Africa|America|Asia|Atlantic|Australia|Europe|Pacific)/[\w/]+|"
    rf"CST|IST|AST|ADT|{'|'.join(name for name in ZONE_HOURS if name != 'Z')})(?![A-Za-z])"
)
_TITLE = r"time ?zone|tz( cd)?|时区"


def stated_zone(table: Table, columns: tuple[str, ...]) -> pd.Series | None:
    """Each row's zone as the file spells it, where it does so elsewhere than beside the clock."""
    for name in table.units:
        if re.fullmatch(_TITLE, vocabulary.words(name)) and table.sample(name):
            return table.cells[name].ffill().bfill().astype(str)
    above = [" ".join(row) for row in table.head[: _rows_above(table)]]
    titles = [line for line in above if re.search(rf"\b({_TITLE})\b", vocabulary.words(line))]
    places = [list(table.units).index(name) for name in columns]
    unit_cells = [
        cell for row in table.head[: len(above)][-1:] for n in places for cell in row[n:][:1]
    ]
    found = filter(None, map(_STATED.search, [*columns, *unit_cells, *titles]))
    zone = table.zone or next((match[0] for match in found), None)
    return pd.Series(zone, table.cells.index) if zone else None


def _rows_above(table: Table) -> int:
    first_line = table.cells.index[0]
    return 0 if isinstance(first_line, str) else first_line - 1


def named_zone(text: str) -> tzinfo | None:
    """The zone that an abbreviation, an offset or a place names.

    >>> named_zone("GMT-06:00").utcoffset(None).total_seconds(), named_zone("CST")
    (-21600.0, None)
    """
    if text.upper() in ZONE_HOURS:
        return timezone(timedelta(hours=ZONE_HOURS[text.upper()]))
    try:
        if offset := re.fullmatch(_OFFSET, text.upper()):
            lead = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
            return timezone(lead if offset[1] == "+" else -lead)
        return ZoneInfo(text)
    except (KeyError, ValueError, OSError):
        return None


def site_zone(name: str) -> tzinfo:
    """The zone that the key `time_zone` names. There, CET follows summer time as Paris does."""
    try:
        zone: tzinfo | None = ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        zone = named_zone(name)
    if zone is None:
        raise SlopecastError(
            f"{setting('time_zone')}: {name!r} is no zone; write it like Asia/Shanghai"
        )
    return zone


def lead_on_utc(wall: pd.Series, zone: tzinfo) -> pd.Series:
    """How far a zone's clock is ahead. Of an hour that occurs twice, summer time comes first."""
    newest_first = wall.diff().median() < timedelta()
    summer = ~wall.duplicated(keep="last" if newest_first else "first").to_numpy()
    local = wall.dt.tz_localize(zone, ambiguous=summer, nonexistent=timedelta(hours=1))
    return wall - local.dt.tz_convert(None)
