import numpy as np
import pandas as pd
import pytest

from slopecast.datasets.stand_ins import gnss_slope
from slopecast.reading import read_record
from slopecast.records.record import Record
from slopecast.warning.warn import warn


@pytest.fixture(scope="session")
def station():
    """Make a record from the ground's displacement plus seeded white noise."""

    def make(ground, freq="h", noise=1.0, seed=0, **columns):
        time = pd.date_range("2020-01-01", periods=len(ground), freq=freq, name="time")
        readings = ground + np.random.default_rng(seed).normal(0, noise, len(ground))
        return Record(pd.DataFrame({"displacement_mm": readings, **columns}, time))

    return make


@pytest.fixture
def assert_no_look_ahead(tmp_path):
    """Check a method: cut off, then change, all of a file after a time, and read it again."""
    readings = gnss_slope(3, start="2020-04-01", end="2020-08-15", noise_mm=1).readings
    readings["displacement_mm"] += np.arange(len(readings)) / 24  # steady creep, for v₀

    def check(method, cuts=("2020-07-20 17:00",)):
        def levels(table):
            table.to_csv(tmp_path / "slope.csv")
            record = read_record(tmp_path / "slope.csv", interval="1 hour", sign=1)
            return warn(record, "2020-06-30", method)

        whole = levels(readings)
        assert whole["level"].notna().any()
        for cut in cuts:
            end = readings.loc[:cut].dropna().index[-1]
            past, changed = readings.loc[:end], readings[readings.index > end] * [3, 0.1] + [500, 0]
            for table in (past, pd.concat([past, changed])):
                pd.testing.assert_frame_equal(levels(table).loc[:end], whole.loc[:end])

    return check
