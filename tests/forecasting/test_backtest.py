from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest

from slopecast.api import backtest, forecast
from slopecast.errors import SlopecastError, TooShort
from slopecast.forecasting.baselines import persistence


def test_rows_are_origins_with_readings_by_leads(make_record):
    record = make_record([0, 1, 3, 6, np.nan, 15, 21])
    rows = backtest(record, "2010-01-03", horizon=2, step=2, model="persistence")
    assert list(rows) == [
        *("origin", "time", "lead", "observed_mm", "forecast_mm", "lower_mm", "upper_mm")
    ]
    assert rows["origin"].dt.day.tolist() == [3, 3, 7, 7]
    assert rows["time"].dt.day.tolist() == [4, 5, 8, 9]
    np.testing.assert_array_equal(rows["observed_mm"], [6, np.nan, np.nan, np.nan])
    assert rows["forecast_mm"].tolist() == [3, 3, 21, 21]


@pytest.mark.parametrize(("freq", "window"), [("MS", 12), ("D", 7), ("h", 168)])
def test_drift_continues_the_mean_velocity_of_its_window(freq, window, make_record):
    moved = np.arange(200.0) ** 2
    rows = forecast(make_record(moved, freq), 2, "drift")
    velocity = (moved[-1] - moved[-1 - window]) / window
    np.testing.assert_allclose(rows["forecast_mm"], moved[-1] + velocity * np.array([1, 2]))


def test_seasonal_adds_the_mean_increment_of_each_month(make_record):
    increments = np.r_[np.arange(12.0), 3 * np.arange(12.0), 0]
    rows = forecast(make_record(increments.cumsum(), "MS"), 3, "seasonal")
    np.testing.assert_allclose(rows["forecast_mm"] - increments.sum(), np.cumsum([2, 4, 6]))


def test_a_costly_model_is_asked_for_few_earlier_origins(slopes):
    @dataclass
    class Costly:
        costly = True

        def __call__(self, task):
            self.task = task
            return persistence(task)

    model = Costly()
    rows = backtest(slopes["monthly"], "2013-01-01", model=model)
    assert (model.task.origins < model.task.start).sum() == 24
    assert rows["origin"].min() == pd.Timestamp("2013-01-01")
    assert rows["upper_mm"].notna().all()


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"horizon": 0}, "horizon must be"),
        ({"horizon": 1.5}, "horizon must be"),
        ({"horizon": 10**9}, "over a century"),
        ({"horizon": 30_000}, "too many"),
        ({"step": -1}, "step must be"),
        ({"drivers": "known"}, "drivers must be"),
        ({"model": "arima"}, "unknown model 'arima'"),
        ({"start": "soon"}, "not a date"),
    ],
)
def test_bad_arguments_name_themselves(keys, message, slopes):
    with pytest.raises(SlopecastError, match=message):
        backtest(slopes["daily"], **{"start": "2020-01-01"} | keys)


def test_no_origin_is_too_short(make_record):
    with pytest.raises(TooShort):
        backtest(make_record([1, 2, 3]), "2011-01-01")
    with pytest.raises(TooShort):
        forecast(make_record([np.nan, np.nan]))
