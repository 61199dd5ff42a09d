import numpy as np
import pandas as pd
import pytest
from statsmodels.tsa.holtwinters import Holt

from slopecast.forecasting.paper.settings import Trend
from slopecast.forecasting.paper.trend import smooth, with_trend

VALUES = np.random.default_rng(1).normal(5, 3, 80).cumsum()


@pytest.mark.parametrize(("alpha", "gamma"), [(0.3, 0.1), (0.8, 0.6), (1.0, 1.0)])
def test_agrees_with_statsmodels(alpha, gamma):
    start = {"initial_level": VALUES[0], "initial_trend": VALUES[1] - VALUES[0]}
    holt = Holt(VALUES[1:], initialization_method="known", **start).fit(
        alpha, gamma, optimized=False
    )
    level, slope = smooth(VALUES, alpha, gamma)
    np.testing.assert_allclose(level[1:], holt.level)
    np.testing.assert_allclose(level[-1] + slope[-1] * np.arange(1, 4), holt.forecast(3))


def test_fitting_recovers_the_weights_that_made_the_series():
    level, slope, values = 0.0, 1.0, []
    for surprise in np.random.default_rng(2).normal(size=3000):
        values.append(level + slope + surprise)
        level, slope = level + slope + 0.6 * surprise, slope + 0.6 * 0.3 * surprise
    fitted = with_trend(pd.DataFrame({"trend_mm": values}), Trend()).iloc[-1]
    assert (fitted["alpha"], fitted["gamma"]) == pytest.approx((0.6, 0.3), abs=0.051)


def test_a_gap_is_crossed_at_the_last_slope():
    level, _ = smooth(np.array([0, 2, 4, np.nan, np.nan, 10.0]), 0.5, 0.5)
    np.testing.assert_allclose(level, [0, 2, 4, 6, 8, 10])
