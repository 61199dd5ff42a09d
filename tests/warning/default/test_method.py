from dataclasses import replace

import numpy as np
import pytest

from slopecast.datasets.stand_ins import gnss_slope
from slopecast.evaluation.events import event_scores
from slopecast.warning.warn import warn

STEPS = np.arange(2400)
START = 2000
ONSET = (STEPS - START).clip(0)


def levels(record, trained=1000, **keywords):
    """Levels by position in the record, NaN for no data."""
    level = warn(record, record.time[trained], **keywords)["level"]
    return level.astype(float).reindex(record.time).to_numpy()


@pytest.mark.parametrize("freq", ["s", "h", "D"])
@pytest.mark.parametrize("size", [6, 20, 5000])
def test_a_spike_raises_no_level_and_an_offset_no_more_than_level_1(station, freq, size):
    assert not (levels(station(size * (STEPS == START), freq)) > 0).any()
    assert not (levels(station(size * (STEPS >= START), freq)) > 1).any()


def test_a_daily_cycle_raises_no_level_and_hides_no_motion(station):
    level = levels(station(15 * np.sin(2 * np.pi * STEPS / 24) + ONSET / 4), trained=24)
    assert np.nanmax(level[:START]) == 0
    assert level[START + 48] >= 1


@pytest.mark.parametrize("seed", range(1, 4))
def test_noise_that_grows_sixfold_is_soon_learned(station, seed):
    louder = np.random.default_rng(seed).normal(0, 6, len(STEPS)) * (STEPS > 1500)
    level = levels(station(louder))
    assert not (level[1548:] > 1).any() and (level[1548:] == 1).mean() < 0.01
    assert (level[-400:] == 0).mean() > 0.8


def test_a_flickering_last_digit_raises_no_level(station):
    record = station(STEPS / 1500, "s", noise=0.05)
    assert not (levels(replace(record, readings=record.readings.round())) > 0).any()


def test_usual_creep_is_level_0_and_a_speeding_up_is_not(station):
    level = levels(station(STEPS * 1.5 / 24 + ONSET * 6 / 24))
    assert np.nanmax(level[:START]) == 0
    assert (level[START + 48 :] >= 1).all()


@pytest.mark.parametrize("seed", range(2))
def test_a_steady_speed_settles_at_the_level_of_its_limit(station, seed):
    expected = {0: 0, 2: 1, 8: 2, 30: 2, 60: 3, 5000: 3}
    for speed, level in expected.items():
        ground = (STEPS - 1200).clip(0) * speed / 24
        assert np.nanmedian(levels(station(ground, seed=seed))[START:]) == level


def test_a_fast_slope_is_at_level_3_only_while_it_accelerates(station):
    speed = np.r_[
        np.zeros(200), 5 * 1.1 ** np.arange(20), np.full(60, 30), 30 * 0.9 ** np.arange(12)
    ]
    found = warn(station(speed.cumsum(), "D"), "2020-06-01").iloc[-92:]
    picked = found.iloc[[17, 70, 87]]
    assert picked["level"].tolist() == [3, 2, 2]
    assert picked["trend"].tolist() == ["accelerating", "steady", "slowing"]


@pytest.mark.parametrize("freq", ["s", "h", "D"])
def test_the_second_reading_confirms(station, freq):
    level = levels(station(ONSET * 100.0, freq))[START:]
    assert np.isnan(level[1]) and level[2] >= 1 and (level[4:] == 3).all()


@pytest.mark.parametrize(("freq", "step_mm"), [("D", 500), ("7D", 350), ("h", 2)])
def test_a_station_installed_on_a_fast_slope_is_never_called_calm(station, freq, step_mm):
    level = levels(station(step_mm * STEPS[:600], freq), trained=0)
    assert np.nanmin(level) >= 1 and (level[100:] >= 2).all()


@pytest.mark.parametrize(("freq", "every"), [("D", 7), ("D", 14), ("h", 6)])
def test_a_slower_schedule_is_still_judged(station, freq, every):
    read = (STEPS < 1500) | (STEPS % every == 0)
    level = levels(station(np.where(read, 50.0 * ONSET, np.nan), freq))
    assert (level[read & (STEPS > 1600) & (STEPS <= START)] == 0).mean() > 0.9
    assert (level[START + 60 :] == 3).all()


