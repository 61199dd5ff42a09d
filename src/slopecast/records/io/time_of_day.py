"""Times of day as people and loggers spell them, with their zones."""

import re
import unicodedata
from datetime import datetime, timedelta

import numpy as np
import pandas as pd

from slopecast.records.io import vocabulary
from slopecast.records.io.header_rows import cell_text
from slopecast.records.io.zones import ZONE_HOURS

CLOCK = re.compile(
    r"T?(?P<half>[上下]午)? ?(?P<hour>\d\d?)(:(?P<minute>\d\d?)(:(?P<second>\d\d?([.,]\d+)?))?|"
    r"(?= ?[AP]M\b))( ?(?P<meridiem>[AP])\.?M\b\.?)?( ?(?P<zone>Z|[A-Z]{3,5})\b)?"
    r"( ?(?P<sign>[-+])(?P<ahead>\d\d?)(:?(?P<ahead_minutes>\d\d))?$)?",
    re.IGNORECASE,
)

_SERIAL_ONE = ("1900-01-01", "1904-01-02")
"""A workbook holds 24:00 as the number 1, which it shows as the first day of its calendar."""


def date_and_clock(text: str) -> tuple[str, str]:
    """A time stamp in its two parts.

    >>> date_and_clock("2021年3月5日 8时30分")
    ('2021-3-5', '8:30:0')
    """
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text)
        text = re.sub(
            r"(\d+)[时点](\d*)分?(\d*)秒?", lambda x: f"{x[1]}:{x[2] or 0}:{x[3] or 0}", text
        )
        text = re.sub(r" ?[年月] ?(?=\d)", "-", text)
        text = re.sub(r"[月日号]", " ", text)
    text = text.strip()
    clock = CLOCK.search(text, max(text.find(":") - 6, 0))
    if not clock:
        return text, ""
    return (text[: clock.start()] + text[clock.end() :]).strip(" ,_-"), clock[0].strip()


def read_clocks(
    texts: list[str], codes: np.ndarray, rows: pd.Index
) -> tuple[pd.Series, pd.Series | None]:
    """Time since midnight, and the zone's lead on UTC where the clocks state one."""
    seconds = np.array([_clock(text) for text in texts])
    since, ahead = (
        pd.Series(pd.to_timedelta(x, unit="s").as_unit("us")[codes], rows) for x in seconds.T
    )
    return since, ahead if ahead.notna().any() else None


def unknown_zone(texts: list[str]) -> str | None:
    """The first abbreviation beside a clock that names no zone, or several, as CST does."""
    clocks = filter(None, map(CLOCK.fullmatch, texts))
    zones = (clock["zone"] for clock in clocks if clock["zone"] and not clock["sign"])
    return next((x for x in zones if x.isupper() and x not in ZONE_HOURS and x != "HRS"), None)


def _clock(text: str) -> tuple[float, float]:
    """Seconds since midnight, and seconds ahead of UTC. No clock at all is midnight."""
    clock = CLOCK.fullmatch(text)
    if not clock:
        return (np.nan if text else 0), np.nan
    hour, minute = int(clock["hour"]), int(clock["minute"] or 0)
    if half := clock["meridiem"] or clock["half"]:
        hour = hour % 12 + 12 * (half in ("p", "P", "下午"))
    since = 3600 * hour + 60 * minute + float((clock["second"] or "0").replace(",", "."))
    ahead = ZONE_HOURS.get((clock["zone"] or "").upper(), np.nan)
    if clock["sign"]:
        ahead = int(clock["ahead"]) + int(clock["ahead_minutes"] or 0) / 60
        ahead *= -1 if clock["sign"] == "-" else 1
    return since if since <= 86400 and minute < 60 else np.nan, 3600 * ahead


def clock_text(cell: object, column: str) -> str:
    """A clock as text, from a workbook's time, an hour, HHMM, HHMMSS or a fraction of a day."""
    if isinstance(cell, datetime) and cell.date().isoformat() in _SERIAL_ONE:
        return "24:00"
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(round(cell.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60}:{seconds}"
    text = "" if pd.isna(cell) else cell_text(cell)
    if re.fullmatch(r"0\.\d+", text):
        return clock_text(timedelta(seconds=round(float(text) * 86400)), column)
    if not text.isdigit():
        return date_and_clock(text)[1] or text
    if re.search(r"\b(hours?|hr|h)\b|^小?时$", vocabulary.words(column)) and len(text) <= 2:
        return f"{text}:00"
    digits = 6 if "ss" in column.lower() or len(text) > 4 else 4
    return ":".join(re.findall("..", text.zfill(digits)))
