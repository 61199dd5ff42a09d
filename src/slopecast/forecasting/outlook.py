"""The forecast from the last reading, with its scenarios and its track record."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass

import pandas as pd

from slopecast.errors import TooShort
from slopecast.forecasting.backtest import backtest, forecast_each
from slopecast.forecasting.models import BASELINES
from slopecast.forecasting.scenarios import seasons
from slopecast.records.record import Record, check_record
from slopecast.series.calendar import DAY, MONTH

FEWEST_READINGS = 5
MOST_ORIGINS = 500


@dataclass(frozen=True)
class Outlook:
    """What the default model expects next."""

    expected: pd.DataFrame
    """The frame of `forecast`, with rain and level unknown."""
    scenarios: dict[str, pd.DataFrame]
    """The same under each plan, and for dry, usual and wet weather where past years allow."""
    past: dict[str, pd.DataFrame]
    """Backtests of the model and the baselines."""


def outlook(
    record: Record,
    horizon: int | None = None,
    plans: Mapping[str, pd.DataFrame] | None = None,
) -> Outlook:
    """The default model's forecast, with its scenarios and its track record.

    Parameters
    ----------
    record
        The station, from `read_record`.
    horizon
        How many intervals to look ahead; by default `default_horizon(record)`.
    plans
        Further scenarios by name, as frames of `level_m` and `rain_mm`.

    Returns
    -------
    An `Outlook`, with the frames `expected`, `scenarios` and `past`.
    """
    check_record(record, "outlook")
    if record.displacement.count() < FEWEST_READINGS:
        raise TooShort(f"a forecast with intervals needs {FEWEST_READINGS} readings")
    horizon = default_horizon(record) if horizon is None else horizon
    futures = dict(plans or {})
    with suppress(TooShort):
        futures = seasons(record, horizon) | futures
    expected, *planned = forecast_each(record, horizon, "default", [None, *futures.values()])
    return Outlook(
        expected,
        dict(zip(futures, planned, strict=True)),
        recent_backtests(record, horizon, ("default", *BASELINES)),
    )


def default_horizon(record: Record) -> int:
    """Six surveys, seven daily or weekly readings, two days of hourly ones, or 60 faster ones."""
    if record.interval >= DAY:
        return 6 if record.interval >= MONTH else 7
    return min(record.steps(2 * DAY), 60)


def recent_backtests(
    record: Record, horizon: int, models: Iterable[str], drivers: str = "unknown"
) -> dict[str, pd.DataFrame]:
    """Each model's backtest over the later half of the readings, from at most 500 origins."""
    read = record.displacement.dropna().index
    start = read[len(read) // 2]
    step = -(-len(record.displacement.loc[start:]) // MOST_ORIGINS)
    return {name: backtest(record, start, horizon, step, name, drivers) for name in models}
