"""What a rain gauge reports: how often, and whether as amounts or as a running total."""

import pandas as pd

from slopecast.errors import SlopecastError
from slopecast.records.clean.interval import (
    FIRST_STEPS,
    infer_interval,
    regular_interval,
    telling_times,
)
from slopecast.records.export import Export
from slopecast.records.repairs import Repairs
from slopecast.records.site import setting
from slopecast.series.calendar import DAY, MONTH

DIP_MM = 2.0


def gauge_interval(rain: pd.Series, grid_interval: pd.Timedelta) -> pd.Timedelta:
    """How often the gauge reports. A day's total repeated in every row is one report."""
    reports = rain.dropna()
    if not (interval := regular_interval(telling_times(rain))):
        interval = infer_interval(rain.index)
        if max(DAY, grid_interval) < interval < MONTH:  # scattered days of a daily gauge
            return DAY
    if interval >= DAY:
        return interval
    early = reports.iloc[: 60 * (DAY // interval)]
    days = early.groupby(early.index.normalize()).agg(["min", "max", "size"])
    wet = days[(days["max"] > 0) & (days["size"] > 2)]
    return DAY if wet["max"].nunique() >= 2 and (wet["min"] == wet["max"]).all() else interval


def reports_of(rain: pd.Series, interval: pd.Timedelta, repairs: Repairs) -> pd.Series:
    """The gauge's valid reports, one to an interval."""
    repairs.note(rain.index[rain < 0], "rain_mm", "negative", rain[rain < 0].to_numpy())
    rain = rain[rain >= 0]
    if interval == DAY and infer_interval(rain.index) <= DAY / 2:
        return rain.groupby(rain.index.normalize()).max()
    return rain


def rain_kind(rain: pd.Series, export: Export) -> str:
    """Amounts fall about as often as they rise. A counter seldom falls, and rests above zero."""
    steps = rain.diff().dropna()
    changes = steps[steps != 0].iloc[:FIRST_STEPS]
    falls = (changes < 0).mean() if len(changes) else 0
    early = steps.loc[: changes.index.max()] if len(changes) else steps
    rests = (early[rain > 0] == 0).mean() > 0.4
    halved = (changes > -DIP_MM) | (rain[changes.index] < -changes)
    if export.wording["rain_column"] == "total" and (falls <= 0.15 or (rests and falls < 0.4)):
        return "counter"
    if falls <= 0.15 and halved.mean() > 0.95 and len(changes) >= (4 if rests else 12):
        return "counter"
    if falls < 0.33 and len(changes) >= 30:
        raise SlopecastError(
            f"{export.keys['rain_column']!r} may hold rain per interval or a running total; "
            f"say amounts or counter with {setting('rain_kind')}"
        )
    return "amounts"


def counted_amounts(counter: pd.Series, repairs: Repairs) -> pd.Series:
    """The rain between a counter's readings.

    After a fall to under half, the counter has restarted and shows the rain since. A fall of
    under 2 mm is a dip. Any other fall, and a leap back from a dropout, leaves the rain unknown.

    >>> counter = pd.Series([10, 14, 13.5, 15, 3], pd.date_range("2020", periods=5))
    >>> counted_amounts(counter, Repairs()).tolist()
    [nan, 4.0, 0.0, 1.0, 3.0]
    """
    before, steps = counter.shift(), counter.diff()
    restarted = counter < before / 2
    fell = restarted | (steps <= -DIP_MM)
    lost = before.where(restarted).ffill()
    returned = (before == 0) & (lost > 100) & (counter > lost - DIP_MM)
    amounts = counter.groupby(fell.cumsum()).cummax().diff().mask(fell | returned)
    for kind, chosen in {"restart": fell | returned, "dip": (steps < 0) & ~fell}.items():
        repairs.note(counter.index[chosen], "rain_mm", kind, steps[chosen].to_numpy())
    return amounts.mask(restarted, counter).round(9)
