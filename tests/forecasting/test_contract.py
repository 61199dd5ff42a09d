"""What holds for every model. Paper 1's hybrids are held to it in paper/, on a small budget."""

from dataclasses import replace
from importlib.util import find_spec

import numpy as np
import pandas as pd
import pytest

from slopecast.api import backtest, forecast
from slopecast.forecasting.models import BASELINES, HYBRIDS, MODELS, PEERS

NEEDS = {"auto-ets": "statsforecast", "chronos-2": "chronos", "timesfm-2.5": "timesfm"}
NAMES = [
    pytest.param(
        name,
        marks=pytest.mark.skipif(
            name in NEEDS and not find_spec(NEEDS[name]), reason="needs the peers extra"
        ),
    )
    for name in MODELS
    if name not in HYBRIDS
]
OWN = [name for name in MODELS if name not in PEERS and name not in HYBRIDS]
BANDS = ["forecast_mm", "lower_mm", "upper_mm"]


def last_origins(record, before):
    """A start and a cut four readings apart, `before` intervals from the end."""
    read = record.displacement.iloc[:-before].dropna().index
    return read[-5], read[-1]


@pytest.mark.parametrize("drivers", ["unknown", "observed"])
@pytest.mark.parametrize("interval", ["monthly", "daily"])
@pytest.mark.parametrize("model", NAMES)
def test_no_look_ahead(model, interval, drivers, slopes, assert_no_look_ahead):
    record = slopes[interval]
    assert_no_look_ahead(model, record, *last_origins(record, 17), drivers=drivers)


@pytest.mark.parametrize("drivers", ["unknown", "observed"])
def test_no_look_ahead_on_hourly_readings(drivers, slopes, assert_no_look_ahead):
    record = slopes["hourly"]
    assert_no_look_ahead("default", record, *last_origins(record, 100), 30, drivers=drivers)


def test_the_check_catches_a_model_that_looks(slopes, assert_no_look_ahead):
    def centred(task):
        smooth = task.record.displacement.rolling(3, 1, center=True).mean().to_numpy()
        return smooth[task.origins, None] + np.zeros(task.horizon)

    with pytest.raises(AssertionError, match="forecast_mm"):
        assert_no_look_ahead(centred, slopes["monthly"], "2012-01-01", "2013-06-01")


@pytest.mark.parametrize("interval", ["monthly", "daily"])
@pytest.mark.parametrize("model", NAMES)
def test_unit_and_zero_change_nothing_else(model, interval, slopes):
    record = slopes[interval]
    other = record.readings.assign(displacement_mm=record.displacement / 25.4 - 700)
    start = record.time[-6]
    first = backtest(record, start, 4, model=model)[BANDS]
    second = backtest(replace(record, readings=other), start, 4, model=model)[BANDS]
    # The peers' optimisers and single precision stop short of the last digits, and the
    # default's network takes no sensor to be finer than 0.01 mm.
    np.testing.assert_allclose(
        (second + 700) * 25.4, first, atol=1e-5 if model in BASELINES else 0.5
    )


@pytest.mark.parametrize("model", OWN)
def test_forecast_is_the_backtest_from_that_day(model, slopes):
    record = slopes["daily"]
    rows = backtest(record, "2020-06-01", 9, 5, model)
    origin = rows["origin"].iloc[-20]
    expected = rows[rows["origin"] == origin].drop(columns=["origin", "observed_mm"])
    pd.testing.assert_frame_equal(
        forecast(record.until(origin), 9, model), expected.reset_index(drop=True)
    )


HOLE = np.r_[np.arange(40.0), np.full(900, np.nan), 500, 501]
AWKWARD = {
    "one reading": ([5.0], "MS"),
    "three readings": ([5.0, 7, 8], "D"),
    "motionless": (np.full(500, 3.0), "D"),
    "seconds": (np.round(np.linspace(0, 3, 2000) ** 3, 1), "s"),
    "long gap": (HOLE, "D"),
    "gaps at both ends": (np.r_[np.nan, np.nan, np.arange(30.0) ** 1.2, np.nan, np.nan], "MS"),
    "every other month": (np.where(np.arange(61) % 2, np.nan, np.arange(61.0) ** 1.1), "MS"),
    "quarters": (np.arange(20.0) ** 1.1, "3MS"),
    "years": (np.arange(20.0) ** 1.1, "12MS"),
    "weeks uphill": (-(np.arange(120.0) ** 1.1), "7D"),
}


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("rain", [0.0, np.nan], ids=["dry", "dead gauge"])
@pytest.mark.parametrize("case", AWKWARD)
@pytest.mark.parametrize("model", OWN)
def test_awkward_records_get_a_sane_answer(model, case, rain, make_record):
    record = make_record(*AWKWARD[case], rain_mm=rain, level_m=rain)
    read = record.displacement.dropna()
    rows = forecast(record, 3, model)
    assert rows["time"].iloc[0] == read.index[-1] + record.time.freq
    assert (abs(rows["forecast_mm"] - read.iloc[-1]) <= 3 * np.ptp(read) + 0.001).all()
    if len(read) >= 5:
        assert rows["forecast_mm"].between(rows["lower_mm"], rows["upper_mm"]).all()
