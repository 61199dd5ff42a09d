import numpy as np
import pandas as pd
import pytest

from slopecast import SlopecastError

DAY = pd.Timedelta(days=1)


def showers(count, freq="D", name="rain_mm", start="2021-01-01", seed=0):
    rng = np.random.default_rng(seed)
    amounts = (rng.exponential(8, count) * (rng.random(count) < 0.4)).round(1)
    return pd.Series(amounts, pd.date_range(start, periods=count, freq=freq), name=name)


def test_daily_rain_reaches_an_hourly_grid_once_its_day_is_over(read, creep):
    rain = pd.Series([5, np.nan, 7], pd.date_range("2021", periods=3), name="rain_mm")
    slope = creep(24 * 5, "h")
    for record in (read(slope, rain_file=rain), read(slope.join(rain), rain_interval="1 day")):
        days = record.readings["rain_mm"].to_numpy().reshape(5, 24)
        np.testing.assert_array_equal(days[:, 0], [np.nan, 5, np.nan, 7, np.nan])
        np.testing.assert_array_equal(days[:, 1:].sum(axis=1), [np.nan, 0, np.nan, 0, np.nan])
        assert record.rain_interval == DAY


def test_a_days_total_repeated_every_hour_counts_once(read, creep):
    rain, slope = showers(20), creep(24 * 21, "h")
    record = read(slope.join(rain.reindex(slope.index[:-24], method="ffill")))
    np.testing.assert_array_equal(record.readings["rain_mm"].iloc[24::24], rain)


def test_a_month_with_missing_days_has_no_total(read, creep):
    rain = showers(120)
    record = read(creep(4, "MS"), rain_file=rain.drop(rain.index[40:43]))
    expected = rain.resample("MS").sum().mask([False, True, False, False])
    np.testing.assert_allclose(record.readings["rain_mm"], expected)


def test_finer_rain_is_summed_up_to_the_row(read, creep):
    rain = showers(61, "10min")
    record = read(creep(11, "h"), rain_file=rain)
    np.testing.assert_allclose(
        record.readings["rain_mm"][1:], rain[1:].to_numpy().reshape(10, 6).sum(1)
    )


@pytest.mark.parametrize("name", ["rain_mm", "Cumulative rain (mm)"])
def test_a_counter_that_restarts(read, creep, name):
    rain = showers(200, name=name)
    counter = rain.groupby(rain.index.quarter).cumsum().round(1)
    counter.iloc[50:53] = np.nan
    rain.iloc[[0, 50, 51, 52, 53]] = np.nan
    np.testing.assert_allclose(read(creep().join(counter)).readings["rain_mm"], rain)


def test_a_counters_dropout_is_not_a_storm(read, creep):
    counter = 500 + showers(200).cumsum()
    counter.iloc[100:103] = 0
    assert read(creep().join(counter)).readings["rain_mm"].max() < 60


@pytest.mark.parametrize("seed", range(5))
def test_amounts_are_not_taken_for_a_counter(read, creep, seed):
    rain = showers(30, name="Total rain (mm)", seed=seed)
    np.testing.assert_array_equal(read(creep(30).join(rain)).readings["rain_mm"], rain)


def test_absent_days_are_dry_only_when_declared(read, creep):
    rain = showers(60)
    rain.iloc[0] = 1
    wet = rain[rain > 0]
    np.testing.assert_array_equal(
        read(creep(60), rain_file=wet).readings["rain_mm"], rain.where(rain > 0)
    )
    np.testing.assert_array_equal(
        read(creep(60), rain_file=wet, rain_kind="events").readings["rain_mm"], rain
    )


def test_intensity_becomes_an_amount(read, creep):
    record = read(creep(20, "10min").assign(**{"Rain (mm/h)": 6.0}))
    assert record.readings["rain_mm"].tolist() == pytest.approx([1] * 20)


def test_level_is_averaged_or_waits_for_its_day_to_end(read, creep):
    level = pd.Series(np.arange(59.0), pd.date_range("2021", periods=59), name="level_m")
    assert read(creep(2, "MS"), level_file=level).readings["level_m"].tolist() == [15, 44.5]
    hourly = read(creep(30, "h"), level_file=level).readings["level_m"]
    assert hourly.dropna().to_dict() == {pd.Timestamp("2021-01-02"): 0}


def test_zoneless_rain_follows_the_stations_clock(read, creep):
    slope = creep(72, "h").tz_localize("Etc/GMT+8")
    record = read(slope, rain_file=showers(3) + 1)
    assert record.readings["rain_mm"].first_valid_index() == pd.Timestamp("2021-01-02 08:00")


def test_a_fault_in_the_rain_file_names_that_file(read, creep):
    with pytest.raises(SlopecastError, match=r"\A[^:]*rain_file\.csv: is empty"):
        read(creep(), rain_file=b"")
