"""The rules that hold whatever the network says, over random slopes, sensors and schedules."""

import numpy as np
import pandas as pd
import pytest

from slopecast import read_record, warn
from slopecast.datasets.simulator.stations import simulated_station
from slopecast.datasets.stand_ins import gnss_slope
from slopecast.motion import estimator
from slopecast.records.clean.interval import spell_interval
from slopecast.warning.default.readings import judge_readings
from slopecast.warning.status import present_status

START, COUNT, ONSET = pd.Timestamp("2015"), 160, 120


@pytest.fixture(params=["trained", "blind"])
def any_network(request, monkeypatch):
    """Run a test with the shipped network, and with one that never sees movement."""
    if request.param == "blind":
        monkeypatch.setattr(estimator, "chances", lambda inputs: np.zeros((len(inputs), 3)))


class Station:
    """A random schedule and sensor, on ground that rests until `ONSET`."""

    def __init__(self, seed, spacings=(1 / 24, 1 / 4, 1, 7, 30)):
        self.rng = rng = np.random.default_rng(seed)
        self.spacing, self.noise = rng.choice(spacings), 10 ** rng.uniform(-1, 0.5)
        self.days = np.cumsum(self.spacing * rng.lognormal(0, rng.choice([0, 0.15]), COUNT))
        self.errors = self.noise * rng.standard_t(10, COUNT)

    def sliding(self, speed):
        """Uneven movement at a mean speed, and at least 15 times the noise in each step."""
        speed = max(speed, 15 * self.noise / self.spacing)
        steps = speed * np.diff(self.days, prepend=0) * self.rng.uniform(0.6, 1.4, COUNT)
        return np.cumsum(steps * (np.arange(COUNT) > ONSET))

    def record(self, ground, **components):
        time = START + pd.to_timedelta(self.days, "D").round("s")
        if components:
            columns = {
                name: x + self.rng.permutation(self.errors) for name, x in components.items()
            }
            return read_record(pd.DataFrame(columns, time), azimuth=0)
        return read_record(pd.Series(ground + self.errors + 3000, time), unit="mm", sign=1)

    def judged(self, ground, official=None, **components):
        record = self.record(ground, **components)
        return judge_readings(record, record.time[len(record.time) // 2], official).readings


@pytest.mark.parametrize("seed", range(12))
def test_a_moving_slope_is_never_calm_in_any_direction(seed, any_network):
    station = Station(seed)
    moved = station.sliding(10 ** station.rng.uniform(1.2, 3))
    assert (station.judged(moved)["level"].iloc[ONSET + 8 :] >= 1).all()
    assert (station.judged(-moved)["level"].iloc[ONSET + 8 :] != 0).all()
    parts = dict.fromkeys(["north_mm", "east_mm", "up_mm"], 0 * moved)
    aside = parts | {station.rng.choice(["east_mm", "up_mm"]): station.rng.choice([-1, 1]) * moved}
    assert (station.judged(None, **aside)["level"].iloc[ONSET + 8 :] >= 1).all()


@pytest.mark.parametrize("seed", range(12))
def test_official_thresholds_apply_as_written(seed, any_network):
    station = Station(seed)
    first = max(2, 10 * station.noise / station.spacing)
    for expected, speed in enumerate([0, 2 * first, 6 * first, 18 * first]):
        found = station.judged(speed * station.days, (first, 3 * first, 9 * first))
        assert set(found["level"].iloc[40:].dropna()) == {expected}
        assert found["level"].iloc[40:].notna().mean() > 0.9


def test_a_threshold_under_the_noise_is_said_to_be_so():
    station = Station(0, [1])
    station.errors *= 8 / station.noise
    found = station.judged(np.zeros(COUNT), (0.1, 5, 10)).iloc[-1]
    assert np.isnan(found["level"]) and "too low" in found["condition"] + found["reason"]


@pytest.mark.parametrize("seed", range(12))
def test_a_large_step_is_never_calm_and_stands_if_it_stays(seed, any_network):
    station = Station(seed)
    size = 40 * station.noise + 10 ** station.rng.uniform(1.6, 3.5) + 3 * station.spacing
    level = station.judged(size * (np.arange(COUNT) >= ONSET))["level"].to_numpy()
    assert level[ONSET] >= 1 if station.spacing > 2 else np.isnan(level[ONSET])
    unrested = station.days[ONSET + 1 :] < station.days[ONSET] + 10
    assert level[ONSET + 1] >= 1 and (level[ONSET + 1 :][unrested] >= 1).all()


@pytest.mark.parametrize("fault", ["silent", "stuck", "zero", "jumps back"])
@pytest.mark.parametrize("seed", range(8))
def test_a_high_level_outlasts_its_sensor(seed, fault):
    station, failed = Station(seed), ONSET + 20
    ground = station.sliding(10 ** station.rng.uniform(1.3, 2.5))
    before = station.judged(ground)["level"].iloc[failed - 1]
    fallen = ground[failed - 1] - 25 - station.rng.uniform(40 * station.noise, 900)
    ground[failed:] = {"silent": np.nan, "stuck": ground[failed - 1], "zero": -3000}.get(
        fault, fallen
    )
    if fault == "stuck":
        station.errors[failed:] = station.errors[failed - 1]
    record = station.record(ground)
    found = present_status(record, as_of=record.time[-1] + pd.Timedelta(days=1))
    assert found.level >= before >= 2
    assert found.condition.startswith("sensor")


def stopping(seed, speed, noise, fade_days=0.0):
    """Forty days of rest, twenty of sliding that ends between two readings, and forty more."""
    rng = np.random.default_rng(seed)
    days = np.arange(0, 100, (1, 1 / 4, 1 / 24)[seed % 3])
    stop = 60 + rng.random()
    tail = fade_days * -np.expm1(-(days - stop).clip(0) / (fade_days or 1))
    moved = speed * (days.clip(40, stop) - 40 + tail) + rng.normal(0, noise, len(days))
    return pd.Series(moved, START + pd.to_timedelta(days, "D").round("s"), name="displacement_mm")


@pytest.mark.parametrize(("speed", "noise"), [(8, 0.1), (20, 0.02), (60, 0.3), (300, 1.0)])
@pytest.mark.parametrize("seed", range(6))
def test_a_high_level_outlasts_a_sensor_that_runs_out_of_travel_and_jitters(seed, speed, noise):
    found = warn(read_record(stopping(seed, speed, noise)), "2015-02-01")
    assert (found["level"]["2015-03-01":] >= 1).all()
    assert (found["level"]["2015-03-05":] >= 2).all()
    assert found["condition"].iloc[-1] == "sensor may be out of travel"


@pytest.mark.parametrize(("noise", "fade_days"), [(0.1, 3.0), (1.5, 0.0)])
@pytest.mark.parametrize("seed", range(3))
def test_a_slope_that_slows_or_has_no_contact_sensor_comes_to_rest(seed, noise, fade_days):
    found = warn(read_record(stopping(seed, 20, noise, fade_days)), "2015-02-01")
    assert found["level"].iloc[-1] == 0


@pytest.mark.parametrize("seed", range(4))
def test_a_surge_that_fades_is_not_taken_for_a_dead_stop(seed):
    keys = {"peak_mm_per_day": 80, "noise_mm": (0.25, 2)[seed % 2]}
    record = gnss_slope(seed, start="2020-03-01", end="2020-10-31", **keys)
    held = warn(record, "2020-04-01")["condition"] == "sensor may be out of travel"
    assert (held & (record.true_velocity < 1)).mean() < 0.02


def test_a_declared_visit_ends_the_doubt_about_a_dead_stop():
    found = warn(read_record(stopping(0, 20, 0.1), offsets=["2015-03-15"]), "2015-02-01")
    assert (found["level"]["2015-03-14"], found["level"].iloc[-1]) == (2, 0)


@pytest.mark.parametrize("seed", range(100_000, 100_012))
def test_level_0_is_never_given_beside_a_high_velocity_and_no_level_has_a_cause(seed):
    station = simulated_station(seed)
    time = START + pd.to_timedelta(station.days, "D").round("s")
    readings = pd.Series(station.readings_mm, time).iloc[:1500]
    keys = {"unit": "mm", "sign": 1, "increments": False}
    record = read_record(readings, **keys)
    split = record.time[len(record.time) // 3]
    judged = judge_readings(record, split, None)
    found = judged.readings
    calm = found.loc[found["level"] == 0, "velocity_mm_per_day"]
    assert (calm.abs() <= 1.5 * judged.limits.speeds[0]).all()
    assert (found.loc[found["level"].isna(), "condition"] != "ok").all()

    # Each reading's finding is what it would have been with the file cut there.
    cut = read_record(
        readings.iloc[: len(readings) * 3 // 4], interval=spell_interval(record.interval), **keys
    )
    earlier = judge_readings(cut, split, None).readings
    if cut.time[-1] > split:
        pd.testing.assert_frame_equal(earlier, found.iloc[: len(earlier)], atol=1e-6)


def test_frequent_readings_use_only_the_past():
    seconds = np.arange(6500)
    moved = 1e-6 * (seconds - 3000).clip(0) ** 2 + np.random.default_rng(0).normal(0, 0.3, 6500)
    record = read_record(pd.Series(moved, pd.to_timedelta(seconds, "s")), unit="mm", sign=1)
    whole = warn(record, 1000)
    assert whole["level"].iloc[-1] >= 2
    for end in (3500, 4811, 5640):
        pd.testing.assert_frame_equal(warn(record, 1000, as_of=end), whole[: record.moment(end)])


@pytest.mark.parametrize(("scale", "noise"), [(400, 0.5), (240, 0.1), (1500, 2.0)])
def test_a_fast_slope_that_keeps_speeding_up_is_at_level_3(scale, noise):
    days = np.arange(200)  # inverse velocity reaches zero on day 205
    moved = scale * np.log(45 / (205 - days.clip(160)))
    moved += np.random.default_rng(1).normal(0, noise, 200)
    record = read_record(pd.Series(moved, pd.date_range("2020", periods=200)), unit="mm", sign=1)
    last_two_weeks = warn(record, "2020-04-01").tail(14)
    assert (last_two_weeks["level"] == 3).all()
    assert (last_two_weeks["trend"] == "accelerating").all()
