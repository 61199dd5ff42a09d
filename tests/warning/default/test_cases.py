"""Small records on which a warning is easily wrong, each read as a user's would be."""

import numpy as np
import pandas as pd
import pytest

from slopecast import read_record
from slopecast.warning.status import present_status

DAYS = np.arange(230)
SURGE = np.r_[200 + 0.2 * np.arange(200), 240 + np.cumsum([36, 48, 60, 72, 84])]


def status(ground, freq="D", noise=1.0, time=None, **keys):
    ground = pd.DataFrame(ground if isinstance(ground, dict) else {"displacement_mm": ground})
    errors = np.random.default_rng(0).normal(size=ground.shape) * np.reshape(noise, (-1, 1))
    time = pd.date_range("2020", periods=len(ground), freq=freq) if time is None else time
    record = read_record((ground + errors).round(2).set_axis(time), **keys)
    return present_status(record, as_of=time[-1])


def levels(found):
    return found.warnings["level"].astype(float)


def test_uneven_movement_is_not_learned_as_noise():
    found = status(np.random.default_rng(1).gamma(2, 10, 200).cumsum())
    assert (levels(found) >= 2).all()


def test_irregular_surveys_keep_their_dates():
    days = np.random.default_rng(1).integers(8, 60, 50).cumsum()
    found = status(10.0 * days, time=pd.Timestamp("2015") + pd.to_timedelta(days, "D"))
    assert found.level >= 1
    assert found.velocity_mm_per_day == pytest.approx(10, rel=0.02)


def test_a_snow_season_does_not_hide_the_next_slide():
    days = np.arange(1600) / 4
    snow = np.interp(days, [90, 120, 160, 170], [0, 100, 100, 0])
    assert (levels(status(1000 + snow + 30 * (days - 380).clip(0), "6h"))[-72:] >= 2).all()


