import numpy as np
import pandas as pd
import pytest

from slopecast.api import forecast
from slopecast.errors import SlopecastError, TooShort
from slopecast.forecasting.backtest import backtest
from slopecast.forecasting.outlook import default_horizon, outlook
from slopecast.forecasting.scenarios import seasons
from slopecast.reading import read_scenario


@pytest.fixture
def plan(tmp_path):
    def write(text, encoding="utf-8"):
        (tmp_path / "plan.csv").write_text(text, encoding)
        return tmp_path / "plan.csv"

    return write


def test_the_drivers_that_followed_give_the_observed_backtest(slopes, plan):
    record = slopes["monthly"]
    future = record.readings.loc["2013-04":"2013-09", ["rain_mm", "level_m"]]
    rows = forecast(record.until("2013-03-01"), 6, scenario=plan(future.to_csv()))
    expected = backtest(record, "2013-03-01", 6, 100, drivers="observed")
    np.testing.assert_allclose(rows["forecast_mm"], expected["forecast_mm"])


def test_holding_the_reservoir_high_slows_the_slope(slopes):
    record = slopes["monthly"].until("2014-03-01")
    drawn_down = slopes["monthly"].readings.loc["2014-04":, ["level_m"]]
    held = drawn_down * 0 + record.readings["level_m"].iloc[-1]
    low, high = (forecast(record, 6, scenario=each).iloc[-1] for each in (drawn_down, held))
    assert high["forecast_mm"] < low["forecast_mm"] - 10


def test_level_waypoints_are_joined_from_the_last_level(make_record, plan):
    record = make_record(np.arange(10), level_m=170)
    path = plan("调度计划\n时间;库水位(m)\n2010/1/12;169,0\n2010/1/16;165,0\n", "gbk")
    levels = read_scenario(record, 7, path)["level_m"]
    np.testing.assert_allclose(levels, [169.5, 169, 168, 167, 166, 165, np.nan])


@pytest.mark.parametrize(
    ("freq", "given", "expected"),
    [
        ("D", "D", [24, 24]),
        ("D", "6h", [96, 96]),
        ("h", "D", [1, 1]),
        ("MS", "D", [30 * 24, 31 * 24]),
        ("MS", "MS", [24, 24]),
    ],
)
def test_rain_keeps_its_amount_on_any_grid(freq, given, expected, make_record, plan):
    record = make_record(np.arange(10), freq, rain_mm=0)
    rain = pd.Series(24.0, pd.date_range("2010-01-01", "2011-02-01", freq=given, name="date"))
    path = plan(rain.rename("Rainfall (mm)").to_csv())
    np.testing.assert_allclose(read_scenario(record, 2, path)["rain_mm"], expected)


def test_a_day_left_out_of_a_rain_forecast_is_unknown(make_record, plan):
    path = plan("date,rain_mm\n2010-01-11,5\n2010-01-12,0\n2010-01-14,30\n2010-01-15,2\n")
    rain = read_scenario(make_record(np.arange(10), rain_mm=0), 6, path)["rain_mm"]
    np.testing.assert_allclose(rain, [5, 0, np.nan, 30, 2, np.nan])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "plan.csv: is empty"),
        ("date,wind\n2010-01-11,3\n2010-01-12,4\n", "plan.csv: no column of rain or level"),
        ("date,rain_mm\n2009-01-11,3\n2009-01-12,4\n", "plan.csv: covers no interval"),
        ("date,level_m\n2010-01-11,3\n2010-01-12,4\n", "level_m, which is no driver"),
    ],
)
def test_a_plan_that_cannot_be_used_says_why(text, message, make_record, plan):
    with pytest.raises(SlopecastError, match=message):
        forecast(make_record(np.arange(10), rain_mm=0), 3, scenario=plan(text))


def test_seasons_span_the_past_years(make_record):
    record = make_record(np.arange(36), "MS", rain_mm=np.repeat([50, 20, 80], 12))
    totals = {name: rain["rain_mm"].sum() for name, rain in seasons(record, 3).items()}
    assert totals == pytest.approx({"dry": 60, "usual": 150, "wet": 240})
    with pytest.raises(TooShort):
        seasons(record.until("2011-06-01"), 3)


def test_a_wet_season_moves_the_slope_further(slopes):
    ahead = outlook(slopes["monthly"].until("2014-03-01"))
    dry, usual, wet = (rows["forecast_mm"].iloc[-1] for rows in ahead.scenarios.values())
    assert dry < usual < wet


def test_an_outlook_does_without_rain_but_not_without_readings(make_record):
    assert outlook(make_record(np.arange(5))).scenarios == {}
    with pytest.raises(TooShort):
        outlook(make_record(np.arange(4)))


def test_the_usual_horizon_suits_the_interval(make_record):
    horizons = [default_horizon(make_record([0], freq)) for freq in ("MS", "D", "h", "s")]
    assert horizons == [6, 7, 48, 60]