def test_an_offset_does_not_end_an_alarm(station):
    level = levels(station(ONSET * 0.5 - 300 * (STEPS > START + 200)))
    assert (level[START + 100 :] >= 1).all()


def test_a_level_falls_with_the_speed(station):
    def at(speeds):
        ground = np.repeat([0, 0, 0, 0, *speeds], 300).cumsum() / 24
        return levels(station(ground, noise=0.2), thresholds_mm_per_day=(5, 10, 20))

    assert at([9, 9, 0])[1700] == 1
    level = at([12, 9, 0])
    assert (level[1300:1500] == 2).all()
    assert (level[1560:1800] == 1).all()
    assert (level[1824:] == 0).all()


@pytest.mark.parametrize(("speed", "expected"), [(0.2, 0), (0.7, 1), (7, 2), (30, 3)])
def test_official_thresholds_set_the_levels(station, speed, expected):
    record = station(STEPS * speed / 24, noise=0.05)
    assert levels(record, thresholds_mm_per_day=(0.5, 5, 20))[-1] == expected


def test_missing_readings_are_never_level_0(station):
    ground = np.where((STEPS % 97 == 0) | (abs(STEPS - START) < 50), np.nan, 0)
    level = levels(station(ground))
    assert np.isnan(level[np.isnan(ground)]).all()
    assert level[START + 70] == 0


def test_level_1_stands_through_two_missing_readings_and_a_higher_one_through_all(station):
    slow, fast = (levels(station(np.where(STEPS < 2300, ONSET * x, np.nan))) for x in (0.1, 3))
    assert slow[2299:2302].tolist() == [1, 1, 1] and np.isnan(slow[2302:]).all()
    assert (fast[2299:] == 3).all()


@pytest.mark.parametrize(("freq", "per_day"), [("h", 24), ("D", 1)])
def test_it_works_in_the_first_weeks(station, freq, per_day):
    days = np.arange(28 * per_day) / per_day
    level = levels(station(20 * (days - 21).clip(0), freq), trained=7 * per_day)
    assert (level[14 * per_day : 21 * per_day] == 0).all()
    assert level[-1] >= 2


def test_rain_makes_warnings_earlier_and_a_dead_gauge_does_not_stop_them():
    record = gnss_slope(4)
    rain = record.readings["rain_mm"].where(record.time < "2021")
    dead = replace(record, readings=record.readings.assign(rain_mm=rain))
    warnings = {"live": warn(record, "2021-01-01"), "dead": warn(dead, "2021-01-01")}
    scores = event_scores(record, warnings)
    assert (scores["share_caught"] == 1).all()
    assert scores["median_delay_hours"].is_monotonic_increasing
    assert scores["median_delay_hours"].is_unique
    assert warnings["dead"]["reason"].notna().all()


def test_rain_alone_raises_no_level(station):
    storm = 10.0 * (abs(STEPS - START) < 100)
    assert np.nanmax(levels(station(0.0 * STEPS, rain_mm=storm))) == 0


@pytest.mark.parametrize("seed", range(3))
def test_a_motionless_gnss_station_is_judged_calm(seed):
    record = gnss_slope(seed, peak_mm_per_day=0, noise_mm=1 + seed, missing=0.2)
    level = warn(record, "2020-06-30")["level"][record.displacement.notna()]
    assert level.notna().mean() >= 0.9
    assert (level == 0).mean() >= 0.99
    assert level.max() < 2


def test_a_slope_that_moves_in_jerks_is_seen(station):
    level = levels(station(30.0 * (ONSET // 3), "D"))
    assert (level[START + 9 :] >= 1).all()


def test_the_velocity_keeps_up_with_a_rising_speed(station):
    speed = 4 * 1.2 ** (np.arange(210) - 200).clip(0) * (np.arange(210) > 170)
    velocity = warn(station(speed.cumsum(), "D"), "2020-05-01")["velocity_mm_per_day"]
    assert velocity.iloc[-1] == pytest.approx(speed[-1], rel=0.15)
