import numpy as np
import pandas as pd
import pytest

from slopecast.api import backtest, forecast
from slopecast.errors import SlopecastError, TooShort
from slopecast.forecasting.baselines import persistence
from slopecast.forecasting.caveats import beyond_the_record
from slopecast.forecasting.outlook import default_horizon, outlook
from slopecast.forecasting.scenarios import seasons
from slopecast.reading import read_scenario
from slopecast.series.reservoir import linear_reservoir

pytestmark = pytest.mark.filterwarnings("ignore:scenario")


@pytest.fixture
def plan(tmp_path):
    def write(text, encoding="utf-8"):
        (tmp_path / "plan.csv").write_text(text, encoding)
        return tmp_path / "plan.csv"

    return write


def by_rain(task):
    rain = (
        task.record.readings.reindex(task.time, columns=["rain_mm"])["rain_mm"].fillna(0).to_numpy()
    )
    return persistence(task) + task.drivers_observed * rain[task.targets].cumsum(axis=1) / 10


def test_the_drivers_that_followed_give_the_observed_backtest(slopes, plan):
    record = slopes["monthly"]
    future = record.readings.loc["2013-04":"2013-09", ["rain_mm", "level_m"]]
    rows = forecast(record.until("2013-03-01"), 6, by_rain, plan(future.to_csv()))
    expected = backtest(record, "2013-03-01", 6, 100, by_rain, "observed")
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


def test_rain_for_part_of_a_month_counts_beside_the_usual_rain(make_record, plan):
    record = make_record(np.arange(12), "MS", rain_mm=60)
    storm = pd.Series(80.0, pd.date_range("2011-01-01", periods=9, name="time"), name="rain_mm")
    rain = read_scenario(record, 2, plan(storm.to_csv()))["rain_mm"]
    np.testing.assert_allclose(rain, [720 + 60 * 21.4 / 30.4, np.nan], atol=0.5)


def test_a_frame_of_days_is_summed_into_months(make_record):
    record = make_record(np.arange(12), "MS", rain_mm=60)
    days = pd.DataFrame({"rain_mm": 10.0}, pd.date_range("2011-01-01", "2011-02-28"))
    rows = forecast(record, 2, by_rain, days)
    assert rows["forecast_mm"].tolist() == [11 + 31, 11 + 31 + 28]


def test_rain_measured_since_the_last_reading_is_not_credited_to_a_plan(make_record):
    record = make_record(np.r_[np.arange(10), np.nan, np.nan], rain_mm=90)
    later = pd.DataFrame({"rain_mm": [10.0]}, pd.DatetimeIndex(["2010-01-13"]))
    assert forecast(record, 3, by_rain, later)["forecast_mm"].tolist() == [9, 9, 10]


def test_a_late_drawdown_on_an_hourly_record_is_read_and_named(make_record, plan):
    record = make_record(np.arange(600) / 10, "h", level_m=170 + np.sin(np.arange(600) / 50))
    path = plan("time,level_m\n2010-02-15 00:00,170\n2010-02-25 00:00,140\n")
    with pytest.warns(UserWarning, match="scenario") as said:
        forecast(record, 48, scenario=path)
    assert any("goes down to 140.0 m" in str(each.message) for each in said)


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


