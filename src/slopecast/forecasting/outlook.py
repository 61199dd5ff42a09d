"""The forecast from the last reading, with its scenarios and its track record."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass

import pandas as pd

from slopecast.errors import TooShort
from slopecast.forecasting.backtest import backtest, forecast_each
from slopecast.forecasting.models import BASELINES
from slopecast.forecasting.scenarios import seasons
from slopecast.forecasting.task import Model
from slopecast.records.clock import Moment
from slopecast.records.record import Record, check_record
from slopecast.series.calendar import DAY, MONTH

FEWEST_READINGS = 5
MOST_ORIGINS = 500


@dataclass(frozen=True)
class Outlook:
    """What a model expects next."""

    expected: pd.DataFrame
    """The frame of `forecast`, with rain and level unknown."""
    scenarios: dict[str, pd.DataFrame]
    """The same under each plan, and for dry, usual and wet weather where past years allow."""
    past: dict[str, pd.DataFrame]
    """Backtests by name: the model's first, then the baselines'."""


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
    return outlook_by("default", record, horizon, plans)


def outlook_by(
    model: str | Model,
    record: Record,
    horizon: int | None = None,
    plans: Mapping[str, pd.DataFrame] | None = None,
) -> Outlook:
    """`outlook` by any model."""
    if record.displacement.count() < FEWEST_READINGS:
        raise TooShort(f"a forecast with intervals needs {FEWEST_READINGS} readings")
    horizon = default_horizon(record) if horizon is None else horizon
    futures = dict(plans or {})
    with suppress(TooShort):
        futures = seasons(record, horizon) | futures
    expected, *planned = forecast_each(record, horizon, model, [None, *futures.values()])
    return Outlook(
        expected,
        dict(zip(futures, planned, strict=True)),
        recent_backtests(record, horizon, dict.fromkeys([model, *BASELINES])),
    )


def check_standing(record: Record, failed_at: Moment | None) -> None:
    """Refuse to forecast a slope that has failed: its readings no longer say how it will move."""
    if failed_at is not None and record.moment(failed_at) <= record.time[-1]:
        raise TooShort("the slope has failed, so there is nothing to forecast")


def default_horizon(record: Record) -> int:
    """Six surveys, seven daily or weekly readings, two days of hourly ones, or 60 faster ones."""
    if record.interval >= DAY:
        return 6 if record.interval >= MONTH else 7
    return min(record.steps(2 * DAY), 60)


def recent_origins(record: Record) -> tuple[pd.Timestamp, int]:
    """The middle reading, and the step that leaves at most 500 origins after it."""
    read = record.displacement.dropna().index
    start = read[len(read) // 2]
    return start, -(-len(record.displacement.loc[start:]) // MOST_ORIGINS)


def recent_backtests(
    record: Record, horizon: int, models: Iterable[str | Model], drivers: str = "unknown"
) -> dict[str, pd.DataFrame]:
    """Each model's backtest over the later half of the readings."""
    start, step = recent_origins(record)
    named = {getattr(model, "__name__", str(model)): model for model in models}
    return {name: backtest(record, start, horizon, step, x, drivers) for name, x in named.items()}
