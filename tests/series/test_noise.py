import numpy as np
import pandas as pd
import pytest

from slopecast.datasets.stand_ins import gnss_slope
from slopecast.records.record import Record
from slopecast.series.noise import overall_noise, resolution

STEPS = np.arange(3000)
NOISE = np.random.default_rng(0).normal(0, 2, len(STEPS))


def record(values, freq="h"):
    time = pd.date_range("2000-01-01", periods=len(values), freq=freq, name="time")
    return Record(pd.DataFrame({"displacement_mm": values}, time))


def test_noise_is_recovered_through_motion_spikes_and_an_offset():
    readings = NOISE + 3 * STEPS + 80 * (STEPS % 300 == 0) + 500 * (STEPS > 1000)
    assert record(readings).noise.iloc[-1] == pytest.approx(2, rel=0.06)


def test_noise_is_floored_at_half_the_resolution():
    wire = record(STEPS // 500 * 0.2)
    assert resolution(wire.displacement).iloc[[500, 501]].tolist() == [0, 0.2]
    assert wire.noise.iloc[-1] == pytest.approx(0.1)


def test_the_steps_of_steady_motion_are_not_the_resolution():
    assert record(500.0 * STEPS + NOISE).noise.iloc[-1] < 3
    assert overall_noise(500.0 * STEPS + NOISE) < 3


def test_a_spike_is_withheld_and_nothing_else():
    assert np.flatnonzero(record(NOISE + 60 * (STEPS == 700)).despiked.isna()).tolist() == [700]


def test_a_sudden_acceleration_loses_one_reading():
    readings = NOISE[:800] + 50 * (STEPS[:800] - 700).clip(0) ** 1.5
    assert np.flatnonzero(record(readings).despiked.isna()).tolist() == [701]


def test_surveys_are_kept_whole():
    assert record(NOISE[:40] + 200 * (STEPS[:40] == 30), "MS").despiked.notna().all()


@pytest.mark.parametrize(
    "function", [lambda r: r.noise, lambda r: resolution(r.displacement), lambda r: r.despiked]
)
def test_later_readings_change_nothing(function):
    whole = gnss_slope(end="2020-02-29", missing=0.3)
    for end in whole.time[[0, 3, 6, 200, 901]]:
        pd.testing.assert_series_equal(function(whole.until(end)), function(whole)[:end])
