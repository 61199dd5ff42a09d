import numpy as np
import pandas as pd
import pytest

from slopecast import Record
from slopecast.records import overview


def monthly(steps):
    times = pd.date_range("2019-12", periods=len(steps) + 1, freq="MS", name="time")
    return Record(pd.DataFrame({"displacement_mm": np.r_[0.0, np.cumsum(steps)]}, times))


YEAR = [1, 1, 1, 1, 1, 50, 40, 1, 1, 1, 1, 1]


def test_years_and_their_june_and_july():
    record = monthly(YEAR * 2 + [1, 1])
    assert overview.annual_movement(record)["movement_mm"].to_dict() == {
        2020: 100,
        2021: 100,
        2022: 2,
    }
    assert overview.june_july_share(record) == pytest.approx(0.9)


def test_movement_in_a_long_gap_is_not_dated():
    record = monthly(YEAR)
    record.readings.iloc[3:6] = np.nan
    assert overview.gaps(record).to_numpy().tolist() == [[record.time[3], record.time[5], 3]]
    assert overview.annual_movement(record).loc[2020, "june_july_mm"] == 40
    assert np.isnan(overview.june_july_share(record))


def test_a_slope_at_rest_has_no_share_and_no_wrong_direction():
    record = monthly([1, -1] * 12)
    assert np.isnan(overview.june_july_share(record)) and not overview.moves_backwards(record)
    assert overview.moves_backwards(monthly([-5] * 12))
