import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter

from slopecast.series.climatology import Climatology
from slopecast.series.daily_cycle import DailyCycle
from slopecast.series.reservoir import linear_reservoir


@pytest.mark.parametrize("seed", range(3))
def test_the_climatology_is_the_mean_of_that_phase_so_far(seed):
    rng = np.random.default_rng(seed)
    values = pd.Series(rng.normal(size=60)).mask(rng.random(60) < 0.3)
    phases, asked, known = rng.integers(5, size=60), *rng.integers([-1], [[6], [70]], (2, 99))
    asked = asked.clip(0)
    expected = [
        values[(phases == x) & (values.index <= y)].mean()
        for x, y in zip(asked, known, strict=True)
    ]
    np.testing.assert_allclose(Climatology(values, phases).at(asked, known), expected)


def test_the_reservoir_is_a_first_order_filter():
    inflow, kept = np.r_[0, np.random.default_rng(0).exponential(size=99)], np.exp(-1 / 7)
    np.testing.assert_allclose(linear_reservoir(inflow, 7), lfilter([1 - kept], [1, -kept], inflow))


def test_the_daily_cycle_is_recovered_from_under_steady_creep():
    time = pd.date_range("2020", periods=24 * 20, freq="h")
    swing = 3 * np.sin(2 * np.pi * time.hour.to_numpy() / 24)
    cycle = DailyCycle(pd.Series(swing + np.arange(len(time)), time), pd.Timedelta(hours=1))
    np.testing.assert_allclose(cycle.at(time, time)[-48:], swing[-48:], atol=1e-9)
    assert not cycle.at(time, time)[:48].any()
