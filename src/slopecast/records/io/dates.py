"""Dates as people spell them, and the order of day and month."""

import re
from datetime import datetime

import numpy as np
import pandas as pd
from dateutil import parser

from slopecast.errors import SlopecastError
from slopecast.records.site import setting

STAMP = "datetime64[us]"

MONTH_NAME = (
    r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:r?uary|ch|il|e|y|ust|t|t?ember|ober)?"
)
DATE = re.compile(
    r"\d{1,4}([-/.])\d\d?\1\d|^\d{4}[-/]\d\d?$|^\d\d?[-/]\d{4}$|\d ?年 ?\d|^\d{8}[T ]\d|"
    rf"\b{MONTH_NAME}[-. /,']*\d|\d{MONTH_NAME}\d",
    re.IGNORECASE,
)
"""Found in any text that is a date and cannot be a number."""
MONTH_AND_YEAR = re.compile(r"(0?[1-9]|1[0-2])\.(19|20)\d\d")
_THREE_NUMBERS = re.compile(r"(\d\d?)([-/. ]) ?(\d\d?)\2 ?(\d\d|\d{4})")


def read_dates(texts: list[str], order: str | None) -> tuple[np.ndarray, str | None]:
    """Distinct dates in the file's order, NaT where unreadable, and the order of their parts.

    >>> read_dates(["12/1/2021", "13/1/2021"], None)[1]
    'dmy'
    """
    _check_not_swapped(texts)
    order = _date_order(texts, order)
    return np.array([_date(text, order) for text in texts], STAMP), order


def _check_not_swapped(dates: list[str]) -> None:
    """A spreadsheet that expects the other order converts the dates up to the 12th only."""
    left = list(filter(_THREE_NUMBERS.fullmatch, dates))
    days = [int(date[8:]) for date in dates if re.fullmatch(r"\d{4}-\d\d-\d\d", date)]
    doubtful = any(_date(date, "dmy") and _date(date, "mdy") for date in left)
    if left and len(set(days)) > 1 and max(days) <= 12 and not doubtful:
        raise SlopecastError(
            f"only dates such as {left[0]!r} were left as text, so a spreadsheet may have swapped "
            "day and month in the others; use the original export"
        )


def _date_order(dates: list[str], given: str | None) -> str | None:
    """The only order in which dates such as 01/02/03 make sense, or else the `given` one."""
    numeric = [date for date in dates if _THREE_NUMBERS.fullmatch(date)]
    if not numeric:
        return None
    days = {
        order: pd.Series([_date(x, order) for x in numeric], dtype=STAMP)
        for order in ("dmy", "mdy", "ymd")
    }
    most = max(read.count() for read in days.values())
    orders = [order for order, read in days.items() if read.count() == most]
    if given in orders or not most:
        return given
    if "ymd" in orders:  # a year taken for a day makes time run back and forth
        turns = {order: np.sign(days[order].diff().dt.days).diff().abs().sum() for order in orders}
        spans = {order: days[order].max() - days[order].min() for order in orders}
        best = min(orders, key=turns.__getitem__)
        orders = [x for x in orders if turns[x] == turns[best] or spans[x] < spans[best]]
    if "." in numeric[0] and "dmy" in orders:
        orders = [order for order in orders if order != "mdy"]  # nobody writes 01.31.2024
    if any(not days[order].equals(days[orders[0]]) for order in orders):
        raise SlopecastError(
            f"the order of day and month in dates such as {numeric[-1]!r} is ambiguous; "
            f"say {' or '.join(orders)} with {setting('date_order')}"
        )
    return orders[0]


def _date(text: str, order: str | None) -> datetime | None:
    """The day that `text` names; a month stands for its first day."""
    try:
        if numbers := _THREE_NUMBERS.fullmatch(text):
            year = "%Y" if len(numbers[4]) == 4 else "%y"
            pattern = " ".join({"d": "%d", "m": "%m", "y": year}[part] for part in order or "")
            return datetime.strptime(" ".join(numbers.group(1, 3, 4)), pattern)
        if MONTH_AND_YEAR.fullmatch(text):
            return datetime.strptime(text, "%m.%Y")
        if short := re.fullmatch(rf"{MONTH_NAME}[-/ ']+(\d\d)", text, re.IGNORECASE):
            return datetime.strptime(short[1] + short[2], "%b%y")
        if re.fullmatch(r"\d{4}([-/.])(1[3-9]|[2-9]\d)\1.*", text):
            return None  # dateutil would swap day and month to make it fit
        if not (DATE.search(text) or re.fullmatch(r"\d{8}", text)):
            return None
        day = parser.parse(text, default=datetime(1, 1, 1))
    except (ValueError, OverflowError, re.error):
        return None
    return day.replace(tzinfo=None) if day.year > 1 else None
