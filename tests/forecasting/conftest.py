import numpy as np
import pandas as pd
import pytest

from slopecast.api import backtest
from slopecast.datasets.stand_ins import gnss_slope, reservoir_slope
from slopecast.reading import read_record
from slopecast.records.record import Record

ANSWERS = ["origin", "time", "lead", "forecast_mm", "lower_mm", "upper_mm"]


@pytest.fixture(scope="session")
def slopes():
    """Simulated records by interval; the daily and hourly ones have gaps and spikes."""
    hourly = gnss_slope(3, end="2021-03-31", missing=0.1)
    days = hourly.readings.resample("D")
    daily = hourly.readings.at_time("12:00").set_axis(days.size().index)
    return {
        "monthly": reservoir_slope(1).until("2014-12-01"),
        "daily": Record(daily.assign(rain_mm=days["rain_mm"].sum().round(1))),
        "hourly": hourly,
    }


@pytest.fixture
def make_record():
    """A record from displacements, and any drivers given by keyword."""

    def make(displacement, freq="D", **drivers):
        time = pd.date_range("2010-01-01", periods=len(displacement), freq=freq, name="time")
        columns = {"displacement_mm": displacement, **drivers}
        return Record(pd.DataFrame(columns, time, dtype=float))

    return make


@pytest.fixture
def assert_no_look_ahead(tmp_path):
    """Check that a model's forecasts up to `cut` ignore what a file holds after it.

    The record is written as a CSV and read back three ways: whole, with everything after `cut`
    changed, and cut off there. With drivers observed, only the displacement goes at `cut`; rain
    and level go one horizon later.
    """

    def check(model, record, start, cut, horizon=3, step=1, drivers="unknown", protocol="forward"):
        def answers(readings):
            readings.to_csv(tmp_path / "slope.csv")
            again = read_record(tmp_path / "slope.csv", sign=1)
            rows = backtest(again, start, horizon, step, model, drivers, protocol=protocol)
            return rows.loc[rows["origin"] <= cut, ANSWERS]

        whole = record.readings
        known = whole.index.get_loc(pd.Timestamp(cut)) + 1
        drivers_known = known + horizon * (drivers == "observed")
        changed, shorter = whole.copy(), whole.iloc[:drivers_known].copy()
        rng = np.random.default_rng(0)
        changed.iloc[known:, 0] += 80 + rng.gamma(1, 30, len(whole) - known).cumsum()
        changed.iloc[drivers_known:, 1:] *= rng.uniform(1, 2, (len(whole) - drivers_known, 1))
        shorter.iloc[known:, 0] = np.nan

        expected = answers(whole)
        assert expected["origin"].max() == pd.Timestamp(cut), "cut must be an origin"
        assert expected.tail(horizon).notna().all(axis=None), "the model gave no answer at cut"
        for readings in (changed, shorter):
            # A network in single precision rounds differently in a batch of another size.
            pd.testing.assert_frame_equal(answers(readings), expected, rtol=0, atol=1e-4)

    return check