def rain_driven(make_record, freq, count, mm_per_mm, recession):
    """A slope that in the end moves a known share of each millimetre of rain."""
    rng = np.random.default_rng(0)
    wet_spells = np.repeat(rng.gamma(2, 1, count), max(1, count // 100))[:count]
    rain = 6000 / count * wet_spells * rng.gamma(2, 0.5, count)
    moved = (mm_per_mm * linear_reservoir(rain, recession) + 100 / count).cumsum()
    return make_record(moved + rng.normal(0, 0.5, count), freq, rain_mm=rain)


GRIDS = [("MS", 96, 0.7), ("D", 2400, 20)]


@pytest.mark.parametrize(("freq", "count", "recession"), GRIDS)
def test_a_scenario_runs_until_its_known_effect_is_over(freq, count, recession, make_record):
    record = rain_driven(make_record, freq, count, 0.2, recession)
    time = pd.date_range(record.time[-1], periods=1 + count // 40, freq=freq)[1:]
    plans = {mm: pd.DataFrame({"rain_mm": mm / len(time)}, time) for mm in (150, 450)}
    ahead = outlook(record, plans=plans)
    dry, usual, wet, less, more = (x["forecast_mm"] for x in ahead.scenarios.values())
    assert dry.iloc[-1] < usual.iloc[-1] < wet.iloc[-1]
    assert len(more) == len(ahead.unplanned) > len(time)
    assert 0.5 < (more - less).iloc[-1] / (0.2 * 300) < 1.5


def test_a_little_of_the_usual_rain_adds_little(make_record):
    rain = np.random.default_rng(0).gamma(1, 5, 1200) * (np.arange(1200) % 365 > 200)
    record = make_record((0.2 * linear_reservoir(rain, 10) + 0.1).cumsum(), rain_mm=rain)
    dry_day = pd.DataFrame({"rain_mm": [0.0]}, [record.time[-1] + record.time.freq])
    added = forecast(record, 60, scenario=dry_day) - forecast(record, 60)
    assert abs(added["forecast_mm"].iloc[-1]) < 0.5


@pytest.mark.parametrize(("freq", "count", "recession"), GRIDS)
def test_rain_that_does_not_move_a_slope_gets_no_scenario(freq, count, recession, make_record):
    record = rain_driven(make_record, freq, count, 0, recession)
    ahead = outlook(record)
    assert ahead.scenarios == {} and "do not show" in ahead.caveats["wet"][0]
    with pytest.warns(UserWarning, match="scenario: .*(do not show|past the horizon)") as said:
        forecast(record, 3, scenario=seasons(record, 3)["usual"])
    assert len(said) == 2


@pytest.mark.parametrize(
    ("column", "values", "said"),
    [
        ("level_m", [174, 173, 172], []),
        ("level_m", [160, 146], ["falls 15 m in 1 day, and the record's at most 1 m"]),
        (
            "level_m",
            np.arange(174.5, 139.9, -0.5),
            ["down to 140.0 m, and the record's only to 145"],
        ),
        ("rain_mm", [10, 0, 0], []),
        ("rain_mm", [10] * 7, ["70 mm of rain in 7 days, and the record at most 40 mm"]),
    ],
)
def test_a_plan_beyond_the_record_is_named(column, values, said, make_record):
    level = 145.0 + np.abs(np.arange(121) % 60 - 30)
    record = make_record(np.arange(121), level_m=level, rain_mm=10 * (np.arange(121) % 2))
    time = pd.date_range(record.time[-1], periods=len(values) + 1)[1:]
    found = beyond_the_record(record, pd.DataFrame({column: values}, time))
    assert all(part in sentence for part, sentence in zip(said, found, strict=True))


@pytest.mark.parametrize("header", ["Forecast rain (mm)", "Predicted precipitation (mm)"])
def test_a_column_may_call_itself_a_forecast(header, make_record, plan):
    path = plan(f"date,{header},Probability (%)\n2010-01-11,5,80\n2010-01-12,30,60\n")
    scenario = read_scenario(make_record(np.arange(10), rain_mm=0), 2, path)
    assert scenario["rain_mm"].tolist() == [5, 30]


def test_an_outlook_does_without_rain_but_not_without_readings(make_record):
    assert outlook(make_record(np.arange(5))).scenarios == {}
    with pytest.raises(TooShort):
        outlook(make_record(np.arange(4)))


def test_the_usual_horizon_suits_the_interval(make_record):
    horizons = [default_horizon(make_record([0], freq)) for freq in ("MS", "D", "h", "s")]
    assert horizons == [6, 7, 48, 60]
