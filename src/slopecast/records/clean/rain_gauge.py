"""What a rain gauge reports: how often, and whether as amounts or as a running total."""

import numpy as np
import pandas as pd

from slopecast.errors import SlopecastError
from slopecast.records.clean.interval import (
    FIRST_STEPS,
    after,
    infer_interval,
    regular_interval,
    telling_times,
)
from slopecast.records.export import Export
from slopecast.records.repairs import Repairs
from slopecast.records.site import setting
from slopecast.series.calendar import DAY, MONTH

DIP_MM = 2.0
"""A counter that falls by less has not restarted: a weighing gauge loses that to evaporation."""
LARGEST_TIP_MM = 1.0
"""Buckets hold 0.1, 0.2, 0.254, 0.5 or 1 mm."""
SINGLE_TIP_SHARE = 0.6
"""In a log of tips most rows hold one bucket, though a downpour may put two in one second."""
LEAST_RETURN_MM = 100.0
"""A counter that leaps from zero back to more than this had dropped out; less could be a storm."""
MOST_IN_A_DAY_MM = 2000.0
"""The most ever measured in 24 hours is 1,825 mm, on Réunion in 1966."""


def gauge_interval(rain: pd.Series, grid_interval: pd.Timedelta) -> pd.Timedelta:
    """How often the gauge reports. A day's total repeated in every row is one report."""
    reports = rain.dropna()
    if not (interval := regular_interval(telling_times(rain.index, rain.notna()))):
        interval = infer_interval(rain.index)
        if max(DAY, grid_interval) < interval < MONTH:  # scattered days of a daily gauge
            return DAY
    if interval >= DAY:
        return interval
    early = reports.iloc[: 60 * (DAY // interval)]
    days = early.groupby(early.index.normalize()).agg(["min", "max", "size"])
    wet = days[(days["max"] > 0) & (days["size"] > 2)]
    return DAY if wet["max"].nunique() >= 2 and (wet["min"] == wet["max"]).all() else interval


def own_interval(rain: pd.Series) -> pd.Timedelta:
    """How often the gauge reports, whatever the grid."""
    return gauge_interval(rain, DAY)


def valid_reports(rain: pd.Series, repairs: Repairs) -> pd.Series:
    """The reports that hold a number, and none below zero."""
    repairs.note(rain.index[rain < 0], "rain_mm", "negative", rain[rain < 0].to_numpy())
    return rain[rain >= 0]


def reports_of(rain: pd.Series, interval: pd.Timedelta, repairs: Repairs) -> pd.Series:
    """The gauge's valid reports, one to an interval."""
    rain = valid_reports(rain, repairs)
    if interval == DAY and infer_interval(rain.index) <= DAY / 2:
        days = rain.groupby(rain.index.normalize())
        falls = days.diff().lt(0).groupby(rain.index.normalize()).any()[days.max() > 0]
        if not falls.mean() > 0.5:  # a day's total, repeated or growing, and not finer amounts
            return days.max()
    return rain


def without_impossible(amounts: pd.Series, interval: pd.Timedelta, repairs: Repairs) -> pd.Series:
    """More rain than has ever fallen in a day is a code for something else."""
    impossible = (amounts > MOST_IN_A_DAY_MM) & (interval <= DAY)
    repairs.note(amounts.index[impossible], "rain_mm", "missing code", amounts[impossible])
    return amounts.mask(impossible)


def amounts_of_rate(rates: pd.Series, per: pd.Timedelta, interval: pd.Timedelta) -> pd.Series:
    """The rain of each report, from its mean rate. Months count their own days."""
    if interval % MONTH or per >= MONTH:
        return rates * (interval / per)
    months = rates.index.to_period("M").to_timestamp()
    return rates * ((after(months, interval) - months) / per).to_numpy()


def is_tip_log(rain: pd.Series) -> bool:
    """Rows at uneven times, minutes apart, that each hold or add one bucket of the same size."""
    rain = rain.dropna().iloc[:FIRST_STEPS]
    if len(rain) < 4 or rain.index.is_normalized:
        return False
    tips = tipped_amounts(rain).round(3)
    size = tips[tips > 0].min()
    single = (tips == size).mean() > SINGLE_TIP_SHARE and size <= LARGEST_TIP_MM
    waits = np.diff(rain.index)
    return bool(single and waits.max() > 3 * waits.min())


def tipped_amounts(tips: pd.Series) -> pd.Series:
    """The rain of each row of a log of tips, which holds either each tip or their running total.

    >>> tipped_amounts(pd.Series([0, 0.2, 0.4, 0.6, 0, 0.2])).tolist()
    [0.0, 0.2, 0.2, 0.2, 0.0, 0.2]
    """
    steps = tips.diff()
    if not (steps.dropna() > 0).mean() > 0.5:
        return tips
    steps.iloc[0] = tips.iloc[0] if tips.iloc[0] <= 1.01 * steps[steps > 0].min() else 0
    return steps.mask(steps < 0, tips).round(9)


def check_blanks(rain: pd.Series, export: Export) -> None:
    """A column with many blanks among its amounts, and not one zero, may leave dry times blank."""
    reports = rain.dropna()
    if rain.isna().mean() < 0.2 or reports.empty or (reports == 0).any():
        return
    waits = np.diff(reports.index)
    uneven = len(waits) > 1 and waits.max() > 1.5 * waits.min()  # unlike a slower gauge's
    rows_are_its_own = len(export.values.columns) == 1
    if len(rain) >= 8 and (uneven or rows_are_its_own):
        raise SlopecastError(
            f"{export.keys['rain_column']!r} has blanks and no zeros; say events if a blank is "
            f"dry, or amounts if it is unknown, with {setting('rain_kind')}"
        )


def rain_kind(rain: pd.Series, export: Export) -> str:
    """Amounts fall about as often as they rise. A counter seldom falls, and rests above zero.

    `falls` is the share of the first changes that go down. It is about a half for amounts, and
    15% or less for a counter; in between, the reader asks.
    """
    if export.rain_per:
        return "amounts"
    if is_tip_log(rain):
        return "tips"
    steps = rain.diff().dropna()
    changes = steps[steps != 0].iloc[:FIRST_STEPS]
    falls = (changes < 0).mean() if len(changes) else 0
    early = steps.loc[: changes.index.max()] if len(changes) else steps
    rests = (early[rain > 0] == 0).mean() > 0.4
    dips_or_restarts = (changes > -DIP_MM) | (rain[changes.index] < -changes)
    if export.wording["rain_column"] == "total" and (falls <= 0.15 or (rests and falls < 0.4)):
        return "counter"
    if falls <= 0.15 and dips_or_restarts.mean() > 0.95 and len(changes) >= (4 if rests else 12):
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
    returned = (before == 0) & (lost > LEAST_RETURN_MM) & (counter > lost - DIP_MM)
    amounts = counter.groupby(fell.cumsum()).cummax().diff().mask(fell | returned)
    for kind, chosen in {"restart": fell | returned, "dip": (steps < 0) & ~fell}.items():
        repairs.note(counter.index[chosen], "rain_mm", kind, steps[chosen].to_numpy())
    return amounts.mask(restarted, counter).round(9)
