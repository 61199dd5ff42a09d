from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from slopecast.warning.warn import warn


def moving(station, speeds):
    return station(np.repeat(speeds, 30).cumsum(), "D", noise=0.01)


def test_velocity_limits(station):
    record = moving(station, [0, 4, 5, 11, 31])
    assert warn(record, "2019", "velocity")["level"].iloc[29::30].tolist() == [0, 0, 1, 2, 3]
    own = warn(record, "2019", "velocity", thresholds_mm_per_day=(1, 4.5, 100))
    assert own["level"].iloc[29::30].tolist() == [0, 1, 2, 2, 2]


def test_tangent_angle_changes_level_at_1_19_and_5_67_and_11_43_times_the_steady_velocity(station):
    record = moving(station, 2 * np.array([1, 1.15, 1.25, 5.6, 5.8, 11.3, 11.6]))
    level = warn(record, record.time[29], "tangent-angle")["level"]
    assert level.iloc[29::30].tolist() == [0, 1, 1, 2, 2, 3]


@pytest.mark.parametrize("noise", [0.1, 2.0])
def test_tangent_angle_is_calm_on_steady_creep(station, noise):
    record = station(2.0 * np.arange(900), "D", noise=noise)
    assert (warn(record, record.time[299], "tangent-angle")["level"] > 0).mean() < 0.02


def test_tangent_angle_does_not_apply_to_a_still_slope(station):
    result = warn(station(np.zeros(200), "D"), "2020-04-01", "tangent-angle")
    assert result["level"].isna().all()
    assert result["reason"].iloc[0].startswith("not applicable")


def test_rain_of_1_mm_an_hour_crosses_the_threshold_in_its_seventh_hour(station):
    rain = np.r_[np.zeros(30), np.ones(10), np.zeros(30), np.nan]  # 2.2 D^-0.44 = 1 at D = 6.002
    level = warn(station(np.zeros(71), rain_mm=rain), "2019", "rain")["level"]
    assert level.iloc[34:38].tolist() == [0, 0, 1, 1]
    assert level.iloc[-2] == 0
    assert pd.isna(level.iloc[-1])


@pytest.mark.parametrize(("total", "expected"), [(12.9, 0), (13.1, 1)])  # 2.2 × 24^0.56 = 13.04
def test_a_daily_total_counts_as_24_hours_of_rain(station, total, expected):
    record = station(np.zeros(96), rain_mm=total * (np.arange(96) == 48))
    record = replace(record, rain_interval=pd.Timedelta(days=1))
    assert warn(record, "2019", "rain")["level"].sum() == 24 * expected


def test_rain_does_not_apply_without_a_gauge(station):
    assert warn(station(np.zeros(99)), "2020-01-03", "rain-tuned")["level"].isna().all()


@pytest.mark.parametrize(("power", "expected"), [(0.5, 0), (1.5, 0), (3, 1)])
def test_onset_needs_velocity_that_curves_upward(station, power, expected):
    record = station(np.arange(60.0) ** power, "D", noise=0)
    assert (warn(record, "2020-02-01", "onset")["level"] == expected).all()


@pytest.mark.parametrize("rule", ["velocity", "tangent-angle", "rain", "onset"])
def test_tuning_finds_spells_that_the_given_values_do_not(station, rule):
    moved = np.arange(900) % 100 >= 70
    record = station((0.3 + 3 * moved).cumsum(), "D", noise=0.2, rain_mm=1.5 * moved)

    def success(method):
        alarm = warn(record, record.time[499], method)["level"].to_numpy(int) >= 1
        return (alarm & moved[500:]).sum() / (alarm | moved[500:]).sum()

    assert success(f"{rule}-tuned") > success(rule)