@pytest.mark.parametrize(("step_mm", "noise"), [(100, 1), (210, 0)], ids=["jerks", "repeated"])
def test_weekly_steps_are_one_unbroken_alarm(step_mm, noise):
    found = status(500.0 + step_mm * ((DAYS[:160] - 93).clip(0) // 7), noise=noise)
    assert (levels(found)["2020-04-17":] >= 1).all()


def test_the_extra_readings_of_a_crisis_count():
    time = pd.date_range("2020", periods=200).append(
        pd.date_range("2020-07-18 01:00", periods=20, freq="h")
    )
    found = status(np.r_[0.05 * np.arange(200), 10 + 15 * np.arange(1, 21)], time=time)
    assert (found.level, found.time) == (3, time[-1])
    assert found.velocity_mm_per_day == pytest.approx(360, rel=0.3)


def test_a_large_step_waits_for_the_next_reading_and_then_stands_until_the_slope_rests():
    ground = 500.0 * (DAYS >= 200)
    unconfirmed, confirmed = status(ground[:201]), status(ground[:204])
    assert (unconfirmed.level, unconfirmed.condition) == (None, "unconfirmed step")
    assert (unconfirmed.last_level, round(unconfirmed.latest_step_mm, -1)) == (0, 500)
    assert confirmed.level >= 1 and "mm forward in one step" in confirmed.reason
    assert status(ground).level == 0
    assert status(ground[:204], offsets=["2020-07-19"]).level == 0


def test_a_step_between_surveys_is_movement_at_once():
    assert status(150.0 * (np.arange(31) >= 30), "MS").level >= 1


@pytest.mark.parametrize(("column", "named"), [("up_mm", "down"), ("east_mm", "west")])
def test_movement_in_another_direction_is_named(column, named):
    ground = {"north_mm": 1.5 * DAYS.clip(max=200), "east_mm": 0.0 * DAYS, "up_mm": 0.0 * DAYS}
    found = status(ground | {column: -50.0 * (DAYS - 200).clip(0)})
    assert found.level >= 2 and named in found.reason
    assert found.velocity_mm_per_day == pytest.approx(50, rel=0.15)


@pytest.mark.parametrize(
    ("after", "noise", "named"),
    [(0, 0.1, "lost"), (0, 0, "lost"), (600, 0, "stuck"), (560, 0.1, "travel")],
)
def test_level_3_stands_when_the_sensor_fails(after, noise, named):
    ground = np.r_[SURGE, np.full(7, after)]
    found = status(ground, noise=np.r_[np.full(len(SURGE), 0.1), np.full(7, noise)])
    assert (levels(found)[-6:] == 3).all() and levels(found)[-8:].min() >= 2
    assert named in found.condition and found.velocity_mm_per_day is None


def test_a_lost_sensor_is_trusted_again_once_its_repair_is_declared():
    ground = np.r_[SURGE, np.zeros(20), np.full(30, 3.0)]
    assert status(ground, noise=0.1).level == 3
    assert status(ground, noise=0.1, offsets=["2020-08-13"]).level == 0


def test_level_3_stands_through_silence_until_the_sites_end():
    readings = pd.Series(SURGE, pd.date_range("2020", periods=len(SURGE)), name="displacement_mm")
    silent = present_status(read_record(readings), as_of="2021-01-01")
    assert (silent.level, silent.condition) == (3, "sensor silent")
    retired = present_status(read_record(readings, end="2020-09"), as_of="2021-01-01")
    assert (retired.level, retired.condition, retired.last_level) == (None, "retired", 3)


@pytest.mark.parametrize(("freq", "step_mm"), [("h", 5 / 24), ("D", 15), ("D", 100), ("D", 900)])
def test_sliding_the_other_way_is_not_calm_and_is_not_cleaned_away(freq, step_mm):
    ground = 5000 - step_mm * (np.arange(600) - 400).clip(0)
    found = status(ground, freq, sign=1)
    assert levels(found)[-150:].isna().all() and found.condition == "moving backwards"
    assert found.record.displacement.iloc[-1] == pytest.approx(ground[-1], abs=4)


@pytest.mark.parametrize(("speed", "hours"), [(40, 120), (20, 900), (70, 120)])
def test_a_wrapped_phase_is_not_calm(speed, hours):
    moved = speed / 24 * (np.arange(240 + hours) - 240).clip(0)
    assert status((moved + 4.4) % 8.8 - 4.4, "h", 0.2).level != 0


def test_steady_creep_between_surveys_is_calm():
    assert (levels(status(9.0 * np.arange(48), "MS")) == 0).all()


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("fault", [[200, 200, 100], [200, 200, 200, 130, 60], [200] * 5 + [90] * 4])
def test_a_wrong_fix_that_recovers_in_steps_leaves_nothing(fault, sign):
    ground = np.full(160, 1000.0)
    ground[120 : 120 + len(fault)] += sign * np.array(fault)
    found = status(ground, sign=1)
    assert levels(found).max() <= 1 and found.level == 0
    assert found.record.displacement.iloc[-1] == pytest.approx(1000, abs=4)


def test_a_slide_just_after_a_restart_is_kept_whole():
    ground = np.r_[np.full(120, 1000.0), np.full(4, 800), 800 + 100 * np.arange(1, 9)]
    found = status(ground, sign=1)
    assert found.level == 3
    assert found.record.displacement.iloc[-1] == pytest.approx(1800, abs=5)


@pytest.mark.parametrize("exponent", [1.5, 2, 2.5])
def test_the_range_holds_a_failure_whatever_the_exponent(exponent):
    left = 200 - np.arange(200 * 24 - 23) / 24
    speed = 2 * (60 / left.clip(max=60)) ** (1 / (exponent - 1))
    found = status(np.cumsum(speed)[::24] / 24, noise=0.3)
    assert (found.level, found.trend, found.fastest_on_record) == (3, "accelerating", True)
    assert found.acceleration.earliest < pd.Timestamp("2020-07-19") < found.acceleration.latest
    assert found.velocity_mm_per_day == pytest.approx(found.latest_step_mm, rel=0.1)


def test_a_failure_seen_in_noisy_images_is_warned_of():
    days = np.random.default_rng(2).integers(3, 20, 90).cumsum()
    left = days[-1] + 5 - days
    time = pd.Timestamp("2018") + pd.to_timedelta(days, "D")
    found = status(2500 * np.log(400 / left.clip(max=400)), noise=300, time=time, sign=1)
    assert (levels(found)[time[-5] :].dropna() >= 1).all() and found.level >= 2


HOURS = np.arange(40 * 24) / 24


@pytest.mark.parametrize("ratio", [1.7, 2, 3, 5])
@pytest.mark.parametrize(("freq", "noise"), [("D", 0.1), ("h", 0.1), ("D", 2)])
def test_a_runaway_whose_last_step_outweighs_all_others_is_level_3(ratio, freq, noise):
    ground = 100 + np.r_[np.zeros(300), np.cumsum(8 * ratio ** np.arange(6))]
    assert status(ground, freq, noise).level == 3


@pytest.mark.parametrize(("step_mm", "every_days", "level"), [(15, 3, 2), (6, 2, 1), (100, 3, 2)])
def test_small_jerks_in_hourly_readings_have_the_level_of_their_mean_speed(
    step_mm, every_days, level
):
    found = status(100 + step_mm * ((HOURS - 15).clip(0) // every_days), "h", 0.1)
    assert (levels(found)[-240:] >= 1).all() and found.level == level
    usual_speed = found.warnings["velocity_mm_per_day"][-240:].median()
    assert usual_speed == pytest.approx(step_mm / every_days, rel=0.1)


@pytest.mark.parametrize(("slip_mm", "hours", "noise"), [(36, 2, 0.1), (30, 3, 1), (60, 6, 2)])
def test_weekly_slips_that_take_some_hours_are_never_calm(slip_mm, hours, noise):
    ground = sum(slip_mm * ((HOURS - day) * 24 / hours).clip(0, 1) for day in (12, 19, 26, 33))
    assert (levels(status(100 + ground, "h", noise))["2020-01-22":] >= 1).all()


def test_a_runaway_with_pauses_is_level_3():
    ground = 100 + np.r_[np.zeros(300), np.cumsum([10, 0, 30, 0, 90, 0, 300, 0])]
    assert status(ground, "h", 0.1).level == 3


def test_an_offset_that_a_logger_catches_halfway_leaves_no_lasting_alarm():
    assert status(100 + 10.0 * (HOURS > 20) + 15.0 * (HOURS > 20.05), "h", 0).level == 0


def test_a_declared_visit_ends_the_alarm_of_a_sensor_that_still_reads_one_value():
    ground = np.r_[SURGE, np.full(60, SURGE[-1])]
    assert status(ground, noise=0).level == 3
    assert status(ground, noise=0, offsets=["2020-08-20"]).level == 0


def test_two_small_offsets_are_no_jerks():
    found = status(100 + 6.0 * (HOURS > 30) + 6.0 * (HOURS > 33), "h", 0.1)
    assert found.level == 0


@pytest.mark.parametrize(
    ("dead_at", "added"),
    [
        (0, lambda days: 15.0 * ((days > 1) & (days < 1.1))),
        (0, lambda days: np.random.default_rng(1).normal(0, 8, len(days))),
        (100, lambda days: np.random.default_rng(2).normal(0, 20, len(days))),
        (520, lambda days: 3.0 * ((days > 1) & (days < 1.1))),
        (520, lambda days: np.sin(2 * np.pi * days) * (days > 2)),
        (520, lambda days: np.where(days < 3, np.nan, 0)),
        (0, lambda days: 30.0 * (days > 4)),
        (0, lambda days: 520.0 * (days > 3)),
        (5000, lambda days: np.random.default_rng(3).normal(0, 2, len(days))),
        (0, lambda days: 520 * np.exp(-days)),
    ],
)
def test_a_dead_sensor_does_not_end_the_alarm_by_what_it_does_next(dead_at, added):
    ground, dead = 100 + 60 * (HOURS - 25).clip(0), HOURS >= 32
    ground[dead] = dead_at + added(HOURS[dead] - 32)
    assert (levels(status(ground, "h", 0.1))["2020-01-29":] >= 2).all()


@pytest.mark.parametrize("freq", ["D", "h"])
@pytest.mark.parametrize(
    "dead",
    [np.nan, 0, np.where(DAYS == 200, -700, np.nan), -700 + 0.1 * (DAYS % 2)],
    ids=["missing", "zero", "one stale value", "flickers"],
)
def test_a_vertical_alarm_outlasts_the_height_channel(freq, dead):
    north, east, up = np.random.default_rng(1).normal(0, 2, (3, len(DAYS)))
    up = np.where(DAYS < 185, up - 50.0 * (DAYS - 170).clip(0), dead)
    found = status({"north_mm": north, "east_mm": east, "up_mm": up}, freq, noise=0)
    assert found.level >= 2 and found.condition == "sensor stuck" and "down" in found.reason


def test_repeated_steps_uphill_are_not_calm():
    found = status(50_000 - 100 * ((HOURS - 25).clip(0) // 2), "h", 0.2, sign=1)
    assert levels(found)[-240:].isna().all() and found.condition == "moving backwards"


@pytest.mark.parametrize("burst", [[-40], [-30, -55, -20], [44, 31, 28, 38, 7, 33]])
def test_a_burst_late_in_a_slide_does_not_hold_its_alarm(burst):
    ground = 100 + 30 * (HOURS.clip(25, 30) - 25) - 15 * np.expm1(-2 * (HOURS - 30).clip(0))
    ground[730 : 730 + len(burst)] += burst
    found = status(ground, "h", 1, sign=1)
    assert (levels(found)["2020-01-31 09:00"], levels(found).iloc[-24:].max() < 2) == (2, True)


def test_bursts_at_rest_are_neither_jerks_nor_a_dead_stop():
    ground = np.full(len(HOURS), 100.0)
    for first in range(300, 800, 100):
        ground[first : first + 6] += (-1) ** (first // 100) * np.array([30, 12, 36, 19, 48, 54])
    assert (levels(status(ground, "h", 1, sign=1))[-100:] == 0).all()
