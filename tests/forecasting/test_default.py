import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import PoissonRegressor

from slopecast.api import backtest, forecast
from slopecast.datasets.stand_ins import reservoir_slope
from slopecast.evaluation.scores import score
from slopecast.forecasting import task as tasks
from slopecast.forecasting.default.cycles import Season, daily_cycle
from slopecast.forecasting.default.response import fit_log_link
from slopecast.forecasting.default.water import driver
from slopecast.forecasting.models import BASELINES
from slopecast.forecasting.task import from_last_reading
from slopecast.reading import read_record


def noise(count, sigma=1.0):
    return np.random.default_rng(0).normal(0, sigma, count)


@pytest.mark.parametrize(("freq", "count"), [("MS", 60), ("D", 500), ("s", 300)])
def test_steady_creep_goes_on(freq, count, make_record):
    rows = forecast(make_record(2.0 * np.arange(count), freq), 6)
    np.testing.assert_allclose(rows["forecast_mm"] - 2 * (count - 1), 2 * rows["lead"], rtol=0.02)


def test_a_yearly_step_is_forecast_in_its_month(make_record):
    increments = np.tile([2, 2, 2, 2, 2, 30, 60, 2, 2, 2, 2, 2.0], 7)
    rows = forecast(make_record(increments.cumsum(), "MS"), 12)
    moves = np.diff(rows["forecast_mm"], prepend=increments.sum())
    np.testing.assert_allclose(moves, increments[:12], atol=5)


