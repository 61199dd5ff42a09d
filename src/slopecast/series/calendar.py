"""The lengths of time that the methods count in."""

import pandas as pd

HOUR = pd.Timedelta(hours=1)
DAY = pd.Timedelta(days=1)
MONTH = pd.Timedelta(days=365.25 / 12)
YEAR = 12 * MONTH

SURVEY_INTERVAL = 3 * DAY
"""Readings further apart than this are surveys: a whole episode of sliding fits between two."""


def steps_in(span: pd.Timedelta, interval: pd.Timedelta) -> int:
    """The number of intervals in `span`, at least one."""
    return max(1, round(span / interval))