def over_best_baseline(record, lead):
    start = record.time[len(record.time) // 2]
    runs = {name: backtest(record, start, lead, lead, name) for name in ("default", *BASELINES)}
    rmse = score(record, runs)["rmse_mm"]
    return rmse["default"] / rmse[list(BASELINES)].min()


def test_it_beats_the_best_baseline_on_simulated_slopes(slopes):
    assert np.mean([over_best_baseline(reservoir_slope(seed), 1) for seed in range(5)]) < 1
    assert over_best_baseline(slopes["hourly"], 7) < 1


def test_knowing_the_rain_helps(slopes):
    record = slopes["daily"]
    runs = {d: backtest(record, "2020-04-01", 7, drivers=d) for d in ("unknown", "observed")}
    assert score(record, runs)["rmse_mm"].idxmin() == "observed"


def test_it_beats_every_baseline_at_bazimen(field_data):
    keys = {"displacement_column": "ZG110_mm", "level_column": "rwl_mean_m"}
    record = read_record(field_data / "bazimen" / "both_stations.csv", **keys)
    runs = {name: backtest(record, "2009-12-01", model=name) for name in ("default", *BASELINES)}
    rmse = score(record, runs)["rmse_mm"]
    assert rmse[list(BASELINES)].tolist() == pytest.approx([28.3, 24.1, 16.9], abs=0.05)
    assert rmse.idxmin() == "default"
    runs["observed"] = backtest(record, "2009-12-01", drivers="observed")
    assert score(record, runs).loc["observed", "rmse_mm"] <= 1.01 * rmse["default"]


def test_an_offset_is_taken_for_no_speed_but_a_surge_is_followed(make_record):
    offset = backtest(make_record(np.r_[np.zeros(100), np.full(10, 40)] + noise(110)), "2010-04-13")
    assert (offset["forecast_mm"] - 40).abs().max() < 4
    surge = forecast(make_record(np.r_[noise(100), 40 * np.arange(1, 7)]), 1)
    assert surge["forecast_mm"].iloc[0] - 240 == pytest.approx(40, rel=0.2)


@pytest.mark.parametrize("freq", ["D", "7D", "MS"])
@pytest.mark.parametrize(("size", "age"), [(300, 20), (2000, 45), (1000, 4)])
def test_an_old_offset_does_not_inflate_the_forecast(freq, size, age, make_record):
    steps = np.arange(100)
    record = make_record(2.0 * steps + size * (steps >= 100 - age) + noise(100, 0.3), freq)
    gained = forecast(record, 24).iloc[-1, 2:] - record.displacement.iloc[-1]
    assert gained["forecast_mm"] == pytest.approx(48, rel=0.3)
    assert gained["upper_mm"] < 250


def test_two_offsets_in_a_year_do_not_inflate_the_interval(make_record):
    days = np.arange(300)
    record = make_record(2.0 * days + 500 * (days >= 150) + 300 * (days >= 260) + noise(300, 0.2))
    assert forecast(record, 180)["upper_mm"].iloc[-1] - record.displacement.iloc[-1] < 600


@pytest.mark.parametrize(("age", "error_mm"), [(1, -25), (2, 100), (2, -40)])
def test_one_wrong_survey_does_not_slow_the_forecast(age, error_mm, make_record):
    months = np.arange(50)
    record = make_record(10.0 * months + error_mm * (months == 50 - age) + noise(50), "MS")
    gained = forecast(record, 6)["forecast_mm"].iloc[-1] - record.displacement.iloc[-1]
    assert gained == pytest.approx(60, rel=0.25)


@pytest.mark.parametrize("wrong", [slice(-8, -3), slice(-3, None), slice(-2, -1)])
def test_a_burst_a_step_or_a_spike_is_not_taken_for_speed(wrong, make_record):
    position = noise(1000, 0.2)
    position[wrong] += 100
    assert forecast(make_record(position, "h"), 48)["forecast_mm"].iloc[-1] == pytest.approx(
        position[-1], abs=100 / 3
    )


def test_an_offset_is_recognised_from_the_past_alone(make_record):
    record = make_record(2.0 * np.arange(90) + 500 * (np.arange(90) >= 60) + noise(90, 0.3))
    whole = backtest(record, record.time[58], 3).drop(columns="observed_mm")
    for origin in record.time[59:65]:
        cut = backtest(record.until(origin), record.time[58], 3).drop(columns="observed_mm")
        pd.testing.assert_frame_equal(cut, whole[: len(cut)])


@pytest.mark.parametrize("model", ["default", "persistence"])
@pytest.mark.parametrize("freq", ["h", "D", "MS"])
def test_an_interval_has_width_and_does_not_reach_far_uphill(freq, model, make_record):
    still = forecast(make_record(np.full(80, 3.0), freq), 5, model)
    assert (still["upper_mm"] > still["lower_mm"]).all()
    woken = make_record(np.r_[np.zeros(70), 30 * 1.4 ** np.arange(8)].cumsum() + noise(78), freq)
    assert (forecast(woken, 30, model)["lower_mm"] > woken.displacement.iloc[-1] - 15).all()


def test_a_record_too_short_for_an_interval_says_so(make_record):
    with pytest.warns(UserWarning, match="too short for an interval"):
        assert forecast(make_record([0, 2, 4.0]), 2)["lower_mm"].isna().all()


def test_a_noisy_station_is_averaged_and_not_chased(make_record):
    record = make_record(0.5 * np.arange(400) + noise(400, 30))
    rows = backtest(record, "2010-06-01", 7).query("lead == 7")
    truth = 0.5 * (rows["time"] - record.time[0]).dt.days
    assert np.sqrt(((rows["forecast_mm"] - truth) ** 2).mean()) < 12


def test_surveys_count_from_the_day_on_which_they_were_taken():
    days = np.arange(60) * 7 + np.random.default_rng(0).integers(0, 3, 60)
    days[-1] = 59 * 7 + 2
    times = pd.Timestamp("2020-01-06") + pd.to_timedelta(days, "D")
    record = read_record(pd.Series(10.0 * days, times), unit="mm", interval="7 days")
    usual_day = 60 * 7 + np.median(days[-7:] % 7)
    assert forecast(record, 1)["forecast_mm"].iloc[0] == pytest.approx(10 * usual_day, abs=6)


def test_a_driver_that_the_surveys_do_not_bear_out_changes_nothing(make_record):
    rng = np.random.default_rng(0)
    drivers = {"rain_mm": rng.gamma(2, 40, 84), "level_m": rng.normal(160, 5, 84)}
    record = make_record(rng.gamma(4, 3, 84).cumsum(), "MS", **drivers)
    unknown, observed = (backtest(record, "2012", drivers=x) for x in ("unknown", "observed"))
    assert (unknown["forecast_mm"] == observed["forecast_mm"]).mean() > 0.8
    assert (unknown["forecast_mm"] - observed["forecast_mm"]).abs().max() < 2


def test_one_exceptional_year_does_not_become_the_season(make_record):
    values = np.tile(np.arange(12.0), 5)
    values[42] = 600
    task = from_last_reading(make_record(values, "MS"), 12)
    usual = Season(task, values, 2).at(task.targets, task.origins[:, None])[0]
    np.testing.assert_allclose(np.delete(usual, 6), np.delete(np.arange(12), 6))
    assert 6 < usual[6] < 9


def test_the_daily_cycle_is_recovered(make_record):
    hours = np.arange(24 * 41)
    cycle = 3 * np.sin(2 * np.pi * hours / 24)
    record = make_record((cycle + 0.1 * hours + noise(len(hours), 0.3))[:-24], "h")
    np.testing.assert_allclose(
        daily_cycle(from_last_reading(record, 24))[1][0], cycle[-24:], atol=0.3
    )


def test_missing_rain_is_the_usual_rain_and_not_zero(make_record):
    rain = np.tile(np.arange(12.0), 3)
    record = make_record(np.arange(36), "MS", rain_mm=np.where(np.arange(36) == 30, np.nan, rain))
    course = driver(from_last_reading(record, 4), "rain_mm")
    np.testing.assert_allclose(course.past, rain)
    np.testing.assert_allclose(course.future, [rain[:4]])


def test_the_log_link_fit_agrees_with_scikit_learn():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(300, 2))
    y = np.exp(x @ [0.5, -0.3] - 0.17) + rng.normal(0, 0.03, 300)
    beta = fit_log_link(np.column_stack([np.ones(300), x]), y, np.zeros(3), 6.0)
    reference = PoissonRegressor(alpha=6 / 300).fit(x, y)
    np.testing.assert_allclose(beta, [reference.intercept_, *reference.coef_], atol=2e-3)


def test_a_long_record_is_forecast_from_a_bounded_number_of_trials(make_record):
    task = from_last_reading(make_record(np.zeros(50_000), "min"), 4)
    assert len(task.with_trials()[0].origins) <= 3 * tasks.REMEMBERED_TRIALS + 4


def test_a_motionless_station_is_not_forecast_to_move(make_record, slopes):
    rain = slopes["daily"].readings["rain_mm"].to_numpy()
    record = make_record(noise(len(rain), 2), rain_mm=rain)
    rows = backtest(record, "2010-04-01", 7, drivers="observed")
    assert rows["forecast_mm"].abs().max() < 4


def test_a_monthly_slope_that_wakes_is_expected_to_go_on(make_record):
    moved = 50.0 * (np.arange(60) - 53).clip(0) + np.random.default_rng(0).normal(size=60)
    last = forecast(make_record(moved, "MS"), 6).iloc[-1]
    assert 150 < last["forecast_mm"] - moved[-1] < 350
    assert last["upper_mm"] - moved[-1] < 1000
